import type { Limits } from '../types.ts'
import { type Block, findBlocks, isDefinite, isStrong, isTied, neighbours } from './blocks.ts'
import { LATEST_KEPT, type LineBuffer } from './buffer.ts'
import type { Failures } from './failures.ts'
import type { Line } from './line.ts'
import { bulk, offerBlocks } from './offer-blocks.ts'
import { offerRest } from './offer-rest.ts'
import { isEmptyLabel, type Repeats, templateOf } from './repeats.ts'
import { distanceFromEnd, doublings, scoreBlocks } from './score.ts'

/** An output that is being read, and all that its ranking depends on. */
export interface RunState {
  buffer: LineBuffer
  repeats: Repeats
  failures: Failures
  limits: Limits
  budgetChars: number
  failed: boolean
  /** Set where the lines are data that the model picked: the end of them that it is after. */
  dataEnd: 'beginning' | 'ending' | undefined
}

/** The priorities of the lines that end a run or a step, and of those near them. At zero, a line is not worth its room. */
const END_PRIORITIES = { ownPattern: 100, lastWord: 30, summary: 14, ending: 12, nearExit: 10.5, aboveSummary: 8, tail: 7, ownPatternPastRoom: 5 }
/** What they lose for each line further, once the cause has been passed, for coming after the last exit, and for saying little. */
const LOSSES = { further: 0.15, explained: 0.6, routine: 0.1, cleanUp: 4, dull: 5, common: 0.4, earlierSummary: 3 }
const ENDING_LINES = 3
const MAX_EXITS = 12
const MAX_SUMMARIES = 30
const MAX_SUMMARIES_SEARCHED = 3
const MAX_LINES_ABOVE = 80
const MAX_LINES_BELOW = 8
const SHORT_STDERR_LINES = 30
/** How many of its last lines are searched for what else stands out, where a run's reports fill half a view, and where it says which part failed. */
const REACH_LINES = { explained: 120, exited: 2000 }
/** Where nothing failed, more lines than this with a mere word of failure are names or descriptions. */
const MAX_VAGUE_HINTS = 8
const MIN_COUNTED_TESTS = 20
const TEST_COUNT = /\d+(?= (?:examples|tests|specs|pass))/
const PLAIN_WORDS = /^\p{L}(?!.*(?:[=|]| {2}))/u
/** About what the marker of the gap after a line takes. */
const GAP_CHARS = 25

/** Gives every line held its priority. `isFinal` tells whether the output has ended. */
export function rank(run: RunState, isFinal: boolean): void {
  const { buffer, failures, failed } = run
  const { lines, keep } = buffer
  for (const line of lines) line.reset()
  if (!failed) muteTestNames(lines)
  const reports = lines.filter(({ report }) => report)
  const exits = failedExits(reports)
  const blocks = findBlocks(lines, reports)
  for (const block of blocks) if (isFinal || block.lines[0]!.index < lines.length - LATEST_KEPT) failures.add(lines, block)
  offerRest(buffer, groupRest(run, exits, blocks), failed, run.dataEnd !== undefined)
  offerExits(buffer, exits)
  offerSummaries(lines, reports)
  for (const stream of buffer.streams()) offerEnding(stream, exits, run)
  for (const line of buffer.seenLines()) if (!line.report) line.priority = 0

  const isVague = ({ pattern }: Block): boolean => pattern.role === 'hint' && !pattern.bias
  const wantsVague = failed || blocks.filter(isVague).length <= MAX_VAGUE_HINTS
  const wanted = blocks.filter((block) => (block.pattern.role === 'warning' ? keep.hasDefault('warn') : wantsVague || !isVague(block)))
  offerBlocks(lines, reports, scoreBlocks(buffer, wanted, exits, reports, failed), failed)
  if (keep.hasOwn) offerOwnMatches(lines, run.budgetChars)
}

/** Some runners list passing tests with no mark. They are the indented lines of plain words, if the run counts about as many tests. */
function muteTestNames(lines: readonly Line[]): void {
  const tests = Number(TEST_COUNT.exec(lines.findLast(({ report }) => report?.role === 'tally')?.body ?? '') ?? 0)
  if (tests < MIN_COUNTED_TESTS) return
  const names = lines.filter(({ role, body, reading }) => (!role || role === 'hint') && reading.indent > 0 && PLAIN_WORDS.test(body))
  if (names.length < 0.7 * tests || names.length > 1.5 * tests) return
  for (const line of names) Object.assign(line, { isMuted: true, report: undefined })
}

/** What follows a runner's last word is clean-up, whose exits explain nothing. */
function failedExits(reports: readonly Line[]): Line[] {
  const all = reports.filter(({ role }) => role === 'exit')
  const final = all.findLastIndex(({ report }) => report!.bias)
  const exits = final < 0 ? all : all.slice(0, final + 1)
  return exits.length > MAX_EXITS ? [...exits.slice(0, MAX_EXITS - 2), ...exits.slice(-2)] : exits
}

/** Sorts the lines outside blocks into groups of one pattern, and returns all that have one. After a failure, parts that passed are let be. */
function groupRest({ buffer, repeats, failed, budgetChars }: RunState, exits: readonly Line[], blocks: readonly Block[]): Line[] {
  const reportChars = blocks.flatMap(({ pattern, lines }) => (isStrong(pattern) ? lines : [])).reduce((chars, { body }) => chars + body.length, 0)
  const reach = !failed ? Infinity : reportChars > budgetChars / 2 ? REACH_LINES.explained : exits.length > 0 ? REACH_LINES.exited : Infinity
  const failedParts = new Set(exits.map(({ part }) => part))
  const mayTell = ({ part }: Line): boolean => !failed || failedParts.has(part) || part.stderr !== exits[0]?.part.stderr
  const searched = buffer.lines.filter(mayTell).slice(-reach)
  const fresh = searched.filter((line) => !line.group && !line.inBlock && line !== buffer.separator && line.body && (!line.isRoutine || line.role === 'step'))
  repeats.add(fresh, !failed)
  return buffer.lines.filter(({ group, inBlock }) => group && !inBlock)
}

