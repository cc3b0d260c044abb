// Gives every line of a run its priority: failures by their blocks, the rest by the output's own patterns, and the ends of the run.
import { LOGGED_ERROR } from '../../lines/report-rules.ts'
import { goesByPosition, type Plan } from '../plan.ts'
import { LATEST_KEPT, type LineBuffer } from '../records/buffer.ts'
import { opensErrorRecord } from '../records/error-records.ts'
import type { Line } from '../records/line.ts'
import { type Bulk, offerStandouts } from '../records/standouts.ts'
import type { Limits } from '../types.ts'
import { type Block, findBlocks, isStrong } from './blocks.ts'
import type { FailureId } from './count.ts'
import type { Failure, Failures } from './failures.ts'
import { offerBlocks } from './offer-blocks.ts'
import { failedExits, offerEnds } from './offer-ends.ts'
import { scoreBlocks } from './score.ts'

/** An output that is being read, and all that its ranking depends on. */
export interface RunState {
  buffer: LineBuffer
  failures: Failures
  plan: Plan
  limits: Limits
  budgetChars: number
}

const OWN_PATTERN = { fitting: 100, pastRoom: 5 }
/** How many last lines are searched for what stands out, if failure reports fill half the view, and if a failed exit was printed. */
const REACH_LINES = { explained: 120, exited: 2000 }
/** If more lines than this merely hold a word such as `error`, they are taken for names, unless the run failed without a test's report. */
const MAX_VAGUE_HINTS = 8
const MIN_COUNTED_TESTS = 20
const TEST_COUNT = /\d+(?= (?:examples|tests|specs|pass))/
const PLAIN_WORDS = /^\p{L}(?!.*(?:[=|]| {2}))/u
/** About what the marker of the gap after a line takes. */
const GAP_CHARS = 25

type Ids = Map<FailureId, Failure> | undefined

/** `identify` is given once the output has ended. */
export function rank(run: RunState, identify?: () => Ids): { bulks: Bulk[]; ids: Ids } {
  const { buffer, failures, plan: { failed, layout } } = run
  const { lines, keep, output } = buffer
  for (const line of lines) {
    line.priority = 0
    line.why = ''
    line.inBlock = undefined
    // Beside a failure, a test that did not run is no news.
    if (failed && line.reading.rule?.role === 'skip') line.isMuted = true
  }
  if (layout === 'diff') muteContext(lines)
  else if (!failed) muteTestNames(lines)
  const reports = lines.filter(({ report }) => report)
  const exits = failedExits(reports)
  if (identify && !failed) muteUnconfirmed(buffer, reports)
  const blocks = findBlocks(lines, reports)
  failures.note(lines, reports, blocks, identify ? lines.length : lines.length - LATEST_KEPT)
  const ids = identify?.()
  const before = new Set(output.previousFailures)
  for (const [id, { numbers }] of before.size > 0 && ids ? ids : []) {
    const line = lines[buffer.indexOf('number', numbers[0]!)]
    if (line?.number === numbers[0] && !before.has(id)) line!.isNew = true
  }

  buffer.learn(linesToLearn(run, exits, blocks))
  // A checker that exits with a failure and reports no error has printed a report, and that is ranked as any other.
  const bulks = offerStandouts(buffer, failed && (exits.length > 0 || blocks.some(({ rule }) => isStrong(rule))), goesByPosition(run.plan))
  offerEnds(run, reports, exits)
  if (output.seen?.length) for (const line of lines) if (!line.report && buffer.isSeen(line)) line.priority = 0

  const isVague = ({ rule }: Block): boolean => rule.role === 'hint' && !rule.bias
  const wantsVague = (failed && !blocks.some(({ rule, detailed }) => rule.role === 'test' && detailed)) || blocks.filter(isVague).length <= MAX_VAGUE_HINTS
  const wanted = blocks.filter((block) => (block.rule.role === 'warning' ? keep.hasDefault('warn') : wantsVague || !isVague(block)))
  offerBlocks(lines, reports, scoreBlocks(buffer, wanted, exits, reports, failed), failed)
  const firstRecord = blocks.find(({ rule }) => opensErrorRecord(rule))?.lines
  for (const line of lines) if (line.reading.rule?.role === 'boilerplate' && !firstRecord?.includes(line)) line.priority = 0
  if (keep.hasOwn) offerOwnMatches(lines, run.budgetChars)
  // A sum must count every line of its pattern.
  return { bulks: buffer.hasSkipped ? [] : bulks, ids }
}

