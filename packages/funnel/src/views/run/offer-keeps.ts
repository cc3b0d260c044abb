import { DEFAULT_KEEP_PATTERNS } from '../keep-patterns.ts'
import type { Held } from './held.ts'
import { FILLER, type Offers } from './offers.ts'
import { perDoubling, WEIGHTS as W } from './weights.ts'
import { Vocabulary } from './words.ts'

const ABOVE_ALL_SIGNALS = 100
const LAST_RESORT = 0.5
/** A default word that begins a word of the line, rather than hiding in a path or a name. */
const PLAIN_KEYWORD = new RegExp(`(?<![\\w/.-])(?:${DEFAULT_KEEP_PATTERNS.join('|')})`, 'i')
const MAX_NAMES_TRIED = 10
/** About what the marker of the gap after a line takes. */
const GAP_CHARS = 25

/** `candidates` are the indexes of the lines that match a keep pattern, or may. */
export function offerKeepPatterns(held: Held, candidates: readonly number[], budgetChars: number, offers: Offers): void {
  offerDefaultWords(held, candidates, offers)
  offerOwnMatches(held, candidates.filter((at) => held.lines[at]!.keep === 'user'), budgetChars, offers)
}

function offerDefaultWords({ lines, keep }: Held, candidates: readonly number[], offers: Offers): void {
  const vocabulary = new Vocabulary()
  let offered = 0
  let names = 0
  for (const at of candidates) {
    const line = lines[at]!
    // A line with a signal has been weighed already, repeats and all.
    if (line.keep === 'user' || line.signal || offers.inWarning[at] || (line.keep === 'name' && ++names > MAX_NAMES_TRIED)) continue
    if (!keep.hasDefault(line.text) || line.form !== 'other' || !vocabulary.learn(line.text)) continue
    const priority = PLAIN_KEYWORD.test(line.text) ? Math.max(LAST_RESORT, W.keyword - perDoubling(1, offered)) : W.keyword - 2 * offered
    offers.make(at, priority, FILLER.keyword)
    offered++
  }
}

function offerOwnMatches({ lines }: Held, own: readonly number[], budgetChars: number, offers: Offers): void {
  // Matches that cannot all fit anyway must not hide the failure as well: past two thirds of the budget, they wait for it.
  const overflows = own.reduce((chars, at) => chars + lines[at]!.text.length, 0) > budgetChars
  let chars = 0
  for (const at of own) {
    offers.make(at, overflows && chars > (budgetChars * 2) / 3 ? W.hint : ABOVE_ALL_SIGNALS, 'keep pattern')
    chars += lines[at]!.text.length + GAP_CHARS
  }
}