/** How much less a line is worth for being one of many, or for saying nothing of a failure. */
function dullness({ role, report, group, inBlock }: Line): number {
  const isDull = role === 'library' || inBlock === 'warning' || (role === 'hint' && report!.bias! < 0)
  return isDull ? LOSSES.dull : LOSSES.common * Math.log2(Math.min(group?.size ?? 1, 256))
}

function offerExits(buffer: LineBuffer, exits: readonly Line[]): void {
  const wordings = exits.map(({ body }) => templateOf(body))
  for (const [place, exit] of exits.entries()) {
    const loss = distanceFromEnd(buffer, exit) / 2 + 0.7 * doublings(place)
    exit.offer(exit === exits.at(-1) ? END_PRIORITIES.lastWord : END_PRIORITIES.ending - 2 * loss, exit.report!.name)
    // An exit may name its cause, as in "No tests found, exiting with code 1", so a new wording comes before repeats of a failure.
    if (wordings.indexOf(wordings[place]!) === place) exit.offer(END_PRIORITIES.summary, exit.report!.name)
    offerAbove(buffer.lines, exit, END_PRIORITIES.nearExit - loss, 'above a failed exit')
    for (const line of neighbours(buffer.lines, exit, 1, MAX_LINES_BELOW)) {
      if (!isTied(exit, line)) break
      line.offer(END_PRIORITIES.nearExit - loss, 'below a failed exit')
    }
  }
}

/** Offers the lines above one that says that something failed, where a cause that no pattern knows would be. */
function offerAbove(lines: readonly Line[], below: Line, priority: number, why: string): void {
  let loss = LOSSES.further
  for (const line of neighbours(lines, below, -1, MAX_LINES_ABOVE)) {
    if (priority <= 0 || line.role === 'exit') return
    priority -= line.isRoutine ? LOSSES.routine : bulk(line) * loss
    if (!line.isRoutine && line.role !== 'runtime' && !isEmptyLabel(lines, line)) line.offer(priority - dullness(line), why)
    if (line.role === 'command') return
    if (line.report?.role === 'error' && isDefinite(line.report)) loss = LOSSES.explained
  }
}

/** Offers the summaries, the last one first, and the counts beside that one. */
function offerSummaries(lines: readonly Line[], reports: readonly Line[]): void {
  const summaries = reports.filter(({ role }) => role === 'summary').slice(-MAX_SUMMARIES)
  for (const [later, summary] of summaries.toReversed().entries()) {
    summary.offer(later === 0 ? END_PRIORITIES.lastWord : END_PRIORITIES.summary - LOSSES.earlierSummary * doublings(later), 'summary')
    if (later < MAX_SUMMARIES_SEARCHED) offerAbove(lines, summary, END_PRIORITIES.aboveSummary - doublings(later), 'above a summary')
  }
  const last = summaries.at(-1) ?? reports.findLast(({ role }) => role === 'tally')
  const beside = reports.filter(({ role, number }) => role === 'tally' && Math.abs(number - last!.number) <= ENDING_LINES)
  for (const line of beside) line.offer(summaries.length > 0 ? END_PRIORITIES.ending : END_PRIORITIES.tail, 'summary')
}

/** Offers a stream's last line. After a failure the whole tail is searched for what stands out, and a short stderr too. */
function offerEnding(stream: readonly Line[], exits: readonly Line[], { limits, failed }: RunState): void {
  const tail = stream.slice(Math.max(0, stream.length - limits.keepTail)).toReversed()
  if (tail[0]?.body && tail[0].role !== 'noise') tail[0].offer(END_PRIORITIES.ending, 'tail')
  if (!failed) return
  const cleanUp = exits.findLast(({ report }) => report!.bias)?.number ?? Infinity
  for (const [back, line] of tail.entries()) {
    const loss = LOSSES.further * back + dullness(line) + (line.number > cleanUp ? LOSSES.cleanUp : 0)
    if (line.body && !line.alwaysFolds) line.offer((back < ENDING_LINES ? END_PRIORITIES.ending : END_PRIORITIES.tail) - loss, 'tail')
  }
  if (!stream[0]?.part.stderr || stream.length > SHORT_STDERR_LINES) return
  for (const [at, line] of stream.entries()) {
    if (!line.alwaysFolds) line.offer(END_PRIORITIES.ending - LOSSES.further * at - dullness(line), 'short stderr of a failed run')
  }
}

/** Matches that cannot all fit must not hide the failure as well: past two thirds of the budget, they wait for it. */
function offerOwnMatches(lines: readonly Line[], budgetChars: number): void {
  const matches = lines.filter(({ matchesOwnPattern }) => matchesOwnPattern)
  const overflows = matches.reduce((chars, { reading }) => chars + reading.text.length, 0) > budgetChars
  let chars = 0
  for (const line of matches) {
    line.offer(overflows && chars > (budgetChars * 2) / 3 ? END_PRIORITIES.ownPatternPastRoom : END_PRIORITIES.ownPattern, 'keep pattern')
    chars += line.reading.text.length + GAP_CHARS
  }
}
