// The view of a run, or of rows of data: lines that stand by themselves, ranked, with funnel's own rows above them.
import { groupBy } from '@dsh-context/shared'
import { FIELDS } from '../../fields.ts'
import { FAILURE_WORD } from '../../text/clean.ts'
import { ownRow } from '../../text/notes.ts'
import { paddingIn, SQUEEZED, squeezed } from '../data/respell.ts'
import { goesByPosition, type Plan } from '../plan.ts'
import { LineBuffer } from '../records/buffer.ts'
import type { Line } from '../records/line.ts'
import { FIRST_WIDTH, Page } from '../records/page.ts'
import type { Bulk } from '../records/standouts.ts'
import type { Limits, NoteRow, Output, Selection } from '../types.ts'
import { countFailures, identify } from './count.ts'
import { digestOf, rerunRows } from './digest.ts'
import { type Failure, Failures } from './failures.ts'
import { charsOf, isEmptyLabel, SHORT_PART } from './offer-ends.ts'
import { rank, type RunState } from './rank.ts'

const FLOOD_LINES = 20_000
/** The share of the room for the end of the data that was asked for, before the rows that stand out. */
const ASKED_END_SHARE = { beginning: 0.3, ending: 0.5 }
/** If the other commands' output is under this share of `maxChars`, a failed run's view gets no extra room for it. */
const FREE_PARTS_SHARE = 0.15
const DATA_END_LINES = 300
const DIGEST_SHARE = 0.35
/** A few hidden failures need no digest: the gaps count them. */
const MIN_HIDDEN = 4
/** Rows of a table that would take more views than this are folded. Of fewer, as many show as fit. */
const MAX_TABLE_VIEWS = 2.5
const MAX_UNFOLDED_RECORDS = 24
const COLUMNS = / {2}|\t|\|/
const UNSTAMPED = 'the time before each line is left out'

/** Its lines are numbered from `offset + 1`. */
export async function selectRun(output: Output, plan: Plan, limits: Limits, budgetChars: number, offset = 0): Promise<Selection> {
  const buffer = new LineBuffer(output, limits, offset)
  const failures = new Failures()
  const run: RunState = { buffer, failures, plan, limits, budgetChars }
  const isFlooded = (): boolean => buffer.counts.error + buffer.counts.test > FLOOD_LINES
  const isCounted = ({ sort }: Pick<Failure, 'sort'>): boolean => !buffer.hasNoFailedTest || sort !== 'test'
  await buffer.readAll({
    budgetChars,
    endLines: goesByPosition(plan) ? DATA_END_LINES : Math.max(limits.keepHead, limits.keepTail),
    focus: (text) => [buffer.keep.findOwn(text), text.search(FAILURE_WORD)].find((at) => at >= 0) ?? -1,
    // Past a flood of failures, the gaps count the rest, and the view keeps those that it has.
    rank: () => void (isFlooded() || rank(run)),
  })
  const { bulks, ids } = rank(run, () => (isFlooded() || !failures.all.every(isCounted) ? undefined : identify(failures)))

  // The room of a command with several parts is for the other parts, and not for more repeats of a failure.
  const partChars = plan.hasParts ? charsOf(buffer.lines.filter(({ why }) => why === SHORT_PART)) : 0
  if (plan.kind === 'log' && plan.failed && plan.hasParts && !plan.asksForReport && budgetChars > limits.maxChars) run.budgetChars -= Math.max(0, limits.maxChars - (partChars > limits.maxChars * FREE_PARTS_SHARE ? partChars : 0))
  const notes = ids?.size && isComparable(output.previousFailures, ids) ? rerunRows(ids, output.previousFailures) : []
  if (buffer.wrapping.hasCiStamps) notes.push(ownRow(UNSTAMPED))
  let page = fill(run, bulks, notes)
  // Beside a failure of another tool, warnings are only counted by the gaps.
  const skipsWarnings = plan.failed && buffer.counts.error + buffer.counts.test > 0 && !failures.all.some(({ sort }) => sort === 'error')
  const counted = isFlooded() ? [] : countFailures(failures).counted.filter(isCounted).filter(({ sort }) => !(skipsWarnings && sort === 'warning'))
  const uncounted = isFlooded() ? [] : failures.all.filter(isCounted).filter(({ sort }) => sort !== 'warning' && !counted.some((each) => each.sort === sort))
  const hidesMany = (some: readonly Failure[]): boolean => some.filter(({ numbers }) => !page.pack.has(numbers[0]!)).length >= MIN_HIDDEN
  if ([uncounted, ...counted.map((each) => each.failures)].some(hidesMany)) page = fill(run, bulks, [...notes, ...digestOf(counted, uncounted, run.budgetChars * DIGEST_SHARE)])
  return { rows: page.rows(), totalLines: buffer.lastNumber - offset, failures: ids && [...ids.keys()] }
}

