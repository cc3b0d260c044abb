import type { Limits } from '../types.ts'
import { type Block, findBlocks, isDefinite, isStrong, isTied, neighbours } from './blocks.ts'
import { LATEST_KEPT, type LineBuffer } from './buffer.ts'
import type { Failures } from './failures.ts'
import type { Line } from './line.ts'
import { bulk, offerBlocks } from './offer-blocks.ts'
import { MIN_REPEATS, type Repeats } from './repeats.ts'
import { distanceFromEnd, doublings, scoreBlocks } from './score.ts'

/** An output that is being read, and all that its ranking depends on. */
export interface Run {
  buffer: LineBuffer
  repeats: Repeats
  failures: Failures
  limits: Limits
  budgetChars: number
  failed: boolean
  /** The lines are data that the model picked. */
  isData: boolean
}

/** The priorities of lines outside blocks. At zero, a line is not worth its room. */
export const PRIORITIES = { ownPattern: 100, summary: 14, ending: 12, loneLine: 10.5, aboveExit: 9.5, aboveSummary: 8, outlier: 9, outlierIfFailed: 4.5, tail: 7, shortStretch: 5.5, keyword: 4, rest: 3 }
export const FADES = { further: 0.15, explained: 0.6, routine: 0.1, afterExit: 4, dull: 5, earlierSummary: 3, common: 0.4, places: 2.5 }
const ENDING_LINES = 3
const MAX_EXITS = 12
const MAX_LINES_ABOVE = 80
const MAX_LINES_BELOW_EXIT = 8
const SHORT_STDERR_LINES = 30
/** Where a failure is reported outright, only this many lines before the end are searched for what else stands out. */
const EXPLAINED_REACH_LINES = 200
const MAX_LONE_PLACES = 3
const SHORT_STRETCH_LINES = 8
const MAX_DATA_PLACES = 30
const MAX_VAGUE_HINTS = 8
const MAX_ODD_STEPS = 5
const MAX_SUMMARIES_SEARCHED = 3
const MIN_COUNTED_TESTS = 20
const MAX_CONTEXTS = 20
const CONTEXT_LINES = 4
/** About what the marker of the gap after a line takes. */
const GAP_CHARS = 25

/** Gives every line held its priority. `isFinal` tells whether the output has ended. */
export function rank(run: Run, isFinal: boolean): void {
  const { buffer, failures, failed } = run
  const { lines, keep, separator } = buffer
  if (!failed) markTestNames(lines)
  const reports: Line[] = []
  for (const line of lines) {
    line.priority = 0
    line.inBlock = undefined
    if (line.report) reports.push(line)
  }
  const blocks = findBlocks(lines)
  for (const block of blocks) if (isFinal || block.start < lines.length - LATEST_KEPT) failures.add(lines, block)
  const exits = failedExits(reports)
  // Where nothing failed, many lines with a word of failure are names or descriptions.
  const isVague = ({ pattern }: Block): boolean => pattern.role === 'hint' && !pattern.bias
  const isChatty = !failed && blocks.filter(isVague).length > MAX_VAGUE_HINTS
  const wanted = blocks.filter((block) => (block.pattern.role === 'warning' ? keep.hasDefault('warn') : !(isChatty && isVague(block))))
  const isExplained = failed && blocks.some(({ pattern }) => isStrong(pattern))
  const judged = judge(run, exits, isExplained)
  offerRest(run, judged)
  offerExits(buffer, exits)
  offerSummaries(lines, reports)
  const split = separator ? lines.indexOf(separator) : lines.length
  for (const stream of [lines.slice(0, split), lines.slice(split + 1)]) offerEnds(stream, exits, run)
  for (const line of run.buffer.lines) if (line.isSeen && !line.report) line.priority = 0
  offerBlocks(lines, scoreBlocks(buffer, wanted, exits, reports.filter(({ role }) => role === 'summary' || role === 'tally'), failed), failed)
  if (keep.hasOwn) offerOwnMatches(lines, run.budgetChars)
}

/** Some runners list passing tests with no mark. They are the indented lines of plain words, if the run counts about as many tests. */
function markTestNames(lines: readonly Line[]): void {
  const tests = Number(/\d+(?= (?:examples|tests|specs|pass))/.exec(lines.findLast(({ report }) => report?.role === 'tally')?.body ?? '')?.[0])
  if (!(tests >= MIN_COUNTED_TESTS)) return
  const names = lines.filter(({ role, report, body, reading }) => (!role || (role === 'hint' && !report!.bias)) && reading.indent > 0 && /^\p{L}(?!.*(?:[=|]|  ))/u.test(body))
  if (names.length < 0.7 * tests || names.length > 1.5 * tests) return
  for (const line of names) Object.assign(line, { isTestName: true, report: undefined })
}

