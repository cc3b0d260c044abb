// Offers what the output's own patterns single out: each pattern once, the rarest first, and the lines that differ from their like.
import { groupBy } from '@dsh-context/shared'
import { namedIn } from '../mentions.ts'
import { MIN_ALIKE, MIN_SURPRISE, surprisesOf } from '../outliers.ts'
import type { LineGroup, Pattern } from '../patterns.ts'
import { firstIndex } from '../../text/search.ts'
import { VALUE, wordingOf } from '../words.ts'
import type { LineBuffer } from './buffer.ts'
import { recordOf } from './heads.ts'
import type { Line } from './line.ts'

/** Many lines that are alike, which one row of funnel's own can sum up. */
export interface Bulk {
  pattern: Pattern
  group: LineGroup
  first: Line
  priority: number
}

/** A failure need not use any word of failure, so a lone line in a failed run ranks high. At zero, a line is not worth its room. */
const PRIORITIES = { lone: 11.5, named: 10, bestOutlier: 10, rare: 7, firstOfMany: 6, outlierAmongMany: 4.5, rareAfterFailure: 3.5, lastOfMany: 2 }
/** What a rare line gains for words that no line above it in rank has, for standing in a short stretch, and for a word of `keepPatterns`. */
const GAINS = { newWords: 2, shortStretch: 0.7, keyword: 1 }
/** What it loses for each line further into its stretch, and for a pattern that has shown. */
const LOSSES = { further: 0.6, again: 1.2 }
/** These count for each doubling: of the stretches past the first few, of the lines that open with its word, and of the outliers above it. */
const CROWD_LOSSES = { stretches: 3.5, opening: 0.6, words: 0.4, numbers: 1.5 }
/** The share of its priority that a line passes on to the later lines with its rare value. */
const LATER_SHARE = 0.55
const FREE_STRETCHES = 3
const SHORT_STRETCH_LINES = 8
/** Where data has rows of every shape, such as a list of descriptions, a rare shape says nothing. */
const MAX_DATA_STRETCHES = 30
/** A routine line must be this unlike the other routine lines to show, and only so many of them do. */
const ROUTINE_SURPRISE = 4
const MAX_ODD_ROUTINE = 5
const MAX_ODD_NUMBERS = 16
/** No view gets further than this into a stretch of lines that all differ. */
const MAX_DEPTH = 200
const MAX_RECORDS = 30
const FEW_LEADERS = 12
const STANDS_OUT = 'stands out in its pattern'

export const doublings = (count: number): number => Math.log2(1 + count)

/** How far a line is from the end of its stream, in doublings of a hundred lines. */
export const distanceFromEnd = (buffer: LineBuffer, line: Line): number => doublings(Math.min(buffer.linesAfter(line), 3000) / 100)

