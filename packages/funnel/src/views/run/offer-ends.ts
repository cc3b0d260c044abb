// Offers the lines at the ends of a run and of its steps: exits, summaries, the closing block and a short first part.
import { goesByPosition } from '../plan.ts'
import type { LineBuffer } from '../records/buffer.ts'
import { neighbours } from '../records/heads.ts'
import type { Line } from '../records/line.ts'
import { distanceFromEnd, doublings } from '../records/rare.ts'
import { shapeOf } from '../words.ts'
import { isDefinite, isTied } from './blocks.ts'
import { bulk } from './offer-blocks.ts'
import type { RunState } from './rank.ts'

const END_PRIORITIES = { lastWord: 30, summary: 14, closingBlock: 13, shortPart: 13, ending: 12, nearExit: 10.5, aboveSummary: 8, tail: 7 }
/**
 * A line loses `further` for each line between it and the exit, `explained` once an error lies between, and `routine` for each routine line there.
 * It loses `cleanUp` after the last exit, `dull` as a library frame or a warning, `common` as one of many, and `earlierSummary` for later summaries.
 */
const LOSSES = { further: 0.15, explained: 0.6, routine: 0.1, cleanUp: 4, dull: 5, common: 0.4, earlierSummary: 3 }
export const SHORT_PART = 'a short part'
const BORDER = /^[-=_*#─━+]{8,}$/
const ENDING_LINES = 3
const MAX_EXITS = 12
const MAX_SUMMARIES = 30
const MAX_SUMMARIES_SEARCHED = 3
const MAX_LINES_ABOVE = 80
const MAX_LINES_BELOW = 8
const SHORT_STDERR_LINES = 30
/** The shares of the room for the lines that close a run, for a last paragraph that shows whole, and for a short part. */
const SHARES = { closing: 0.2, lastParagraph: 0.6, shortPart: 0.3 }
const MAX_CLOSING_REPEATS = 30

/** One of many labels says nothing if all under it is routine. */
export const isEmptyLabel = (lines: readonly Line[], line: Line): boolean => line.role === 'heading' && line.isRepeat && lines[line.index + 1]?.isRoutine === true

export const charsOf = (lines: readonly Line[]): number => lines.reduce((chars, { reading }) => chars + reading.text.length + 1, 0)

/** What follows a runner's last word is clean-up, whose exits explain nothing. */
export function failedExits(reports: readonly Line[]): Line[] {
  const all = reports.filter(({ role }) => role === 'exit')
  const final = all.findLastIndex(({ report }) => report!.bias)
  const exits = final < 0 ? all : all.slice(0, final + 1)
  return exits.length > MAX_EXITS ? [...exits.slice(0, MAX_EXITS - 2), ...exits.slice(-2)] : exits
}

export function offerEnds(run: RunState, reports: readonly Line[], exits: readonly Line[]): void {
  const { buffer, plan, budgetChars } = run
  offerExits(buffer, exits)
  offerSummaries(buffer.lines, reports)
  for (const stream of buffer.streams()) {
    offerEnding(stream, exits, run)
    // What follows a failed exit is clean-up, and what stands above one has been offered.
    if (run.limits.keepTail > 0 && !goesByPosition(plan) && (!plan.failed || exits.length === 0)) offerClosingBlock(stream, run)
  }
  if (plan.hasParts) offerShortParts(buffer.streams()[0]!, new Set(plan.labels), budgetChars)
}

/** Whether a line is a repeated record of a log or a row of a table, and so is no closing result. */
function isOneOfMany(stream: readonly Line[], { pattern, isLogged, isRepeat, index }: Line): boolean {
  const near = stream.slice(Math.max(0, index - stream[0]!.index - 2), index - stream[0]!.index + 3)
  return isLogged ? isRepeat : (pattern?.all.count ?? 0) > MAX_CLOSING_REPEATS && near.filter((other) => other.pattern === pattern).length > 1
}

/** Totals, verdicts and tables of results come last. */
function offerClosingBlock(stream: readonly Line[], { plan: { failed }, budgetChars }: RunState): void {
  const last = stream.slice(-MAX_LINES_ABOVE * 2)
  const end = last.findLastIndex(({ body }) => body !== '') + 1
  const start = last.slice(0, end).findLastIndex((line) => line.body === '' || line.alwaysFolds || line.inBlock) + 1
  const paragraph = last.slice(start, end)
  if (!failed && start > 0 && charsOf(paragraph) <= SHARES.lastParagraph * budgetChars) for (const line of paragraph) line.offer(END_PRIORITIES.closingBlock, 'closing block')
  let room = SHARES.closing * budgetChars
  let skipped = 0
  for (const line of last.toReversed().filter(({ body }) => /[\p{L}\d]/u.test(body))) {
    const isBulk = line.alwaysFolds || line.inBlock || isOneOfMany(stream, line) || isEmptyLabel(stream, line)
    if (isBulk ? ++skipped > MAX_LINES_BELOW : (room -= charsOf([line])) < 0) break
    if (!isBulk) line.offer(END_PRIORITIES.closingBlock - (failed ? 3 : 1) + room / budgetChars, 'closing block', true)
  }
}

/** In `git log | head -3; ls; pytest`, the first two outputs end where the run begins. A label that the command prints begins a part too. */
function offerShortParts(stream: readonly Line[], labels: ReadonlySet<string>, budgetChars: number): void {
  const starts = stream.filter(({ index, body }) => index === 0 || labels.has(body))
  for (const { index } of starts) {
    const lines = stream.slice(index, index + MAX_LINES_ABOVE)
    const end = lines.findIndex((line, at) => at > 0 && (labels.has(line.body) || line.isRoutine || line.inBlock || line.role === 'tally'))
    const part = lines.slice(0, end < 0 ? undefined : end)
    const isShort = (end >= 0 || lines.length < MAX_LINES_ABOVE) && charsOf(part) <= (SHARES.shortPart * budgetChars) / Math.sqrt(starts.length)
    for (const [at, line] of part.entries()) if (!line.alwaysFolds) line.offer(END_PRIORITIES.shortPart - (isShort ? 0 : at), SHORT_PART)
  }
}

/** How much less a line is worth for being one of many, or for saying nothing of a failure. */
function dullness({ role, report, pattern, inBlock }: Line): number {
  const isDull = role === 'library' || inBlock === 'warning' || (role === 'hint' && report!.bias! < 0)
  return isDull ? LOSSES.dull : LOSSES.common * Math.log2(Math.min((inBlock ? undefined : pattern)?.all.count ?? 1, 256))
}

function offerExits(buffer: LineBuffer, exits: readonly Line[]): void {
  const wordings = exits.map(({ body }) => shapeOf(body))
  for (const [earlier, exit] of exits.entries()) {
    const loss = distanceFromEnd(buffer, exit) / 2 + 0.7 * doublings(earlier)
    exit.offer(exit === exits.at(-1) ? END_PRIORITIES.lastWord : END_PRIORITIES.ending - 2 * loss, exit.report!.name)
    // An exit may name its cause, as in "No tests found, exiting with code 1", so a new wording comes before repeats of a failure.
    if (wordings.indexOf(wordings[earlier]!) === earlier) exit.offer(END_PRIORITIES.summary, exit.report!.name)
    offerAbove(buffer.lines, exit, END_PRIORITIES.nearExit - loss, 'above a failed exit')
    for (const line of neighbours(buffer.lines, exit, 1, MAX_LINES_BELOW)) {
      if (!isTied(exit, line)) break
      line.offer(END_PRIORITIES.nearExit - loss, 'below a failed exit')
    }
  }
}

/** Offers the lines above one that says that something failed, where a cause that no rule knows would be. */
function offerAbove(lines: readonly Line[], below: Line, priority: number, why: string): void {
  let loss = LOSSES.further
  for (const line of neighbours(lines, below, -1, MAX_LINES_ABOVE)) {
    if (priority <= 0 || line.role === 'exit') return
    priority -= line.isRoutine ? LOSSES.routine : bulk(line) * loss
    if (!line.isRoutine && line.role !== 'runtime' && !BORDER.test(line.body) && !isEmptyLabel(lines, line)) line.offer(priority - dullness(line), why)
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
function offerEnding(stream: readonly Line[], exits: readonly Line[], { limits, plan: { failed } }: RunState): void {
  const tail = stream.slice(Math.max(0, stream.length - limits.keepTail)).toReversed()
  if (tail[0]?.body && tail[0].role !== 'noise') tail[0].offer(END_PRIORITIES.ending, 'tail')
  if (!failed) return
  const cleanUp = exits.findLast(({ report }) => report!.bias)?.number ?? Infinity
  for (const [back, line] of tail.entries()) {
    const loss = LOSSES.further * back + dullness(line) + (line.number > cleanUp ? LOSSES.cleanUp : 0)
    if (line.body && !line.alwaysFolds && !BORDER.test(line.body)) line.offer((back < ENDING_LINES ? END_PRIORITIES.ending : END_PRIORITIES.tail) - loss, 'tail')
  }
  if (!stream[0]?.part.stderr || stream.length > SHORT_STDERR_LINES) return
  for (const [at, line] of stream.entries()) {
    if (!line.alwaysFolds) line.offer(END_PRIORITIES.ending - LOSSES.further * at - dullness(line), 'short stderr of a failed run')
  }
}
