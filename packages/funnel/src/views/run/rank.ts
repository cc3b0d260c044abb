import type { Limits } from '../types.ts'
import { findBlocks } from './blocks.ts'
import type { Held } from './held.ts'
import { offerBlocks } from './offer-blocks.ts'
import { offerEnds, offerExits } from './offer-ends.ts'
import { offerKeepPatterns } from './offer-keeps.ts'
import { offerRareLines } from './offer-rare.ts'
import { offerSummaries } from './offer-summaries.ts'
import { Offers } from './offers.ts'
import { findPlaces } from './outliers.ts'
import { isDefinite } from './signals.ts'

/** Gives every line held its priority. */
export function rank(held: Held, limits: Limits, budgetChars: number, failed: boolean): Offers {
  const { lines } = held
  const found = { exit: [] as number[], summary: [] as number[], tally: [] as number[] }
  const openers: number[] = []
  const keeps: number[] = []
  const repeats: number[] = []
  for (let at = 0; at < lines.length; at++) {
    const { signal, keep, isRepeat } = lines[at]!
    if (isRepeat) repeats.push(at)
    else if (keep) keeps.push(at)
    if (!signal) continue
    if (signal.role !== 'exit' && signal.role !== 'summary' && signal.role !== 'tally') openers.push(at)
    else if (!isRepeat) found[signal.role].push(at)
  }
  const offers = new Offers(lines.length)
  const final = found.exit.findLast((at) => lines[at]!.signal!.bias) ?? lines.length
  const exits = found.exit.filter((at) => at <= final)
  const blocks = findBlocks(lines, openers)
  for (const { signal, start, end } of blocks) if (signal.role === 'warning') offers.inWarning.fill(1, start, end)
  offerBlocks(held, blocks, exits, failed, offers)
  offerSummaries(lines, found.summary, found.tally, offers)
  offerExits(held, exits, offers)
  const isExplained = blocks.some(({ signal, detailed }) => isDefinite(signal) && (detailed || signal.role === 'error'))
  offerRareLines(lines, findPlaces(held, isExplained), failed, offers)
  offerKeepPatterns(held, keeps, budgetChars, offers)
  const separator = held.separatorIndex()
  offerEnds(held, 0, separator ?? lines.length, limits, failed, offers)
  if (separator !== undefined) offerEnds(held, separator + 1, lines.length, limits, failed, offers)
  // Of identical lines in a row the first stands for all, and takes the best offer that any of them got.
  for (const at of repeats.toReversed()) {
    if (lines[at - 1]?.runStart === lines[at]!.runStart) offers.make(at - 1, offers.priority[at]!, offers.why[at]!)
    offers.priority[at] = 0
  }
  return offers
}
