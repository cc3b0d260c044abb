import type { Limits } from '../types.ts'
import { findBlocks, isDefinite, neighbours } from './blocks.ts'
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
}

/** The priorities of lines outside blocks. At zero, a line is not worth its room. */
export const PRIORITIES = { ownPattern: 100, summary: 14, ending: 12, loneLine: 11.5, aboveExit: 9.5, outlier: 9, outlierIfFailed: 4.5, tail: 7, keyword: 4, rest: 3, head: 2.5 }
export const FADES = { further: 0.15, dull: 5, earlierSummary: 3, common: 0.4, places: 2.5 }
const ENDING_LINES = 3
const MAX_EXITS = 12
const MAX_LINES_ABOVE_EXIT = 60
const SHORT_STDERR_LINES = 30
/** Where a failure is reported outright, only this many lines before the end are searched for what else stands out. */
const EXPLAINED_REACH_LINES = 400
const MAX_LONE_PLACES = 3
const MAX_ODD_STEPS = 5
const CONTEXT_LINES = 4
/** About what the marker of the gap after a line takes. */
const GAP_CHARS = 25

/** Gives every line held its priority. `isFinal` tells whether the output has ended. */
export function rank(run: Run, isFinal: boolean): void {
  const { buffer, failures, failed } = run
  const { lines, keep, separator } = buffer
  const reports: Line[] = []
  for (const line of lines) {
    line.priority = 0
    line.inBlock = false
    if (line.report) reports.push(line)
  }
  const blocks = findBlocks(lines)
  for (const block of blocks) if (isFinal || block.start < lines.length - LATEST_KEPT) failures.add(lines, block)
  const exits = failedExits(reports)
  const wanted = blocks.filter(({ pattern }) => pattern.role !== 'warning' || keep.hasDefault('warn'))
  const isExplained = failed && blocks.some(({ pattern, detailed }) => isDefinite(pattern) && (detailed || pattern.role === 'error'))
  const judged = judge(run, exits, isExplained)
  offerRest(run, judged)
  offerExits(buffer, exits)
  offerSummaries(lines, reports)
  const split = separator ? lines.indexOf(separator) : lines.length
  for (const stream of [lines.slice(0, split), lines.slice(split + 1)]) offerEnds(stream, run)
  for (const line of run.buffer.lines) if (line.isSeen && !line.report) line.priority = 0
  offerBlocks(lines, scoreBlocks(buffer, wanted, exits, failed), failed)
  if (keep.hasOwn) offerOwnMatches(lines, run.budgetChars)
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
  const failedSteps = new Set(exits.map(({ step }) => step))
  const scope = failed && exits.length > 0 ? lines.filter(({ step }) => failedSteps.has(step) || step.stderr !== exits[0]!.step.stderr) : lines
  const fresh = (isExplained ? scope.slice(-EXPLAINED_REACH_LINES) : scope).filter((line) => !line.group && !line.inBlock && line !== separator)
  repeats.judge(fresh.filter((line) => line.body && (!line.isRoutine || line.role === 'step')), !failed)
  return lines.filter(({ group, inBlock }) => group && !inBlock)
}

export const isRepeat = ({ group }: Line): boolean => group !== undefined && group.size >= MIN_REPEATS