/** Offers the lines that have been learnt. A failure `isExplained` if some line reports an error. Returns the groups that are worth summing up. */
export function offerStandouts(buffer: LineBuffer, failed: boolean, isData: boolean, isExplained = failed): Bulk[] {
  const lines = buffer.lines.filter(({ pattern }) => pattern)
  const byPattern = groupBy(lines, ({ pattern }) => pattern!)
  const patterns = [...byPattern.keys()]
  const [plain, routine] = [false, true].map((isRoutine) => surprisesOf(patterns.filter((each) => each.isRoutine === isRoutine).map(({ all }) => all.count)))
  const surpriseOf = ({ isRoutine, all }: Pattern): number => (isRoutine ? routine : plain)!.get(all.count)!
  const oddSteps = patterns.filter((each) => each.isRoutine && surpriseOf(each) >= ROUTINE_SURPRISE && byPattern.get(each)![0]!.role === 'step')
  const isOdd = new Set(oddSteps.length <= MAX_ODD_ROUTINE ? oddSteps : [])
  const standouts = patterns.flatMap((pattern) => pattern.standouts().map((standout) => ({ ...standout, pattern })))
  // A message of its own can be so short that it falls into another's pattern.
  const strays = new Set(standouts.flatMap(({ isWord, group, pattern }) => (isWord && group && group.count < MIN_ALIKE && !pattern.isRoutine ? group.members : [])))
  const isRare = ({ pattern, copies, ordinal }: Line): boolean => (pattern!.isRoutine ? isOdd.has(pattern!) : !pattern!.isRepeated || pattern!.all.count === copies + 1 || strays.has(ordinal))
  // A failed test or a diagnostic is ranked with its report. An error that a program only logs is a record like any other.
  const standsAlone = ({ inBlock, report, role, head }: Line): boolean => !inBlock || (inBlock !== 'test' && (report ? !report.diagnostic : !failed && !role && !head))
  const rare = lines.filter((line) => standsAlone(line) && isRare(line))
  const { lone, leaders } = offerRare(buffer, rare, failed, isData)

  const bulks: Bulk[] = []
  const held = (ordinal: number): Line[] => [buffer.lines[buffer.indexOf('ordinal', ordinal)]!].filter((line) => line?.ordinal === ordinal)
  const odd = standouts.filter(({ surprise }) => surprise >= MIN_SURPRISE)
  const best = isExplained ? Math.max(PRIORITIES.outlierAmongMany, lone - CROWD_LOSSES.stretches * Math.log2(odd.length || 1)) : PRIORITIES.bestOutlier
  const above = { words: 0, numbers: 0 }
  for (const { member, surprise, group, pattern, isWord } of standouts.toSorted((a, b) => b.surprise - a.surprise)) {
    const [first] = held(member)
    if (!first || (pattern.isRoutine && (surprise < ROUTINE_SURPRISE || (first.role === 'pass' && !isNearlyConstant(pattern))))) continue
    const sort = isWord ? 'words' : 'numbers'
    if ((first.why === STANDS_OUT && !group) || (!isWord && above.numbers >= MAX_ODD_NUMBERS)) continue
    const priority = (best - CROWD_LOSSES[sort] * doublings(above[sort]++)) * (0.2 + surprise / (surprise + 3))
    first.offer(priority, STANDS_OUT, true)
    if (surprise >= MIN_SURPRISE) leaders.push(first)
    if (!group) continue
    const isListed = group.count === group.members.length
    for (const [at, line] of (isListed ? group.members : [group.last]).flatMap(held).entries()) line.offer(priority * (isListed ? LATER_SHARE / (1 + at / 50) : 0.8), STANDS_OUT, true)
    if (!isListed) bulks.push({ pattern, group, first, priority })
  }
  for (const [pattern, members] of byPattern) {
    const [first, last] = [members[0]!, members.at(-1)!]
    if (!pattern.isRepeated || first.alwaysFolds || !standsAlone(first)) continue
    const priority = failed ? PRIORITIES.lastOfMany : PRIORITIES.firstOfMany + surpriseOf(pattern) / 4
    first.offer(priority, 'first of its pattern', true)
    // Where a program reports the same figure round after round, the last is its result.
    const isResult = !failed && !last.isLogged && pattern.fields.some(({ numbers }) => numbers) && last.ordinal - first.ordinal > 2 * members.length
    last.offer(isResult ? priority + 0.1 : PRIORITIES.lastOfMany, 'last of its pattern', true)
    bulks.push({ pattern, group: pattern.all, first, priority: priority - LOSSES.again })
  }
  offerRecords(buffer.lines, [...leaders, ...offerNamed(buffer, failed)])
  return bulks
}

/** The names of passing tests vary freely. Lines such as `ok: host7 reachable` do not, so one that differs is news. */
function isNearlyConstant({ fields }: Pattern): boolean {
  return fields.every(({ isWord, forms }) => !isWord || (forms.groups?.size ?? Infinity) <= 3)
}

