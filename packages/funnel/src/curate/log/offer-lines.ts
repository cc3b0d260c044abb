import { DEFAULT_KEEP_PATTERNS } from '../keep-patterns.ts'
import type { Held } from './held.ts'
import type { Line } from './line.ts'
import { FILLER, type Offers } from './offers.ts'
import { BLANK, templateOf } from './rarity.ts'
import { perDoubling, WEIGHTS as W } from './weights.ts'

const ABOVE_ALL_SIGNALS = 100
const LAST_RESORT = 0.5
/** A default word that begins a word of the line, rather than hiding in a path or a name. */
const PLAIN_KEYWORD = new RegExp(`(?<![\\w/.-])(?:${DEFAULT_KEEP_PATTERNS.join('|')})`, 'i')
const MAX_NAMES_TRIED = 10
const MAX_RARE = 3
const MIN_COMMON = 20
const MIN_COMMON_RUN = 5
const MAX_RARE_RUN = 8

/** Offers the lines that count failures, the last one first, with the counts that stand around that one. */
export function offerSummaries(lines: readonly Line[], summaries: readonly number[], tallies: readonly number[], offers: Offers): void {
  for (const [later, at] of summaries.toReversed().entries()) {
    const priority = W.summary - perDoubling(3, later)
    offers.make(at, priority, 'summary')
    if (at > 0 && lines[at - 1]!.form !== 'routine') offers.make(at - 1, priority - 2 * W.leadIn, 'above a summary')
  }
  const last = summaries.at(-1) ?? tallies.at(-1)
  if (last === undefined) return
  const priority = summaries.length > 0 ? W.ending : W.tail
  offers.make(last, priority, 'summary')
  for (let at = Math.max(0, last - 3); at < last; at++) {
    const line = lines[at]!
    if (line.signal?.role === 'tally' || /^[#ℹ] \w+ +\d+$/.test(line.body)) offers.make(at, priority, 'summary')
  }
}

/** Offers a few rare lines amid many of one sort: a failure need not use any word of failure. */
export function offerRareLines({ lines, rarity }: Held, failed: boolean, offers: Offers): void {
  let commonRun = 0
  let rareRun: number[] = []
  const runs: number[][] = []
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!
    if (line.shape === BLANK) continue
    const alike = rarity.alike(line.shape)
    if (alike <= MAX_RARE) rareRun.push(at)
    else if (alike >= MIN_COMMON) {
      if (rareRun.length > 0) {
        if (commonRun >= MIN_COMMON_RUN && rareRun.length <= MAX_RARE_RUN) runs.push(rareRun)
        rareRun = []
        commonRun = 0
      }
      commonRun++
    }
  }
  // The more such places a log has, the less each of them says.
  const priority = W.rareLine - (failed ? 0 : 1) - perDoubling(1, runs.length - 1)
  for (const at of runs.flat()) if (lines[at]!.form !== 'routine' && !offers.inWarning[at]) offers.make(at, priority, FILLER.rare)
}

/** `candidates` are the indexes of the lines that match a keep pattern, or may. */
export function offerKeepPatterns({ lines, keep }: Held, candidates: readonly number[], budgetChars: number, offers: Offers): void {
  const own: number[] = []
  const templates = new Set<number>()
  let names = 0
  for (const at of candidates) {
    const line = lines[at]!
    if (line.keep === 'user') own.push(at)
    // A line with a signal has been weighed already, repeats and all.
    if (line.keep === 'user' || line.signal || offers.inWarning[at] || (line.keep === 'name' && ++names > MAX_NAMES_TRIED)) continue
    if (line.form !== 'other' || !keep.hasDefault(line.text) || templates.has(templateOf(line.body))) continue
    const isPlain = PLAIN_KEYWORD.test(line.text)
    const priority = isPlain ? Math.max(LAST_RESORT, W.keyword - perDoubling(1, templates.size)) : W.keyword - 2 * templates.size
    offers.make(at, priority, FILLER.keyword)
    templates.add(templateOf(line.body))
  }
  // Matches that cannot all fit anyway must not hide the failure as well: past two thirds of the budget, they wait for it.
  const overflows = own.reduce((chars, at) => chars + lines[at]!.text.length, 0) > budgetChars
  let chars = 0
  for (const at of own) {
    offers.make(at, overflows && chars > (budgetChars * 2) / 3 ? W.hint : ABOVE_ALL_SIGNALS, 'keep pattern')
    chars += lines[at]!.text.length + 25
  }
}
