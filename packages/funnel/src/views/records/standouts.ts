// Offers what the output's own patterns single out: each pattern once, the rarest first, and the lines that differ from their like.
import { groupBy } from '@dsh-context/shared'
import { TROUBLE_WORD } from '../../lines/report-rules.ts'
import { firstIndex } from '../../text/search.ts'
import { namedIn } from '../mentions.ts'
import { MIN_ALIKE, MIN_SURPRISE, surprisesOf } from '../outliers.ts'
import type { LineGroup, LineStandout, Pattern } from '../patterns.ts'
import { wordAt } from '../words.ts'
import type { LineBuffer } from './buffer.ts'
import { recordOf } from './heads.ts'
import type { Line } from './line.ts'
import { doublings, offerRare, tellingOf } from './rare.ts'

/** Many lines that are alike, which one row of funnel's own can sum up. */
export interface Bulk {
  pattern: Pattern
  group: LineGroup
  first: Line
  priority: number
}

/** At zero, a line is not worth its room. */
const PRIORITIES = { named: 10, bestOutlier: 10, firstOfMany: 6, outlierAmongMany: 4.5, lastOfMany: 2 }
/** What an outlier loses for each doubling of those above it, and what a pattern's first line loses for each doubling of the patterns, and what a sum loses against the first line that it sums up. */
const LOSSES = { words: 0.4, numbers: 1.5, afterFailure: 3.5, patterns: 1, sum: 1.2 }
/** The share of its priority that a line passes on to the later lines with its rare value. */
const LATER_SHARE = 0.55
/** A routine line must be this unlike the other routine lines to show, and only so many of them do. */
const ROUTINE_SURPRISE = 4
/** What a value gains when it is a word of trouble, such as `critical` among `low` and `high`. */
const GRAVE_SURPRISE = 2.5
const MAX_ODD_ROUTINE = 5
const MAX_ODD_NUMBERS = 16
const MAX_RECORDS = 30
const MIN_TELLING_WORDS = 4
const FEW_PATTERNS = 16
const FEW_LEADERS = 12
const STANDS_OUT = 'stands out in its pattern'

