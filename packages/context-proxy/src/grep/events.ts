import { setImmediate } from 'node:timers/promises'
import { forEachPaced } from '../call.ts'
import { type Entry, type Exchange, unescapeJson } from '../history/entry.ts'
import { findIn, spellings } from '../history/match.ts'
import type { LineHit } from './hit.ts'
import type { Pattern } from './pattern.ts'
import type { Ripgrep } from './ripgrep.ts'
import { parseRows, type Row, ROW_FLAGS } from './rows.ts'

const FEED_CHARS = 65_536

/** One text to search. Several are searched as one stream, in which this one starts at line `firstLine`. */
interface Text {
  spellings: string[]
  firstLine: number
  /** ripgrep's matches, by line within the text. */
  rows: Map<number, Row>
}

export interface EventSearch {
  hitsOf(entry: Entry): Iterable<LineHit>
  /** A program that calls the context tools holds their arguments in its code, and their answers in its result. */
  isEcho(entry: Entry): boolean
}

/** Searches events with ripgrep, if there is one, and with the literal scan. */
export async function searchEvents(
  ripgrep: Ripgrep | undefined,
  entries: Entry[],
  pattern: Pattern,
  context: number,
  signal: AbortSignal,
): Promise<EventSearch> {
  const searched = new Set(entries)
  const texts = new Map<Entry | Exchange, Text>()
  let nextLine = 1
  function add(owner: Entry | Exchange, forms: string[]): void {
    texts.set(owner, { spellings: forms, firstLine: nextLine, rows: new Map() })
    nextLine += countLines(forms[0]!)
  }
  await forEachPaced(entries, signal, (entry) => {
    const forms = spellings(entry, pattern.phrase, (call) => searched.has(call))
    add(entry, pattern.raw ? forms.toReversed() : forms)
    const retrieved = entry.role === 'call' && entry.exchange?.retrieved.join('\n')
    if (retrieved) add(entry.exchange!, [unescapeJson(retrieved), retrieved])
  })
  if (ripgrep && texts.size > 0) await markMatches(ripgrep, [...texts.values()], pattern)

  return {
    hitsOf: (entry) => hitsIn(texts.get(entry)!, pattern.phrase, context),
    isEcho({ role, exchange }): boolean {
      const retrieved = role !== 'dispatch' && exchange ? texts.get(exchange) : undefined
      return retrieved !== undefined && (retrieved.rows.size > 0 || findIn(retrieved.spellings, pattern.phrase) !== undefined)
    },
  }
}

async function markMatches(ripgrep: Ripgrep, texts: Text[], pattern: Pattern): Promise<void> {
  let index = 0
  for await (const rows of parseRows(ripgrep([...ROW_FLAGS, ...pattern.flags, '--', '-'], feed(texts)))) {
    for (const row of rows) {
      while (row.line >= (texts[index + 1]?.firstLine ?? Infinity)) index++
      texts[index]!.rows.set(row.line - texts[index]!.firstLine + 1, row)
    }
  }
}

/** A pipe that is drained as fast as it is filled never makes its writer wait, so this gives the event loop its turns. */
async function* feed(texts: Text[]): AsyncGenerator<string> {
  let pending = ''
  for (const text of texts) {
    pending += `${text.spellings[0]}\n`
    if (pending.length < FEED_CHARS) continue
    yield pending
    pending = ''
    await setImmediate()
  }
  yield pending
}

function* hitsIn({ spellings: forms, rows }: Text, phrase: RegExp, context: number): Generator<LineHit> {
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