/** What follows a runner's last word is clean-up, whose exits explain nothing. */
function failedExits(reports: readonly Line[]): Line[] {
  const all = reports.filter(({ report }) => report!.role === 'exit')
  const final = all.findLastIndex(({ report }) => report!.bias)
  const exits = final < 0 ? all : all.slice(0, final + 1)
  return exits.length > MAX_EXITS ? [...exits.slice(0, MAX_EXITS - 2), ...exits.slice(-2)] : exits
}

/** Sorts the lines that are neither in a block nor passes into groups, and returns all that have one. */
function judge({ buffer, repeats, failed }: Run, exits: readonly Line[], isExplained: boolean): Line[] {
  const { lines, separator } = buffer
  const steps = new Set(exits.map(({ step }) => step))
  const fresh: Line[] = []
  for (let at = lines.length - 1, left = isExplained ? EXPLAINED_REACH_LINES : Infinity; at >= 0 && left > 0; at--) {
    const line = lines[at]!
    if (failed && exits.length > 0 && !steps.has(line.step) && line.step.stderr === exits[0]!.step.stderr) continue
    left--
    if (!line.group && !line.inBlock && line !== separator && line.body && (!line.isRoutine || line.role === 'step')) fresh.push(line)
  }
  repeats.judge(fresh.toReversed(), !failed)
  return lines.filter(({ group, inBlock }) => group && !inBlock)
}

export const isRepeat = ({ group }: Line): boolean => group !== undefined && group.size >= MIN_REPEATS

/** Offers what is neither routine nor a repeat, and of each pattern's repeats the first, the last and those that stand out. */
function offerRest({ buffer, failed, isData }: Run, judged: readonly Line[]): void {
  const { lines, keep } = buffer
  const rare = judged.filter((line) => !isRepeat(line) || line.copies + 1 === line.group!.size)
  // A step is known only by its first word, and a failure may begin with that too.
  const hasOddSteps = rare.filter(({ isRoutine }) => isRoutine).length <= MAX_ODD_STEPS
  const all = stretchesOf(rare.filter((line) => hasOddSteps || !line.isRoutine))
  // Where data has rows of every shape, such as a list of descriptions, a rare shape says nothing.
  const stretches = isData && all.length > MAX_DATA_PLACES ? [] : all
  // A failure need not use any word of failure. The more places stand out, the less each of them says.
  const lone = PRIORITIES.loneLine - FADES.places * doublings(Math.max(0, stretches.length - MAX_LONE_PLACES))
  for (const stretch of stretches) {
    for (const [at, line] of stretch.entries()) {
      const depth = Math.min(at, stretch.length - 1 - at)
      const isKeyword = keep.hasDefault(line.body) && !line.report
      line.offer((isKeyword ? PRIORITIES.keyword : PRIORITIES.rest) - doublings(depth) / 4 - distanceFromEnd(buffer, line) / 10, isKeyword ? 'default keep pattern' : 'no repeat')
      line.offer(Math.max(failed ? lone : 0, stretch.length <= SHORT_STRETCH_LINES && !failed ? PRIORITIES.shortStretch : 0) - 0.6 * at, 'rare line')
    }
  }
  for (const members of Map.groupBy(judged.filter(isRepeat), ({ group }) => group!).values()) {
    if (!members[0]!.group!.isRoutine) for (const line of [members[0]!, members.at(-1)!]) line.offer(PRIORITIES.rest - 1, 'first or last of its pattern')
  }
  const outliers = judged.filter(({ oddness }) => oddness > 0)
  for (const line of outliers) line.offer(line.oddness * (failed ? Math.max(PRIORITIES.outlierIfFailed, lone - FADES.places * doublings(outliers.length - 1)) : PRIORITIES.outlier), 'stands out among its like')
  const standing = [...stretches.slice(0, MAX_CONTEXTS).map(([first]) => first!), ...outliers.toSorted((a, b) => b.oddness - a.oddness).slice(0, MAX_CONTEXTS)]
  for (const line of standing) offerContext(lines, line)
}

/** Runs of neighbouring lines, with at most one blank or other line between any two. */
function stretchesOf(lines: readonly Line[]): Line[][] {
  const stretches: Line[][] = []
  for (const [at, line] of lines.entries()) {
    if (at === 0 || line.ordinal - lines[at - 1]!.ordinal > 2) stretches.push([])
    stretches.at(-1)!.push(line)
  }
  return stretches
}

/** Where records of several lines repeat, the lines around one that stands out say whose it is. */
function offerContext(lines: readonly Line[], line: Line): void {
  const start = lines.indexOf(line)
  for (const direction of [-1, 1] as const) {
    const groups = new Set([line.group])
    const context: Line[] = []
    for (let at = start + direction; context.length < CONTEXT_LINES && lines[at]?.body && !lines[at]!.isRoutine; at += direction) {
      const other = lines[at]!
      // A pattern that comes twice is a run of rows, not a record.
      if (groups.has(other.group) && other.group !== line.group) context.length = 0
      if (groups.has(other.group) || other.group?.isRoutine || Math.abs(other.ordinal - line.ordinal) > CONTEXT_LINES) break
      groups.add(other.group)
      context.push(other)
    }
    for (const [further, other] of context.entries()) other.offer(line.priority * (0.9 - 0.1 * further), 'beside a line that stands out')
  }
}

