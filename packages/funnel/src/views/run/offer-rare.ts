import { PROGRESS_STEP } from './forms.ts'
import type { Line } from './line.ts'
import { FILLER, type Offers } from './offers.ts'
import type { Place, Places } from './outliers.ts'
import { MAX_RARE } from './rarity.ts'
import { perDoubling, WEIGHTS as W } from './weights.ts'

/** With more doubtful places than this, none of them means anything. */
const MAX_DOUBTFUL = 8

/** Offers the lines that stand out amid routine ones: a failure need not use any word of failure. */
export function offerRareLines(lines: readonly Line[], { clear, doubtful }: Places, failed: boolean, offers: Offers): void {
  const total = clear.length + doubtful.length
  const isLone = total <= MAX_RARE
  // A step is known only by its first word, and a failure may begin with that too.
  const mayTell = ({ form, body, isOdd }: Line): boolean => form !== 'routine' || ((isOdd || isLone) && PROGRESS_STEP.test(body))
  const offer = (place: Place, rivals: number): void => {
    // The more such places a log has, the less each of them says.
    const amongMany = W.rareLine - (failed ? 0 : 1) - perDoubling(1, rivals)
    for (const [further, at] of place.entries()) {
      const priority = failed && isLone ? W.loneLine - further * W.looseLine : amongMany
      if (offers.wouldRaise(at, priority) && !offers.inWarning[at] && mayTell(lines[at]!)) offers.make(at, priority, FILLER.rare)
    }
  }
  for (const place of clear) offer(place, clear.length - 1)
  if (doubtful.length <= MAX_DOUBTFUL) for (const place of doubtful) offer(place, total - 1)
}