/** A run that no longer compiles has not got as far as its tests, and says nothing about them. */
function isComparable(previous: string[] | undefined, now: ReadonlyMap<string, unknown>): previous is string[] {
  const hasTests = (ids: Iterable<string>): boolean => [...ids].some((id) => id.startsWith('test\n'))
  return previous !== undefined && previous.length > 0 && hasTests(previous) === hasTests(now.keys())
}

/** Funnel's own rows, in at most half of the room, then as many of the output's as fit. Where padded rows fill it, they are squeezed. */
function fill(run: RunState, bulks: readonly Bulk[], notes: readonly NoteRow[], squeezes = false): Page {
  const { buffer, budgetChars, plan } = run
  // In a failure's report, blanks may line up a caret with the source above it.
  const page = new Page(buffer, budgetChars, { respell: (row, line) => (squeezes && !line.inBlock ? { ...row, text: squeezed(row.text) } : row) })
  page.pack.takeWhileRoom([...(squeezes ? [ownRow(SQUEEZED)] : []), ...notes].map((note) => [note]), budgetChars / 2)
  const unseen = buffer.output.seen?.length ? buffer.lines.filter((line) => !buffer.isSeen(line)) : buffer.lines
  if (goesByPosition(plan)) fillRows(page, run, unseen, bulks)
  else fillRun(page, run, unseen, bulks)
  const maySqueeze = !squeezes && (goesByPosition(plan) || page.pack.room < budgetChars / 10) && plan.layout !== 'diff' && !buffer.output.gutter
  return maySqueeze && paddingIn(unseen.flatMap(({ number, inBlock, body }) => (page.pack.has(number) ? (inBlock ? squeezed(body) : body) : []))) ? fill(run, bulks, notes, true) : page
}

/** Routine lines always fold. Repeats fold, the bulkiest pattern first, until the view fits. Only then are the rest chosen by rank. */
function fillRun(page: Page, run: RunState, unseen: readonly Line[], bulks: readonly Bulk[]): void {
  const { buffer, plan: { failed }, limits, budgetChars } = run
  const isTold = (line: Line): boolean => line.body !== '' && !line.alwaysFolds && !isEmptyLabel(buffer.lines, line) && !buffer.isSeen(line)
  let room = 2 * budgetChars
  const mayFit = buffer.isComplete && unseen.every((line) => !isTold(line) || (room -= line.body.length) >= 0)
  const fits = mayFit && page.takeAll(buffer.lines.filter((line) => line.priority > 0 || isTold(line)), 'all but routine lines fit')
  if (!fits && !page.takeByPriority(bulks)) return
  const told = unseen.filter(isTold)
  if (!fits) unfold(page, told, budgetChars)
  // A view with news in it needs no routine head and tail, unless the user said how much of them to keep.
  const extraEnds = [limits.keepHead - FIELDS.keepHead.default, limits.keepTail - FIELDS.keepTail.default]
  const hasNews = extraEnds.every((lines) => lines === 0) && (buffer.lines.some(isNews) || bulks.length > 2)
  const wanted = new Set(hasNews ? told.filter((line) => !line.isRepeat) : unseen.filter(({ role }) => role !== 'noise' && role !== 'boilerplate'))
  const keepFree = failed || extraEnds.some((lines) => lines > 0) ? 0 : budgetChars - quietBudget(limits, budgetChars)
  page.takeEach(endsOf(run).filter((line) => wanted.has(line)), 'head or tail', keepFree, FIRST_WIDTH)
}