/** Offers the lines whose pattern has few others. `lone` is what a stretch of them is worth after a failure, and `leaders` open the stretches. */
function offerRare(buffer: LineBuffer, rare: readonly Line[], failed: boolean, isData: boolean): { lone: number; leaders: Line[] } {
  const found = stretchesOf(rare)
  const stretches = isData && Math.max(found.length, rare.length / SHORT_STRETCH_LINES) > MAX_DATA_STRETCHES ? [] : found
  const lone = PRIORITIES.lone - CROWD_LOSSES.stretches * doublings(Math.max(0, Math.max(stretches.length, rare.length / SHORT_STRETCH_LINES) - FREE_STRETCHES))
  const ranked = stretches.flatMap((stretch) => stretch.flatMap((line, at) => {
    if (failed) line.offer(lone - LOSSES.further * at, 'rare line', true)
    const [depth, hasKeyword] = [Math.min(at, stretch.length - 1 - at), buffer.keep.hasDefault(line.body)]
    if (depth > MAX_DEPTH && !hasKeyword) return []
    // Of a long stretch, both ends come before its middle.
    const loss = doublings(depth) / 5 + distanceFromEnd(buffer, line) / 5
    const gain = (stretch.length <= SHORT_STRETCH_LINES ? GAINS.shortStretch : 0) + (hasKeyword ? GAINS.keyword : 0)
    return { line, priority: (failed ? PRIORITIES.rareAfterFailure : PRIORITIES.rare) + gain - loss }
  }))
  const told = new Map<Pattern | number, number>()
  const openings = new Map<number | undefined, number>()
  const timesBefore = <Key>(counts: Map<Key, number>, key: Key): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key)! - 1
  const preamble = commonOpening(ranked.map(({ line }) => line.pattern!.wording))
  for (const { line, priority } of ranked.toSorted((a, b) => b.priority - a.priority)) {
    const words = (line.ordinal === line.pattern!.all.members[0] ? line.pattern!.wording : wordingOf(line.body)).slice(preamble).filter((word) => word !== VALUE)
    const newWords = words.filter((word) => timesBefore(told, word) === 0).length
    const loss = (timesBefore(told, line.pattern!) > 0 && newWords === 0 ? LOSSES.again : 0) + CROWD_LOSSES.opening * doublings(timesBefore(openings, words[0]))
    line.offer(Math.max(0.1, priority - loss - GAINS.newWords / (1 + newWords)), 'rare line', true)
  }
  return { lone, leaders: stretches.map(([first]) => first!) }
}

/** How many words most of these lines open with alike, as the records of one log do. */
function commonOpening(wordings: readonly number[][]): number {
  const middle = wordings[wordings.length >> 1] ?? []
  return Math.max(0, middle.findIndex((word, at) => wordings.filter((other) => other[at] === word).length <= 0.7 * wordings.length))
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

/** A line that is shown for its own sake brings the rest of its record, above all the first line, which says whose it is. */
function offerRecords(lines: readonly Line[], leaders: readonly Line[]): void {
  const best = [...new Set(leaders)].map((line) => ({ line, priority: line.priority })).toSorted((a, b) => b.priority - a.priority)
  for (const { line, priority } of best.slice(0, MAX_RECORDS)) {
    const { first, others } = recordOf(lines, line)
    const above = lines[line.index - 1]
    // Where few lines stand out, the line above one often says what it is about.
    if (others.length === 0 && best.length <= FEW_LEADERS && above?.isRepeat && !above.alwaysFolds && !line.isLogged && above.pattern !== lines[line.index - 2]?.pattern) others.push(above)
    first?.offer(priority * 0.95, 'opens the record of a line that stands out', true)
    for (const other of others) other.offer(priority * Math.max(0.5, 0.92 - 0.04 * Math.abs(other.index - line.index)), 'in the record of a line that stands out', true)
  }
}

/** Offers and returns the few lines that hold something which the conversation names. */
function offerNamed({ lines, output }: LineBuffer, failed: boolean): Line[] {
  if (!output.clues?.length) return []
  let length = 0
  const ends = lines.map(({ reading }) => (length += reading.text.length + 1))
  return namedIn(lines.map(({ reading }) => reading.text).join('\n'), output.clues).flatMap(({ at, weight, isName }) => {
    const line = lines[firstIndex(ends.length, (index) => ends[index]! > at)]!
    if (line.alwaysFolds && (!isName || failed)) return []
    line.offer(PRIORITIES.named * weight * (failed ? 0.7 : 1), 'the conversation names it', true)
    return line
  })
}
