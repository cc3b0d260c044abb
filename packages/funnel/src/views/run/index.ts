import { setImmediate } from 'node:timers/promises'
import { OWN_ROW_MARK } from '@dsh-context/shared'
import { FIELDS } from '../../fields.ts'
import { ownPrefixOf } from '../../lines/read.ts'
import { FAILURE_WORD } from '../../text/clean.ts'
import { readLines } from '../../text/lines.ts'
import { charsOf, ownRow } from '../../text/notes.ts'
import { renderRows } from '../../text/rows.ts'
import type { Limits, Output, Row, Selection } from '../types.ts'
import { LineBuffer } from './buffer.ts'
import { digestOf, failureIds, rerunRows } from './digest.ts'
import { Failures, type FailureSort, type Tally } from './failures.ts'
import type { Line } from './line.ts'
import { type Choice, Pack } from './pack.ts'
import { isRepeat, rank, type Run } from './rank.ts'
import { Repeats } from './repeats.ts'

/** Where the lines are data that the model picked, rather than a run: the end of them that fills the room left over. */
export type DataEnd = 'beginning' | 'ending'

/** A long line first gets this much room, and competes for the rest at a fraction of its priority. */
const FIRST_WIDTH = 320
const WIDENING = 0.35
const DATA_END_SHARE = 0.3
const DIGEST_SHARE = 0.35
/** A few hidden failures need no digest: the gaps count them. */
const MIN_HIDDEN_FAILURES = 4
/** Rows of one pattern that would take more views than this are folded. Of fewer, as many show as fit. */
const MAX_TABLE_VIEWS = 2.5
const COLUMNS = / {2}|\t|\|/
const SQUEEZED = 'the padding between columns is squeezed'

/** The view of a run, or of rows of data, within `budgetChars`. Its lines are numbered from `offset + 1`. */
export async function selectRun(output: Output, limits: Limits, budgetChars: number, offset = 0, dataEnd?: DataEnd): Promise<Selection> {
  const buffer = new LineBuffer(output, limits, ownPrefixOf(output.text.head), offset)
  const failures = new Failures(output.previousFailures)
  const run: Run = { buffer, failures, repeats: new Repeats(), limits, budgetChars, failed: output.failed === true, isData: dataEnd !== undefined }
  const focus = (text: string): number => {
    const match = buffer.keep.findOwn(text)
    return match < 0 ? text.search(FAILURE_WORD) : match
  }
  for await (const batch of readLines(output, focus, { offset, inParts: true })) {
    buffer.add(batch)
    if (!buffer.isFull) continue
    await setImmediate()
    rank(run, false)
    for (const { lines, why } of dataEnd === 'beginning' ? [{ lines: buffer.lines.slice(0, 200), why: dataEnd }] : endsOf(run)) for (const line of lines) line.offer(5, why!)
    buffer.thin(budgetChars, dataEnd === 'ending' ? 300 : limits.keepTail)
  }
  rank(run, true)

  const rowsAfter = (notes: string[]): Row[] => {
    const room = budgetChars - charsOf(notes) - notes.length * OWN_ROW_MARK.length
    const pack = new Pack(buffer, output, offset, notes.includes(SQUEEZED))
    if (buffer.separator) pack.take([{ lines: [buffer.separator], why: 'stream separator' }], room)
    if (dataEnd) fillData(pack, run, room, dataEnd)
    else fillRun(pack, run, room)
    const rows = [...notes.map(ownRow), ...pack.rows()]
    if (renderRows(rows, output.gutter).length <= budgetChars) return rows
    return notes.length > 0 ? rowsAfter([]) : []
  }
  const notes = [...rerunRows(failures, output.previousFailures), ...(dataEnd && isPadded(buffer.lines) ? [SQUEEZED] : [])]
  const plain = rowsAfter(notes)
  const digest = digestOf(hiddenTallies(run, plain), budgetChars * DIGEST_SHARE)
  const rows = digest.length > 0 ? rowsAfter([...notes, ...digest]) : plain
  return { rows, totalLines: buffer.lastNumber - offset, failures: failureIds(failures) }
}

/** Routine lines always fold. Repeats fold, the bulkiest pattern first, until the view fits. Only then are the rest chosen by rank. */
function fillRun(pack: Pack, run: Run, budgetChars: number): void {
  const { buffer, failed, limits } = run
  if (!pack.takeMost(byRank(buffer.lines), budgetChars)) return
  const isRoutine = (line: Line): boolean => line.isRoutine || line.isRuntime || line.group?.isRoutine === true
  const told = buffer.lines.filter((line) => !line.isSeen && line.body && !isRoutine(line))
  const showsAll = buffer.isComplete && pack.take([{ lines: told, why: 'all but routine lines fit' }], budgetChars) > 0
  if (!showsAll) unfold(pack, told, budgetChars)
  const asksForEnds = limits.keepHead > FIELDS.keepHead.default || limits.keepTail > FIELDS.keepTail.default
  const hasNews = told.some((line) => line.priority > 0 && line.why !== 'tail' && line.role !== 'tally' && !line.why.startsWith('first or last'))
  const ends = endsOf(run).filter(({ lines: [line] }) => asksForEnds || !hasNews || !(isRoutine(line!) || (failed && isRepeat(line!))))
  pack.take(ends, failed || asksForEnds ? budgetChars : quietBudget(limits, budgetChars))
}

