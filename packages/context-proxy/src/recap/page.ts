// A page of a recap: its typed value, and its text, which has a line of JSON for each item and then the item's words as they are.
import { citationOf } from '../history/citations.ts'
import { type Draft, Drafted, type DraftLine, draftOf, withMargins } from '../paging/draft.ts'
import type { QueryAnswer, RecapItem } from '../search/answer.ts'
import { firstBytes, lastBytes, type Span } from '../text.ts'
import type { Message } from './messages.ts'

/** An item, with the lines that guards get for it. Beside a cut they have some of the text beyond it. */
export interface Quote {
  item: RecapItem
  lines: DraftLine[]
}

export function quoteOf(item: RecapItem): Quote {
  return { item, lines: item.text ? withMargins(item.text, '', '') : [] }
}

/** A message, or the part of it that `span` covers. */
export function quoteMessage(message: Message, span: Span, marginBytes: number, continues: boolean = false): Quote {
  const { text } = message
  const item = { ...factsOf(message), ...(span.start > 0 && { resumes: true }), ...(continues && { continues }), text: text.slice(span.start, span.end) }
  return { item, lines: withMargins(item.text, lastBytes(text.slice(0, span.start), marginBytes), firstBytes(text.slice(span.end), marginBytes)) }
}

export function quoteWithoutMiddle(message: Message, { start, end }: Span, marginBytes: number): Quote {
  const { text } = message
  // The row has a line of its own, so a line break before the cut is not repeated.
  const headEnd = text[start - 1] === '\n' ? start - 1 : start
  const [head, gap, tail] = [text.slice(0, headEnd), `[… ${end - start} characters …]`, text.slice(end)]
  const [after, before] = [firstBytes(text.slice(headEnd, end), marginBytes), lastBytes(text.slice(start, end), marginBytes)]
  return {
    item: { ...factsOf(message), omitted: end - start, text: [head, gap, tail].join('\n') },
    lines: [...withMargins(head, '', after), { text: gap }, ...withMargins(tail, before, '')],
  }
}

export function pageOf(quotes: Quote[], facts: Pick<QueryAnswer, 'total' | 'next' | 'note'>): Drafted<QueryAnswer> {
  // Programs get plain JSON, which has no undefined.
  const page: QueryAnswer = JSON.parse(JSON.stringify({ matches: [], recap: quotes.map(({ item }) => item), ...facts }))
  return new Drafted(page, draftOfPage(page, quotes), draftOfPage)
}

function draftOfPage({ total, next, note, recap = [] }: QueryAnswer, quotes: Quote[] = recap.map(quoteOf)): Draft {
  const sections = quotes.map(({ item: { text: _text, ...facts }, lines }) => ({ facts, lines }))
  return draftOf([{ facts: { total, recap: true, next, note }, lines: [] }, ...sections])
}

function factsOf({ entry, kind, question }: Message): Omit<RecapItem, 'text'> {
  return { citation: citationOf(entry), kind, question }
}