/** How much less a line is worth for being one of many, or for saying nothing of a failure. */
function dullness(line: Line): number {
  const { role, report, group, isRoutine } = line
  if (isRoutine || role === 'library' || line.inBlock === 'warning' || (role === 'hint' && report!.bias! < 0)) return FADES.dull
  return FADES.common * doublings(Math.min((group?.size ?? 1) - 1, 255))
}

function offerExits(buffer: LineBuffer, exits: readonly Line[]): void {
  const { lines } = buffer
  for (const [place, exit] of exits.entries()) {
    const loss = distanceFromEnd(buffer, exit) / 2 + 0.7 * doublings(place)
    exit.offer(exit === exits.at(-1) ? PRIORITIES.summary : PRIORITIES.ending - 2 * loss, exit.report!.name)
    offerAbove(lines, exit, PRIORITIES.aboveExit - loss, 'above a failed exit')
    for (const line of neighbours(lines, lines.lastIndexOf(exit), 1, MAX_LINES_BELOW_EXIT)) {
      if (!isTied(exit, line)) break
      line.offer(PRIORITIES.aboveExit - loss, 'below a failed exit')
    }
  }
}

/** Offers the lines above one that says that something failed, where a cause that no pattern knows would be. */
function offerAbove(lines: readonly Line[], below: Line, priority: number, why: string): void {
  let fade = FADES.further
  for (const line of neighbours(lines, lines.lastIndexOf(below), -1, MAX_LINES_ABOVE)) {
    if (priority <= 0 || line.role === 'exit') return
    priority -= line.isRoutine ? FADES.routine : bulk(line) * fade
    if (!line.isRoutine && !line.isRuntime) line.offer(priority - dullness(line), why)
    if (line.role === 'command') return
    if (line.report?.role === 'error' && isDefinite(line.report)) fade = FADES.explained
  }
}

/** Offers the summaries, the last one first, and the counts beside that one. */
function offerSummaries(lines: readonly Line[], reports: readonly Line[]): void {
  const summaries = reports.filter(({ role }) => role === 'summary').slice(-30)
  for (const [later, summary] of summaries.toReversed().entries()) {
    const priority = PRIORITIES.summary - FADES.earlierSummary * doublings(later)
    summary.offer(priority, 'summary')
    if (later < MAX_SUMMARIES_SEARCHED) offerAbove(lines, summary, PRIORITIES.aboveSummary - doublings(later), 'above a summary')
  }
  const last = summaries.at(-1) ?? reports.findLast(({ role }) => role === 'tally')
  const beside = reports.filter((line) => line.role === 'tally' && last && Math.abs(line.number - last.number) <= ENDING_LINES)
  for (const line of beside) line.offer(summaries.length > 0 ? PRIORITIES.ending : PRIORITIES.tail, 'summary')
}

/** Offers a stream's last lines. After a failure the whole tail is searched for what stands out, and a short stderr too. */
function offerEnds(stream: readonly Line[], exits: readonly Line[], { limits, failed }: Run): void {
  const tail = stream.slice(Math.max(0, stream.length - limits.keepTail)).toReversed()
  const cleanUp = exits.findLast(({ report }) => report!.bias)?.number ?? Infinity
  for (const [back, line] of tail.slice(0, failed ? Infinity : 1).entries()) {
    if (!line.body || line.role === 'noise' || (back > 0 && (line.isRoutine || line.isRuntime || line.group?.isRoutine))) continue
    const loss = back === 0 ? 0 : FADES.further * back + dullness(line) + (line.number > cleanUp ? FADES.afterExit : 0)
    line.offer((back < ENDING_LINES ? PRIORITIES.ending : PRIORITIES.tail) - loss, 'tail')
  }
  if (!failed || !stream[0]?.step.stderr || stream.length > SHORT_STDERR_LINES) return
  for (const [at, line] of stream.entries()) line.offer(PRIORITIES.ending - FADES.further * at - dullness(line), 'short stderr of a failed run')
}

/** Matches that cannot all fit must not hide the failure as well: past two thirds of the budget, they wait for it. */
function offerOwnMatches(lines: readonly Line[], budgetChars: number): void {
  const matches = lines.filter(({ matchesOwnPattern }) => matchesOwnPattern)
  const overflows = matches.reduce((chars, line) => chars + line.text().length, 0) > budgetChars
  let chars = 0
  for (const line of matches) {
    line.offer(overflows && chars > (budgetChars * 2) / 3 ? PRIORITIES.keyword + 1 : PRIORITIES.ownPattern, 'keep pattern')
    chars += line.text().length + GAP_CHARS
  }
}