/** Data shows the end that was asked for, then the rows that stand out and the other end, then more of the first. */
function fillData(pack: Pack, { buffer }: Run, budgetChars: number, dataEnd: DataEnd): void {
  const lines = buffer.lines.filter(({ isSeen }) => !isSeen)
  const rows = (dataEnd === 'ending' ? lines.toReversed() : lines).slice(0, budgetChars).map((line) => ({ lines: [line], why: `the ${dataEnd}` }))
  pack.take(rows, budgetChars * DATA_END_SHARE)
  pack.takeMost([{ lines: dataEnd === 'ending' ? lines.slice(0, 1) : lines.slice(-3), why: 'the other end', width: FIRST_WIDTH }, ...byRank(lines)], budgetChars)
  pack.take(rows, budgetChars)
}

function byRank(lines: readonly Line[]): Choice[] {
  const choices: (Choice & { priority: number })[] = []
  for (const line of lines) {
    const { priority } = line
    if (priority <= 0) continue
    choices.push({ lines: [line], width: FIRST_WIDTH, priority })
    if (line.reading.text.length > FIRST_WIDTH) choices.push({ lines: [line], priority: priority * WIDENING })
  }
  return choices.sort((a, b) => b.priority - a.priority)
}

/** Shows whole patterns, the smallest first. Lines that are all the same say nothing new. */
function unfold(pack: Pack, lines: readonly Line[], budgetChars: number): void {
  const sizeOf = (members: readonly Line[]): number => members.reduce((chars, { reading }) => chars + reading.text.length, 0)
  const groups = [...Map.groupBy(lines.filter((line) => isRepeat(line) && !line.inBlock), ({ group }) => group).values()]
  const varied = groups.filter((members) => members.some(({ body }) => body !== members[0]!.body) && members.length > members[0]!.group!.size / 2)
  const choices = varied.toSorted((a, b) => sizeOf(a) - sizeOf(b)).map((members) => ({ lines: members, why: 'its pattern fits whole' }))
  const next = choices[pack.take(choices, budgetChars)]?.lines
  const isTable = next && next.at(-1)!.ordinal - next[0]!.ordinal < 1.5 * next.length && next[0]!.role !== 'record' && !next[0]!.group!.isNumbered && COLUMNS.test(next[0]!.body)
  if (isTable && sizeOf(next) < MAX_TABLE_VIEWS * budgetChars) pack.take(next.map((line) => ({ lines: [line], why: 'start of a table' })), budgetChars)
}

/** The tail and the head of each stream, from the ends inwards, in turn. */
function endsOf({ buffer, limits }: Run): Choice[] {
  const { lines, separator } = buffer
  const split = separator ? lines.indexOf(separator) : lines.length
  const ends = [lines.slice(0, split), lines.slice(split + 1)].flatMap((stream) => [
    ...stream.slice(Math.max(0, stream.length - limits.keepTail)).toReversed().map((line, depth) => ({ line, depth, why: 'tail' })),
    ...stream.slice(0, limits.keepHead).map((line, depth) => ({ line, depth: 1.5 * depth, why: 'head' })),
  ])
  const wanted = ends.filter(({ line }) => !line.isSeen && line.role !== 'noise')
  return wanted.toSorted((a, b) => a.depth - b.depth).map(({ line, why }) => ({ lines: [line], why, width: FIRST_WIDTH }))
}

/** Head and tail bring a result, with its notice, no further than half of `maxChars`. */
function quietBudget({ maxChars }: Limits, budgetChars: number): number {
  const reservedChars = (maxChars - (budgetChars % maxChars)) % maxChars
  return Math.min(budgetChars, Math.max(maxChars / 2 - reservedChars, maxChars / 4))
}

/** What a digest should count, if the rows show too few of it. Beside a failure of another tool, warnings are only counted by the gaps. */
function hiddenTallies({ failures, buffer, failed }: Run, rows: readonly Row[]): [FailureSort, Tally][] {
  const shown = new Set(rows.map((row) => row.type === 'line' && row.number))
  const hidden = ({ count, failures: listed }: Tally): number => count - listed.filter(({ number }) => shown.has(number)).length
  const isBeside = failed && buffer.counts.error + buffer.counts.test > 0 && !failures.tallies.has('error')
  const tallies = failures.counted().filter(([sort]) => !(sort === 'warning' && isBeside))
  return tallies.some(([, tally]) => hidden(tally) >= MIN_HIDDEN_FAILURES) ? tallies : []
}

/** Whether a tenth of the text is blanks that line up columns. */
function isPadded(lines: readonly Line[]): boolean {
  const text = lines.slice(0, 50).map(({ body }) => body).join('\n')
  return text.replace(/ {3,}/g, '  ').length < 0.9 * text.length
}