/** Offers the lines that have been learnt. Returns the groups that are worth summing up. */
export function offerStandouts(buffer: LineBuffer, failed: boolean, isData: boolean): Bulk[] {
  const lines = buffer.lines.filter(({ pattern }) => pattern)
  const byPattern = groupBy(lines, ({ pattern }) => pattern!)
  const patterns = [...byPattern.keys()]
  const [plain, routine] = [false, true].map((isRoutine) => surprisesOf(patterns.filter((each) => each.isRoutine === isRoutine).map(({ all }) => all.count)))
  const surpriseOf = ({ isRoutine, all }: Pattern): number => (isRoutine ? routine : plain)!.get(all.count)!
  const oddSteps = patterns.filter((each) => each.isRoutine && surpriseOf(each) >= ROUTINE_SURPRISE && byPattern.get(each)![0]!.role === 'step')
  const isOdd = new Set(oddSteps.length <= MAX_ODD_ROUTINE ? oddSteps : [])
  const held = (ordinal: number): Line[] => [buffer.lines[buffer.indexOf('ordinal', ordinal)]!].filter((line) => line?.ordinal === ordinal)
  const isGrave = ({ member, at }: LineStandout): boolean => at !== undefined && held(member).some(({ body }) => TROUBLE_WORD.test(wordAt(body, at)))
  const standouts = patterns.flatMap((pattern) => pattern.standouts().map((each) => ({ ...each, pattern, surprise: each.surprise + (isGrave(each) ? GRAVE_SURPRISE : 0) })))
  // A message of its own can be so short that it falls into another's pattern.
  const strays = new Set(standouts.flatMap(({ isWord, group, pattern, surprise }) => (isWord && surprise >= MIN_SURPRISE && group && group.count < MIN_ALIKE && !pattern.isRoutine ? group.members : [])))
  const isRare = ({ pattern, copies, ordinal }: Line): boolean => (pattern!.isRoutine ? isOdd.has(pattern!) : !pattern!.isRepeated || pattern!.all.count === copies + 1 || strays.has(ordinal) || (!failed && pattern!.isList))
  // A failed test or a diagnostic is ranked with its report. An error that a program only logs is a record like any other.
  const standsAlone = ({ inBlock, report, role, head }: Line): boolean => !inBlock || (inBlock !== 'test' && (report ? !report.diagnostic : !failed && !role && !head))
  const rare = lines.filter((line) => standsAlone(line) && isRare(line))
  const { lone, leaders } = offerRare(buffer, rare, failed, isData)

  const bulks: Bulk[] = []
  const odd = standouts.filter(({ surprise }) => surprise >= MIN_SURPRISE)
  const best = failed ? Math.max(PRIORITIES.outlierAmongMany, lone - LOSSES.afterFailure * Math.log2(odd.length || 1)) : PRIORITIES.bestOutlier
  const above = { words: 0, numbers: 0 }
  for (const { member, surprise, group, pattern, isWord } of standouts.toSorted((a, b) => b.surprise - a.surprise)) {
    const [first] = held(member)
    if (!first || (pattern.isRoutine && (surprise < ROUTINE_SURPRISE || (first.role === 'pass' && !first.isLogged && !isNearlyConstant(pattern))))) continue
    const sort = isWord ? 'words' : 'numbers'
    if ((first.why === STANDS_OUT && !group) || (!isWord && above.numbers >= MAX_ODD_NUMBERS)) continue
    const priority = (best - LOSSES[sort] * doublings(above[sort]++)) * (0.2 + surprise / (surprise + 3)) + Math.min(0, tellingOf(buffer, first)) / 2
    first.offer(priority, STANDS_OUT, true)
    if (surprise > MIN_SURPRISE + 0.5) leaders.push(first)
    if (!group) continue
    const isListed = group.count === group.members.length
    for (const [at, line] of (isListed ? group.members : [group.last]).flatMap(held).entries()) line.offer(priority * (isListed ? LATER_SHARE / (1 + at / 50) : 0.8), STANDS_OUT, true)
    if (!isListed) bulks.push({ pattern, group, first, priority })
  }
  const crowd = LOSSES.patterns * doublings(Math.max(0, patterns.filter(({ isRepeated }) => isRepeated).length / FEW_PATTERNS - 1))
  for (const [pattern, members] of byPattern) {
    const [first, last] = [members[0]!, members.at(-1)!]
    // A counter folds, but its first line says what it counts.
    if (pattern.isCounter && !first.role && pattern.wording.length >= MIN_TELLING_WORDS) first.offer(PRIORITIES.lastOfMany + tellingOf(buffer, first), 'first of its pattern')
    if (!pattern.isRepeated || first.alwaysFolds || !standsAlone(first)) continue
    const priority = failed ? PRIORITIES.lastOfMany : PRIORITIES.firstOfMany - crowd + surpriseOf(pattern) / 4 + tellingOf(buffer, first)
    first.offer(priority, 'first of its pattern', true)
    // Where a program reports the same figure round after round, the last is its result.
    const isResult = !failed && !last.isLogged && pattern.fields.some(({ numbers }) => numbers) && last.ordinal - first.ordinal > 2 * members.length
    last.offer(isResult ? priority + 0.1 : PRIORITIES.lastOfMany, 'last of its pattern', true)
    bulks.push({ pattern, group: pattern.all, first, priority: priority - LOSSES.sum })
  }
  offerRecords(buffer.lines, [...leaders, ...offerNamed(buffer, failed)])
  return bulks
}

/** The names of passing tests vary freely. Lines such as `ok: host7 reachable` do not, so one that differs is news. */
function isNearlyConstant({ fields }: Pattern): boolean {
  return fields.every(({ isWord, forms }) => !isWord || (forms.groups?.size ?? Infinity) <= 3)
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
  // Without a conversation, the command's own arguments are all that has been said.
  const { command = '', clues = [{ text: command, weight: 1, isOutput: false }] } = output
  if (clues.every(({ text }) => text === '')) return []
  let length = 0
  const ends = lines.map(({ reading }) => (length += reading.text.length + 1))
  return namedIn(lines.map(({ reading }) => reading.text).join('\n'), clues).flatMap(({ at, weight, isName }) => {
    const line = lines[firstIndex(ends.length, (index) => ends[index]! > at)]!
    if (line.alwaysFolds && (!isName || failed)) return []
    line.offer(PRIORITIES.named * weight * (failed ? 0.7 : 1), 'the conversation names it', true)
    return line
  })
}
