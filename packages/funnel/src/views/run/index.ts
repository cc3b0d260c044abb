import { setImmediate } from 'node:timers/promises'
import { groupBy } from '@dsh-context/shared'
import { FIELDS } from '../../fields.ts'
import { FAILURE_WORD } from '../../text/clean.ts'
import { readLines } from '../../text/lines.ts'
import { ownRow } from '../../text/notes.ts'
import { renderRows } from '../../text/rows.ts'
import type { Limits, Output, Row, Selection } from '../types.ts'
import { LineBuffer } from './buffer.ts'
import { digestOf, rerunRows } from './digest.ts'
import { Failures } from './failures.ts'
import type { Line } from './line.ts'
import { type Choice, Pack } from './pack.ts'
import { rank, type RunState } from './rank.ts'
import { isEmptyLabel, isRepeat, Repeats } from './repeats.ts'

/** A long line first gets this much room, and competes for the rest at a fraction of its priority. */
const FIRST_WIDTH = 320
const WIDENING = 0.35
/** After a line that does not fit, this many more are tried. */
const LAST_TRIES = 3
const FLOOD_LINES = 20_000
const DATA_END_SHARE = 0.3
const DATA_END_LINES = 300
const DIGEST_SHARE = 0.35
/** Rows of a table that would take more views than this are folded. Of fewer, as many show as fit. */
const MAX_TABLE_VIEWS = 2.5
const COLUMNS = / {2}|\t|\|/
const UNSTAMPED = 'the time before each line is left out'
const SQUEEZED = 'the padding between columns is squeezed'

/** The view of a run, or of rows of data, within `budgetChars`. Its lines are numbered from `offset + 1`. */
export async function selectRun(output: Output, limits: Limits, budgetChars: number, offset = 0, dataEnd?: RunState['dataEnd']): Promise<Selection> {
  const buffer = new LineBuffer(output, limits, offset)
  const failures = new Failures(output.previousFailures)
  const run: RunState = { buffer, failures, repeats: new Repeats(), limits, budgetChars, failed: output.failed === true, dataEnd }
  const focus = (text: string): number => {
    const match = buffer.keep.findOwn(text)
    return match < 0 ? text.search(FAILURE_WORD) : match
  }
  for await (const batch of readLines(output, focus, { offset, inParts: true })) {
    buffer.add(batch)
    if (!buffer.isFull) continue
    await setImmediate()
    // Past a flood of failures, the gaps count the rest, and the view keeps those that it has.
    if (!isFlooded(run)) rank(run, false)
    buffer.thin(budgetChars, dataEnd ? DATA_END_LINES : Math.max(limits.keepHead, limits.keepTail))
  }
  rank(run, true)

  const notes = rerunRows(failures, output.previousFailures)
  if (buffer.hasCiStamps) notes.push(UNSTAMPED)
  if (dataEnd && isPadded(buffer.lines)) notes.push(SQUEEZED)
  const plain = rowsUnder(notes, run, output)
  // Beside a failure of another tool, warnings are only counted by the gaps.
  const skipsWarnings = run.failed && buffer.counts.error + buffer.counts.test > 0 && !failures.tallies.has('error')
  const digestChars = Math.max(0, Math.min(budgetChars * DIGEST_SHARE, budgetChars / 2 - renderRows(notes.map(ownRow)).length))
  const digest = isFlooded(run) ? [] : digestOf(failures, plain, skipsWarnings, digestChars)
  const rows = digest.length > 0 ? rowsUnder([...notes, ...digest], run, output) : plain
  return { rows, totalLines: buffer.lastNumber - offset, failures: failures.identified()?.map(({ id }) => id) }
}

const isFlooded = ({ buffer }: RunState): boolean => buffer.counts.error + buffer.counts.test > FLOOD_LINES

/** Funnel's own rows, then as many of the output's as fit. Its own take at most half of the room, so the last may have to go. */
function rowsUnder(notes: string[], run: RunState, output: Output): Row[] {
  const { buffer, budgetChars } = run
  const own = notes.map(ownRow)
  const room = own.length > 0 ? budgetChars - renderRows(own).length - 1 : budgetChars
  if (own.length > 0 && room < budgetChars / 2) return rowsUnder(notes.slice(0, -1), run, output)
  const pack = new Pack(buffer, output, notes.includes(SQUEEZED))
  if (buffer.separator) pack.take([{ lines: [buffer.separator], why: 'stream separator' }], room)
  const seen = new Set(buffer.seenLines())
  const fill = run.dataEnd ? fillData : fillRun
  fill(pack, run, seen.size > 0 ? buffer.lines.filter((line) => !seen.has(line)) : buffer.lines, room)
  const rows = pack.rows()
  return renderRows(rows, output.gutter).length <= room ? [...own, ...rows] : []
}

