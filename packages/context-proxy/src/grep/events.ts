import { type Entry, type Exchange, unescapeJson } from '../history/entry.ts'
import { findIn, spellings } from '../history/match.ts'
import { forEachYielding, type YieldIfBusy } from '@dsh-context/shared'
import type { LineHit } from './hit.ts'
import type { Pattern } from './pattern.ts'
import type { Ripgrep } from './ripgrep.ts'
import { parseRows, type Row, ROW_FLAGS } from './rows.ts'

const FEED_CHARS = 65_536

/** An event's spellings. ripgrep is given the first. */
type Forms = string[]
/** ripgrep's matches, by line within one text. */
type Rows = Map<number, Row>

export interface EventSearch {
  ripgrep: Ripgrep | undefined
  pattern: Pattern
  context: number
  yieldIfBusy: YieldIfBusy
}

/** The hits of each entry in turn, by ripgrep if there is one and by the literal scan. ripgrep reads no further than is asked for. */
export async function* searchEvents(entries: Entry[], search: EventSearch): AsyncGenerator<Iterable<LineHit>> {
  const { pattern, context, yieldIfBusy } = search
  const searched = new Set(entries)
  const texts: Forms[] = []
  await forEachYielding(entries, yieldIfBusy, (entry) => {
    const forms = spellings(entry, pattern.phrase, (call) => searched.has(call))
    texts.push(pattern.raw ? forms.toReversed() : forms)
  })
  for await (const [forms, rows] of withRows(texts, search)) yield hitsIn(forms, rows, pattern.phrase, context)
}

/** The programs for which the search matches what they asked the context tools, or got from them. */
export async function findEchoes(entries: Entry[], search: EventSearch): Promise<Set<Exchange>> {
  const programs = entries.flatMap(({ role, exchange }) => (role === 'call' && exchange?.retrieved.length ? exchange : []))
  const texts = programs.map(({ retrieved }) => retrieved.join('\n')).map((json) => [unescapeJson(json), json])
  const matched: boolean[] = []
  for await (const [forms, rows] of withRows(texts, search)) matched.push(rows.size > 0 || findIn(forms, search.pattern.phrase) !== undefined)
  return new Set(programs.filter((_, index) => matched[index]))
}

/** The texts are searched as one stream, and each is yielded once ripgrep is past it. */
async function* withRows(texts: Forms[], { ripgrep, pattern, yieldIfBusy }: EventSearch): AsyncGenerator<[Forms, Rows]> {
  const batches = ripgrep && texts.length > 0 ? parseRows(ripgrep([...ROW_FLAGS, ...pattern.flags, '--', '-'], feed(texts, yieldIfBusy))) : []
  let [index, linesBefore, lines] = [0, 0, countLines(texts[0]?.[0] ?? '')]
  let rows: Rows = new Map()
  for await (const batch of batches) {
    for (const row of batch) {
      while (row.line > linesBefore + lines) {
        yield [texts[index++]!, rows]
        linesBefore += lines
        lines = countLines(texts[index]![0]!)
        rows = new Map()
      }
      rows.set(row.line - linesBefore, row)
    }
    await yieldIfBusy()
  }
  for (; index < texts.length; rows = new Map()) yield [texts[index++]!, rows]
}

/** A pipe that is drained as fast as it is filled never makes its writer wait, so this gives the event loop its turns. */
async function* feed(texts: Forms[], yieldIfBusy: YieldIfBusy): AsyncGenerator<string> {
  let pending = ''
  for (const [text] of texts) {
    pending += `${text}\n`
    if (pending.length < FEED_CHARS) continue
    yield pending
    pending = ''
    await yieldIfBusy()
  }
  yield pending
}

function* hitsIn(forms: Forms, rows: Rows, phrase: RegExp, context: number): Generator<LineHit> {
  const text = rows.size > 0 ? forms[0] : findIn(forms, phrase)?.text
  if (text === undefined) return
  const lines = text.split('\n')
  const around = (from: number, to: number): string[] => lines.slice(Math.max(0, from), to).map((line) => line.replace(/\r$/, ''))
  const literals = text.matchAll(phrase)
  let literal = literals.next().value
  let [start, coveredTo] = [0, 0]
  for (const [index, line] of lines.entries()) {
    const end = start + line.length
    let found: Pick<Row, 'text' | 'at'> | undefined = start < coveredTo ? undefined : rows.get(index + 1)
    if (literal && literal.index <= end) {
      // A phrase broken across lines is one match, shown whole.
      coveredTo = literal.index + literal[0].length
      const lineEnd = text.indexOf('\n', coveredTo)
      if (!found || coveredTo > end) found = { text: text.slice(start, lineEnd < 0 ? undefined : lineEnd), at: literal.index - start }
    }
    while (literal && literal.index <= end) literal = literals.next().value
    if (found) {
      const [before, after] = [around(index - context, index), around(index + 1, index + 1 + context)]
      yield { line: index + 1, text: found.text.replace(/\r$/, ''), at: found.at ?? 0, before, after }
    }
    start = end + 1
  }
}

function countLines(text: string): number {
  let count = 1
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}
