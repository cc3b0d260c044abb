import { SIGNALS } from './signal-table.ts'

/**
 * - `test` names a failed test, and `error` states a cause. Each opens a block.
 * - `hint` may be a cause or may be chatter, and `warning` is no cause. Each opens a weak block.
 * - `summary` counts failures, and `tally` counts a run without any.
 * - `exit` says only that a command failed: the cause is above it.
 */
export type Role = 'test' | 'error' | 'hint' | 'warning' | 'summary' | 'tally' | 'exit'

export interface Signal {
  name: string
  role: Role
  /** Added to the role's weight. An `exit` with a bias is final: what follows the last of them is clean-up. */
  bias?: number
  /** Its block goes on at the same indentation, as a traceback or a test's captured output does. */
  flat?: boolean
  /** Tried on a line without its prefix and indentation, if the line has one of the cues in cues.ts. */
  pattern: RegExp
  example: string
}

// Objects of one layout are quicker to read.
const ROWS = SIGNALS.map(({ name, role, bias = 0, flat = false, pattern, example }): Signal => ({ name, role, bias, flat, pattern, example }))

export function signalOf(body: string): Signal | undefined {
  for (const signal of ROWS) if (signal.pattern.test(body)) return signal
  return undefined
}