/** Routine lines always fold. Repeats fold, the bulkiest pattern first, until the view fits. Only then are the rest chosen by rank. */
function fillRun(pack: Pack, run: RunState, unseen: readonly Line[], budgetChars: number): void {
  const { buffer, failed, limits } = run
  if (!takeByRank(pack, buffer.lines, budgetChars)) return
  const told = unseen.filter((line) => line.body && !line.alwaysFolds && !isEmptyLabel(buffer.lines, line))
  const showsAll = buffer.isComplete && pack.take([{ lines: told, why: 'all but routine lines fit' }], budgetChars) > 0
  if (!showsAll) unfold(pack, told, budgetChars)
  // A view with news in it needs no routine head and tail, unless the user said how much of them to keep.
  const extraEnds = [limits.keepHead - FIELDS.keepHead.default, limits.keepTail - FIELDS.keepTail.default]
  const hasNews = extraEnds.every((lines) => lines === 0) && told.some(isNews)
  const wanted = new Set(hasNews ? told.filter((line) => !failed || !isRepeat(line)) : unseen.filter(({ role }) => role !== 'noise'))
  const ends = endsOf(run).filter(({ lines }) => wanted.has(lines[0]!))
  pack.take(ends, failed || extraEnds.some((lines) => lines > 0) ? budgetChars : quietBudget(limits, budgetChars))
}

/** Whether a line was chosen for what it says, rather than for ending or summing up the output. */
const isNews = (line: Line): boolean => line.priority > 0 && line.why !== 'tail' && line.role !== 'tally' && (!isRepeat(line) || line.oddness > 0)

/** Data shows the end that was asked for, then the other end and the rows that stand out, then more of the first. */
function fillData(pack: Pack, { dataEnd }: RunState, lines: readonly Line[], budgetChars: number): void {
  const rows = (dataEnd === 'ending' ? lines.toReversed() : lines).map((line) => ({ lines: [line], why: `the ${dataEnd}` }))
  pack.take(rows, budgetChars * DATA_END_SHARE)
  pack.take([{ lines: dataEnd === 'ending' ? lines.slice(0, 1) : lines.slice(-3), why: 'the other end', width: FIRST_WIDTH }], budgetChars)
  takeByRank(pack, lines, budgetChars)
  pack.take(rows, budgetChars)
}

/** Whether all the lines on offer fitted. */
function takeByRank(pack: Pack, lines: readonly Line[], budgetChars: number): boolean {
  const choices: (Choice & { priority: number })[] = []
  for (const line of lines) {
    const { priority } = line
    if (priority <= 0) continue
    choices.push({ lines: [line], width: FIRST_WIDTH, priority })
    if (line.reading.text.length > FIRST_WIDTH) choices.push({ lines: [line], width: undefined, priority: priority * WIDENING })
  }
  const taken = pack.take(choices.toSorted((a, b) => b.priority - a.priority), budgetChars)
  for (const choice of choices.slice(taken + 1, taken + 1 + LAST_TRIES)) pack.take([choice], budgetChars)
  return taken === choices.length
}

/** Shows whole patterns, the smallest first, and the start of the next if it is a table. Lines that are all the same say nothing new. */
function unfold(pack: Pack, lines: readonly Line[], budgetChars: number): void {
  const sizeOf = (members: readonly Line[]): number => members.reduce((chars, { reading }) => chars + reading.text.length, 0)
  const groups = [...groupBy(lines.filter((line) => isRepeat(line) && !line.inBlock), ({ group }) => group).values()]
  const varied = groups.filter((members) => members.some(({ body }) => body !== members[0]!.body) && members.length > members[0]!.group!.size / 2)
  const choices = varied.toSorted((a, b) => sizeOf(a) - sizeOf(b)).map((members) => ({ lines: members, why: 'its pattern fits whole' }))
  const rows = choices[pack.take(choices, budgetChars)]?.lines
  if (!rows || sizeOf(rows) > MAX_TABLE_VIEWS * budgetChars) return
  const { ordinal, role, group, body } = rows[0]!
  const isTable = rows.at(-1)!.ordinal - ordinal < 1.5 * rows.length && role !== 'record' && !group!.isNumbered && COLUMNS.test(body)
  if (isTable) pack.take(rows.map((line) => ({ lines: [line], why: 'start of a table' })), budgetChars)
}

/** The tail and the head of each stream, from the ends inwards, in turn. */
function endsOf({ buffer, limits }: RunState): Choice[] {
  const ends = buffer.streams().flatMap((stream) => [
    ...stream.slice(Math.max(0, stream.length - limits.keepTail)).toReversed().map((line, depth) => ({ line, depth, why: 'tail' })),
    ...stream.slice(0, limits.keepHead).map((line, depth) => ({ line, depth: 1.5 * depth, why: 'head' })),
  ])
  return ends.toSorted((a, b) => a.depth - b.depth).map(({ line, why }) => ({ lines: [line], why, width: FIRST_WIDTH }))
}

/** Head and tail bring a result, with its notice, no further than half of `maxChars`. A budget is a multiple of that, less the notice. */
function quietBudget({ maxChars }: Limits, budgetChars: number): number {
  const noticeChars = Math.ceil(budgetChars / maxChars) * maxChars - budgetChars
  return Math.min(budgetChars, Math.max(maxChars / 2 - noticeChars, maxChars / 4))
}

/** Whether a tenth of the text is blanks that line up columns. */
function isPadded(lines: readonly Line[]): boolean {
  const text = lines.slice(0, 50).map(({ body }) => body).join('\n')
  return text.replace(/ {3,}/g, '  ').length < 0.9 * text.length
}
