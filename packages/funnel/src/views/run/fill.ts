import { STDERR_LINE } from '../../text/lines.ts'
import type { Limits, Output, Row } from '../types.ts'
import type { Held } from './held.ts'
import { FILLER, type Offers } from './offers.ts'
import { Pack } from './pack.ts'

/** A long line first gets this much room, and competes for the rest at a fraction of its priority. */
const FIRST_WIDTH = 320
const WIDENING = 0.35
/** After this many lines that did not fit, the view counts as full. */
const MAX_REFUSALS = 8
export const DEFAULT_HEAD_LINES = 15
export const DEFAULT_TAIL_LINES = 25
const FILLER_REASONS = new Set<string>(Object.values(FILLER))

/** Takes the lines on offer, best first, while they fit. */
export function fill(held: Held, offers: Offers, output: Output, limits: Limits, budgetChars: number): Row[] {
  const pack = new Pack(held, output.gutter)
  const separator = held.separatorIndex()
  if (separator !== undefined) pack.show(separator, STDERR_LINE.length, 'stream separator', budgetChars)
  let fillerRoom = (output.failed ? budgetChars : quietBudget(limits, budgetChars)) - pack.chars
  let refusals = 0
  // Once a line of the head or the tail is refused, shorter ones beyond it would only make holes.
  const closed = new Set<string>()
  const show = (at: number, width: number): boolean => {
    const why = offers.why[at]!
    if (closed.has(why)) return false
    const before = pack.chars
    const isFiller = FILLER_REASONS.has(why)
    const cap = isFiller ? Math.min(budgetChars, before + fillerRoom) : budgetChars
    const shown = pack.show(at, width, why, cap)
    if (isFiller || held.lines[at]!.signal?.role === 'tally') fillerRoom -= pack.chars - before
    if (!shown && cap === budgetChars) refusals++
    if (!shown && width === FIRST_WIDTH && (why === FILLER.head || why === FILLER.tail)) closed.add(why)
    return shown
  }
  const clipped: number[] = []
  const widenAbove = (priority: number): void => {
    while (clipped.length > 0 && offers.priority[clipped[0]!]! * WIDENING > priority) show(clipped.shift()!, Infinity)
  }
  for (const at of offers.ranked()) {
    widenAbove(offers.priority[at]!)
    if (refusals > MAX_REFUSALS) break
    if (at !== separator && show(at, FIRST_WIDTH) && held.lines[at]!.text.length > FIRST_WIDTH) clipped.push(at)
  }
  widenAbove(0)
  return pack.chars <= budgetChars ? pack.rows() : []
}

/** With nothing to report, a result stays within half of `maxChars`, unless the user asked for more of its ends. */
function quietBudget(limits: Limits, budgetChars: number): number {
  if (limits.keepHead > DEFAULT_HEAD_LINES || limits.keepTail > DEFAULT_TAIL_LINES) return budgetChars
  return Math.max(budgetChars - limits.maxChars / 2, budgetChars / 3, Math.min(budgetChars, 1000))
}