/**
 * Where neither the exit status nor a summary tells of a failure, no test has failed, whatever a line looks like.
 * If the output also ends on a count of passes, its errors are only what its tests printed.
 */
function muteUnconfirmed(buffer: LineBuffer, reports: readonly Line[]): void {
  buffer.hasNoFailedTest = !reports.some(({ role }) => role === 'summary' || role === 'exit')
  if (!buffer.hasNoFailedTest) return
  const hasPassed = reports.findLast(({ role, report }) => role === 'tally' || isStrong(report))?.role === 'tally'
  for (const line of reports) if (line.role === 'test' || (hasPassed && line.role === 'error')) line.report = LOGGED_ERROR
}

/** In a diff, only what changed is news, and code that says `error` reports nothing. */
function muteContext(lines: readonly Line[]): void {
  for (const line of lines) {
    line.isMuted = line.reading.indent > 0
    line.report = line.reading.rule = undefined
  }
}

/** Some runners list passing tests with no mark. They are the indented lines of plain words, if the run counts about as many tests. */
function muteTestNames(lines: readonly Line[]): void {
  const tests = Number(TEST_COUNT.exec(lines.findLast(({ report }) => report?.role === 'tally')?.body ?? '') ?? 0)
  if (tests < MIN_COUNTED_TESTS) return
  const names = lines.filter(({ role, body, reading }) => (!role || role === 'hint') && reading.indent > 0 && PLAIN_WORDS.test(body))
  if (names.length < 0.7 * tests || names.length > 1.5 * tests) return
  for (const line of names) Object.assign(line, { isMuted: true, report: undefined })
}

/** After a failure that the output explains, only the end of the parts that failed is worth the time that patterns take. */
function linesToLearn({ buffer, plan: { failed }, budgetChars }: RunState, exits: readonly Line[], blocks: readonly Block[]): Line[] {
  const reportChars = blocks.flatMap(({ rule, lines }) => (rule.role === 'test' || rule.diagnostic || (isStrong(rule) && exits.length > 0) ? lines : [])).reduce((chars, { body }) => chars + body.length, 0)
  const reach = !failed ? Infinity : reportChars > budgetChars / 2 ? REACH_LINES.explained : exits.length > 0 ? REACH_LINES.exited : Infinity
  if (reach === Infinity) return buffer.lines.filter(({ role }) => role !== 'noise' && role !== 'boilerplate')
  const failedParts = new Set(exits.map(({ part }) => part))
  const mayTell = ({ part }: Line): boolean => failedParts.has(part) || part.stderr !== exits[0]?.part.stderr
  buffer.hasSkipped = true
  return buffer.lines.filter((line) => !line.inBlock && mayTell(line)).slice(-reach).filter(({ isRoutine, role }) => !isRoutine || role === 'step')
}

/** If the matches of `keepPatterns` overflow the view, those past two thirds of it rank below the failure. */
function offerOwnMatches(lines: readonly Line[], budgetChars: number): void {
  const matches = lines.filter(({ matchesOwnPattern }) => matchesOwnPattern)
  const overflows = matches.reduce((chars, { reading }) => chars + reading.text.length, 0) > budgetChars
  let chars = 0
  for (const line of matches) {
    line.offer(overflows && chars > (budgetChars * 2) / 3 ? OWN_PATTERN.pastRoom : OWN_PATTERN.fitting, 'keep pattern')
    chars += line.reading.text.length + GAP_CHARS
  }
}
