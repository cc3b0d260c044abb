// Searches the text of events, by ripgrep if there is one and by the literal scan.
import { forEachYielding, type YieldIfBusy } from '@dsh-context/shared'
import { type HistoryEntry, type Exchange, unescapeJson } from '../history/entry.ts'
import { findIn, spellings } from '../history/match.ts'
import { countBreaks } from '../text.ts'
import type { GrepHit, GrepRequest } from './hits.ts'
import { type PrintedLine, searchLines } from './ripgrep.ts'
import type { GrepSource } from './sources.ts'

const FEED_CHARS = 65_536

/** An event's text, readable and verbatim. ripgrep is given the first. */
type Spellings = string[]
/** ripgrep's matches, by line within one text. */
type MatchingLines = Map<number, PrintedLine>

/** The hits of each event in turn. ripgrep reads no further than is asked for. `calls` are those that the search covers as events of their own. */
export async function* searchEvents(sources: GrepSource[], calls: Set<HistoryEntry>, request: GrepRequest): AsyncGenerator<GrepHit> {
  const { pattern, context, yieldIfBusy } = request
  const texts: Spellings[] = []
  await forEachYielding(sources, yieldIfBusy, ({ origin }) => {
    const forms = spellings(origin!, pattern.phrase, (call) => calls.has(call))
    texts.push(pattern.raw ? forms.toReversed() : forms)
  })
  let index = 0
  for await (const [forms, rows] of withRows(texts, request)) {
    for (const hit of hitsIn(sources[index++]!, forms, rows, pattern.phrase, context)) yield hit
    await yieldIfBusy()
  }
}

/** The programs that called the context tools with this pattern, or got it back from them. A match in one only echoes an earlier search. */
export async function findEchoes(calls: Set<HistoryEntry>, request: GrepRequest): Promise<Set<Exchange>> {
  const programs: Exchange[] = []
  await forEachYielding(calls, request.yieldIfBusy, ({ exchange }) => exchange!.retrieved.length > 0 && programs.push(exchange!))
  const texts = programs.map(({ retrieved }) => retrieved.join('\n')).map((json) => [unescapeJson(json), json])
  const matched: boolean[] = []
  for await (const [forms, rows] of withRows(texts, request)) matched.push(rows.size > 0 || findIn(forms, request.pattern.phrase) !== undefined)
  return new Set(programs.filter((_, index) => matched[index]))
}

/** The texts are searched as one stream, and each is yielded once ripgrep is past it. */
async function* withRows(texts: Spellings[], { ripgrep, pattern, yieldIfBusy }: GrepRequest): AsyncGenerator<[Spellings, MatchingLines]> {
  const batches = ripgrep && texts.length > 0 ? searchLines(ripgrep, [...pattern.flags, '--', '-'], feed(texts, yieldIfBusy)) : []
  let [index, linesBefore, lines] = [0, 0, countBreaks(texts[0]?.[0] ?? '') + 1]
  let rows: MatchingLines = new Map()
  for await (const batch of batches) {
    for (const row of batch) {
      while (row.line > linesBefore + lines) {
        yield [texts[index++]!, rows]
        linesBefore += lines
        lines = countBreaks(texts[index]![0]!) + 1
        rows = new Map()
      }
      rows.set(row.line - linesBefore, row)
    }
    await yieldIfBusy()
  }
  for (; index < texts.length; rows = new Map()) yield [texts[index++]!, rows]
}

/** A pipe that is drained as fast as it is filled never makes its writer wait, so this gives the event loop its turns. */
async function* feed(texts: Spellings[], yieldIfBusy: YieldIfBusy): AsyncGenerator<string> {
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

function* hitsIn(source: GrepSource, forms: Spellings, rows: MatchingLines, phrase: RegExp, context: number): Generator<GrepHit> {
  const text = rows.size > 0 ? forms[0] : findIn(forms, phrase)?.text
  if (text === undefined) return
  const lines = text.split('\n')
  const cut = source.cutLines ?? { first: Infinity, last: 0 }
  const around = (from: number, to: number): string[] => lines.slice(Math.max(0, from), to).map((line) => line.replace(/\r$/, ''))
  const literals = text.matchAll(phrase)
  let literal = literals.next().value
  let [start, coveredTo] = [0, 0]
  for (const [index, line] of lines.entries()) {
    const end = start + line.length
    let found: Pick<PrintedLine, 'text' | 'at'> | undefined = start < coveredTo ? undefined : rows.get(index + 1)
    if (literal && literal.index <= end) {
      // A phrase broken across lines is one match, shown whole.
      coveredTo = literal.index + literal[0].length
      const lineEnd = text.indexOf('\n', coveredTo)
      if (!found || coveredTo > end) found = { text: text.slice(start, lineEnd < 0 ? undefined : lineEnd), at: literal.index - start }
    }
    while (literal && literal.index <= end) literal = literals.next().value
    // ripgrep finds the whole lines in the spill. Here, the host's cap may have cut one short or joined two.
    const isLeftToSpill = index + 1 >= cut.first && index + 1 <= cut.last && rows.has(index + 1)
    if (found && !isLeftToSpill) {
      const [before, after] = [around(index - context, index), around(index + 1, index + 1 + context)]
      yield { source, line: index + 1, text: found.text.replace(/\r$/, ''), at: found.at ?? 0, before, after }
    }
    start = end + 1
  }
}