/** Offers what is neither routine nor a repeat, and of each pattern's repeats the first, the last and those that stand out. */
function offerRest({ buffer, failed }: Run, judged: readonly Line[]): void {
  const { lines, keep } = buffer
  const rare = judged.filter((line) => !isRepeat(line) || line.copies + 1 === line.group!.size)
  // A step is known only by its first word, and a failure may begin with that too.
  const hasOddSteps = rare.filter(({ isRoutine }) => isRoutine).length <= MAX_ODD_STEPS
  const stretches = stretchesOf(rare.filter((line) => hasOddSteps || !line.isRoutine))
  // A failure need not use any word of failure. The more places stand out, the less each of them says.
  const lone = PRIORITIES.loneLine - FADES.places * doublings(Math.max(0, stretches.length - MAX_LONE_PLACES))
  for (const stretch of stretches) {
    for (const [at, line] of stretch.entries()) {
      const depth = Math.min(at, stretch.length - 1 - at)
      const isKeyword = keep.hasDefault(line.body) && !line.report
      line.offer((isKeyword ? PRIORITIES.keyword : PRIORITIES.rest) - doublings(depth) / 4 - distanceFromEnd(buffer, line) / 10, isKeyword ? 'default keep pattern' : 'no repeat')
      if (failed) line.offer(lone - 0.6 * at, 'rare line')
    }
  }
  for (const members of Map.groupBy(judged.filter(isRepeat), ({ group }) => group!).values()) {
    if (!members[0]!.group!.isRoutine) for (const line of [members[0]!, members.at(-1)!]) line.offer(PRIORITIES.rest - 1, 'first or last of its pattern')
  }
  const outliers = judged.filter(({ oddness }) => oddness > 0)
  for (const line of outliers) line.offer(line.oddness * (failed ? Math.max(PRIORITIES.outlierIfFailed, lone - FADES.places * doublings(outliers.length - 1)) : PRIORITIES.outlier), 'stands out among its like')
  const standing = [...outliers.filter(({ oddness }) => oddness > 0.5), ...stretches.map(([first]) => first!)]
  for (const line of standing.slice(0, 50)) offerContext(lines, line)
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
  if (isRoutine || role === 'library' || role === 'warning' || (role === 'hint' && report!.bias! < 0)) return FADES.dull
  return FADES.common * doublings(Math.min((group?.size ?? 1) - 1, 255))
}

/** Offers each failed exit and the lines above it, where a cause that no pattern knows would be. */
function offerExits(buffer: LineBuffer, exits: readonly Line[]): void {
  const { lines } = buffer
  for (const [place, exit] of exits.entries()) {
    const loss = distanceFromEnd(buffer, exit) / 2 + 0.7 * doublings(place)
    exit.offer(exit === exits.at(-1) ? PRIORITIES.summary : PRIORITIES.ending - 2 * loss, exit.report!.name)
    let priority = PRIORITIES.aboveExit - loss
    let isExplained = false
    for (const line of neighbours(lines, lines.lastIndexOf(exit), -1, MAX_LINES_ABOVE_EXIT)) {
      if (priority <= 0 || line.role === 'exit') break
      if (line.isRoutine) continue
      priority -= (isExplained ? 4 : 1) * bulk(line) * FADES.further
      line.offer(priority - dullness(line), 'above a failed exit')
      if (line.role === 'command') break
      isExplained ||= line.role === 'error' && isDefinite(line.report!)
    }
  }
}

/** Offers the summaries, the last one first, and the counts beside that one. */
function offerSummaries(lines: readonly Line[], reports: readonly Line[]): void {
  const summaries = reports.filter(({ role }) => role === 'summary').slice(-30)
  for (const [later, summary] of summaries.toReversed().entries()) {
    const priority = PRIORITIES.summary - FADES.earlierSummary * doublings(later)
    summary.offer(priority, 'summary')
    for (const above of neighbours(lines, lines.lastIndexOf(summary), -1, 1)) if (!above.isRoutine) above.offer(priority - 4, 'above a summary')
  }
  const last = summaries.at(-1) ?? reports.findLast(({ role }) => role === 'tally')
  const beside = reports.filter((line) => line.role === 'tally' && last && Math.abs(line.number - last.number) <= ENDING_LINES)
  for (const line of beside) line.offer(summaries.length > 0 ? PRIORITIES.ending : PRIORITIES.tail, 'summary')
}

/** Offers a stream's last lines. After a failure the whole tail is searched for what stands out, and a short stderr too. */
function offerEnds(stream: readonly Line[], { limits, failed }: Run): void {
  const tail = stream.slice(Math.max(0, stream.length - limits.keepTail)).toReversed()
  for (const [back, line] of tail.slice(0, failed ? Infinity : 1).entries()) {
    if (!line.body || line.role === 'noise') continue
    line.offer((back < ENDING_LINES ? PRIORITIES.ending : PRIORITIES.tail) - FADES.further * back - (back > 0 ? dullness(line) : 0), 'tail')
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