/** Whether a line was chosen for what it says, rather than for ending or summing up the output. */
const isNews = ({ priority, why, role }: Line): boolean => priority > 0 && role !== 'tally' && why !== 'tail' && !why.endsWith('of its pattern')

/** Data shows the end that was asked for, then the other end and the rows that stand out. Rows that are unlike each other then fill the room. */
function fillRows(page: Page, { plan: { wantsEnd, layout }, budgetChars }: RunState, lines: readonly Line[], bulks: readonly Bulk[]): void {
  const end = wantsEnd ? 'ending' : 'beginning'
  const fromEnd = wantsEnd ? lines.toReversed() : lines
  const isVaried = wantsEnd || lines.filter(({ isRepeat }) => isRepeat).length < 0.9 * lines.length
  if (page.takeAll(lines, 'it fits')) return
  page.takeEach(fromEnd, `the ${end}`, budgetChars * (1 - ASKED_END_SHARE[end] / (isVaried ? 1 : 2)))
  page.takeEach(wantsEnd ? lines.slice(0, 1) : lines.slice(-3), 'the other end', 0, FIRST_WIDTH)
  page.takeByPriority(bulks)
  if (layout === 'diff') page.takeEach(lines.filter(({ body }) => body.startsWith('diff ')), 'a changed file', budgetChars / 4)
  else if (isVaried) page.takeEach(fromEnd, `the ${end}`)
}

/** Shows whole patterns, the smallest first, and the start of the next if it is a table. A log's records, or lines that are all the same, say nothing new. */
function unfold(page: Page, lines: readonly Line[], budgetChars: number): void {
  const sizeOf = (members: readonly Line[]): number => members.reduce((chars, { reading }) => chars + reading.text.length, 0)
  const groups = [...groupBy(lines.filter((line) => line.isRepeat && !line.inBlock), ({ pattern }) => pattern!)]
  const areRows = (members: readonly Line[]): boolean => members.at(-1)!.ordinal - members[0]!.ordinal < 1.5 * members.length
  // One line of each record means nothing without the others.
  const varied = groups.filter(([{ all, fields }, members]) => fields.length > 0 && (areRows(members) || !members[0]!.head) && members.length > all.count / 2 && (all.count <= MAX_UNFOLDED_RECORDS || !members[0]!.isLogged))
  const next = varied.toSorted(([, a], [, b]) => sizeOf(a) - sizeOf(b)).find(([, members]) => !page.takeAll(members, 'its pattern fits whole'))
  if (!next) return
  const [{ isNumbered }, rows] = next
  const isTable = areRows(rows) && !isNumbered && COLUMNS.test(rows[0]!.body)
  if (isTable && sizeOf(rows) <= MAX_TABLE_VIEWS * budgetChars) page.takeEach(rows, 'start of a table')
}

/** The tail and the head of each stream, from the ends inwards, in turn. */
function endsOf({ buffer, limits }: RunState): Line[] {
  const ends = buffer.streams().flatMap((stream) => [
    ...stream.slice(Math.max(0, stream.length - limits.keepTail)).toReversed().map((line, depth) => ({ line, depth })),
    ...stream.slice(0, limits.keepHead).map((line, depth) => ({ line, depth: 1.5 * depth })),
  ])
  return ends.toSorted((a, b) => a.depth - b.depth).map(({ line }) => line)
}

/** The room for a run's first and last lines: half of `maxChars`, less the notice. The notice's size is worked out from the budget. */
function quietBudget({ maxChars }: Limits, budgetChars: number): number {
  const noticeChars = Math.ceil(budgetChars / maxChars) * maxChars - budgetChars
  return Math.min(budgetChars, Math.max(maxChars / 2 - noticeChars, maxChars / 4))
}
