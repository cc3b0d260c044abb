import type { Limits } from '../types.ts'
import { follows } from './blocks.ts'
import { PROGRESS_BAR } from './forms.ts'
import type { Held } from './held.ts'
import { FILLER, type Offers } from './offers.ts'
import { distanceLoss } from './score-blocks.ts'
import { bulk, perDoubling, WEIGHTS as W } from './weights.ts'

const ENDING_LINES = 3
const MAX_EXITS = 12
const MAX_LINES_ABOVE_EXIT = 60
const SHORT_STDERR_LINES = 30
const DULL = 5

/** How much less a line is worth for being one of many, or for saying nothing of a failure. */
function dullness(held: Held, at: number, offers: Offers): number {
  const { form, signal, shape } = held.lines[at]!
  if (form === 'routine' || form === 'library' || offers.inWarning[at] || (signal?.role === 'hint' && signal.bias < 0)) return DULL
  return perDoubling(W.common, held.rarity.alike(shape) - 1)
}

/** Offers each failed exit and the lines above it, where a cause that no signal knows would be. */
export function offerExits(held: Held, exits: readonly number[], offers: Offers): void {
  const { lines } = held
  const chosen = exits.length > MAX_EXITS ? [...exits.slice(0, MAX_EXITS - 2), ...exits.slice(-2)] : exits
  for (const [place, exit] of chosen.entries()) {
    const loss = distanceLoss(held, lines[exit]!) + perDoubling(W.laterInSeries, place)
    offers.make(exit, exit === exits.at(-1) ? W.summary : W.ending - 2 * loss, lines[exit]!.signal!.name)
    let priority = W.aboveExit - loss
    let explained = false
    for (let at = exit - 1; priority > 0 && at >= exit - MAX_LINES_ABOVE_EXIT && follows(lines, at + 1); at--) {
      const line = lines[at]!
      if (line.signal?.role === 'exit') break
      if (!line.body) continue
      priority -= (explained ? 4 : 1) * bulk(line.text) * W.furtherLine
      if (line.form !== 'routine') offers.make(at, priority - dullness(held, at, offers), 'above a failed exit')
      if (line.form === 'command') break
      explained ||= line.signal?.role === 'error' && line.signal.bias > 0
    }
  }
}

/** Offers the head and the tail of the stream that runs from index `from` up to `to`. */
export function offerEnds(held: Held, from: number, to: number, limits: Limits, failed: boolean, offers: Offers): void {
  const { lines } = held
  // These fade slowly and never to zero, so that any keepHead or keepTail is honoured while there is room.
  const fading = (start: number, steps: number): number => 1 + (start - 1) / (1 + steps / 10)
  for (let at = from; at < Math.min(to, from + limits.keepHead); at++) {
    if (!PROGRESS_BAR.test(lines[at]!.body)) offers.make(at, fading(W.head, at - from), FILLER.head)
  }
  for (let at = to - 1, back = 0; at >= from && back < limits.keepTail; at--, back++) {
    const line = lines[at]!
    if (PROGRESS_BAR.test(line.body)) continue
    const priority = (back < ENDING_LINES ? W.ending : W.tail) - W.furtherLine * back - (back > 0 ? dullness(held, at, offers) : 0)
    // Only after a failure is the tail searched for what stands out. Otherwise it stays unbroken.
    const standsOut = line.body && (failed || back === 0)
    offers.make(at, Math.max(standsOut ? priority : 0, fading(W.head + 0.4, back)), FILLER.tail)
  }
  if (!failed || !lines[from]?.stderr || to - from > SHORT_STDERR_LINES) return
  for (let at = from; at < to; at++) {
    offers.make(at, W.ending - W.furtherLine * (at - from) - dullness(held, at, offers), 'short stderr of a failed run')
  }
}
