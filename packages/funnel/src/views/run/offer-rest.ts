import { groupBy } from '@dsh-context/shared'
import type { LineBuffer } from './buffer.ts'
import type { Line } from './line.ts'
import { isRepeat } from './repeats.ts'
import { distanceFromEnd, doublings } from './score.ts'

/** The priorities of lines that no pattern knows. A failure need not use any word of failure, so a lone one in a failed run ranks high. */
const REST_PRIORITIES = { lone: 11.5, outlier: 9, shortStretch: 5.5, outlierAmongMany: 4.5, keyword: 4, rest: 3, firstOrLast: 2 }
/** What they lose for each doubling of the places that stand out, past the first few, and for each line further into one. */
const PLACES_LOSS = 3.5
const FURTHER_LOSS = 0.6
const FREE_PLACES = 3
const SHORT_STRETCH_LINES = 8
/** Where data has rows of every shape, such as a list of descriptions, a rare shape says nothing. */
const MAX_DATA_PLACES = 30
/** A step is known only by its first word, and a failure may begin with that too. Up to this many that are unlike the others show. */
const MAX_ODD_STEPS = 5
const MAX_CONTEXTS = 20
const CONTEXT_LINES = 4

/** Offers the lines that are no repeats, and of each pattern's repeats those that stand out, the first and the last. */
export function offerRest(buffer: LineBuffer, grouped: readonly Line[], failed: boolean, isData: boolean): void {
  const rare = grouped.filter((line) => !isRepeat(line) || line.copies + 1 === line.group!.size)
  const hasOddSteps = rare.filter(({ isRoutine }) => isRoutine).length <= MAX_ODD_STEPS
  const found = stretchesOf(rare.filter((line) => hasOddSteps || !line.isRoutine))
  const stretches = isData && found.length > MAX_DATA_PLACES ? [] : found
  const places = Math.max(stretches.length, rare.length / SHORT_STRETCH_LINES)
  const lone = REST_PRIORITIES.lone - PLACES_LOSS * doublings(Math.max(0, places - FREE_PLACES))
  for (const stretch of stretches) {
    const opening = failed ? lone : stretch.length <= SHORT_STRETCH_LINES ? REST_PRIORITIES.shortStretch : 0
    for (const [at, line] of stretch.entries()) {
      line.offer(opening - FURTHER_LOSS * at, 'rare line')
      // Of a long stretch, both ends come before its middle.
      const loss = doublings(Math.min(at, stretch.length - 1 - at)) / 4 + distanceFromEnd(buffer, line) / 10
      line.offer(REST_PRIORITIES.rest - loss, 'no repeat')
      if (!line.report && buffer.keep.hasDefault(line.body)) line.offer(REST_PRIORITIES.keyword - loss, 'default keep pattern')
    }
  }
  for (const [group, members] of groupBy(grouped.filter(isRepeat), (line) => line.group!)) {
    if (!group.isRoutine) for (const line of [members[0]!, members.at(-1)!]) line.offer(REST_PRIORITIES.firstOrLast, 'first or last of its pattern')
  }
  const outliers = grouped.filter(({ oddness }) => oddness > 0).toSorted((a, b) => b.oddness - a.oddness)
  const outlier = failed ? Math.max(REST_PRIORITIES.outlierAmongMany, lone - PLACES_LOSS * Math.log2(outliers.length)) : REST_PRIORITIES.outlier
  for (const line of outliers) line.offer(line.oddness * outlier, 'stands out in its pattern')
  for (const line of [...stretches.slice(0, MAX_CONTEXTS).map(([first]) => first!), ...outliers.slice(0, MAX_CONTEXTS)]) {
    for (const direction of [-1, 1]) {
      for (const [at, other] of recordAround(buffer.lines, line, direction).entries()) other.offer(line.priority * (0.9 - 0.1 * at), 'beside a line that stands out')
    }
  }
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

/** Where records of several lines repeat, the lines beside one that stands out say whose it is. */
function recordAround(lines: readonly Line[], line: Line, direction: number): Line[] {
  const record: Line[] = []
  for (let at = line.index + direction; lines[at]?.body && Math.abs(lines[at]!.ordinal - line.ordinal) <= CONTEXT_LINES; at += direction) {
    const other = lines[at]!
    if (other.alwaysFolds || other.group === line.group) break
    // A pattern that comes twice is a run of rows, not a record.
    if (record.some(({ group }) => group === other.group)) return []
    record.push(other)
  }
  return record
}
