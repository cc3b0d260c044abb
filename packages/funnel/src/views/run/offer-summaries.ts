import type { Line } from './line.ts'
import type { Offers } from './offers.ts'
import { perDoubling, WEIGHTS as W } from './weights.ts'

/** Offers the lines that count failures, the last one first, with the counts that stand around that one. */
export function offerSummaries(lines: readonly Line[], summaries: readonly number[], tallies: readonly number[], offers: Offers): void {
  for (const [later, at] of summaries.toReversed().entries()) {
    const priority = W.summary - perDoubling(W.earlierSummary, later)
    offers.make(at, priority, 'summary')
    if (at > 0 && lines[at - 1]!.form !== 'routine') offers.make(at - 1, priority - 2 * W.leadIn, 'above a summary')
  }
  const last = summaries.at(-1) ?? tallies.at(-1)
  if (last === undefined) return
  const priority = summaries.length > 0 ? W.ending : W.tail
  offers.make(last, priority, 'summary')
  for (let at = Math.max(0, last - 3); at < last; at++) {
    const line = lines[at]!
    if (line.signal?.role === 'tally' || /^[#ℹ] \w+ +\d+$|^\d+ \w+$/.test(line.body)) offers.make(at, priority, 'summary')
  }
}
