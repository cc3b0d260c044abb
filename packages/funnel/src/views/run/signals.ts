import { SIGNALS } from './signal-table.ts'

/**
 * - `test` names a failed test, and `error` states a cause. Each opens a block.
 * - `hint` may be a cause or may be chatter, and `warning` is no cause. Each opens a weak block.
 * - `summary` counts failures, and `tally` counts a run without any.
 * - `exit` says only that a command failed: the cause is above it.
 */
export type Role = 'test' | 'error' | 'hint' | 'warning' | 'summary' | 'tally' | 'exit'

export interface SignalRow {
  name: string
  role: Role
  /** Added to the role's weight. An `exit` with a bias is final: what follows the last of them is clean-up. */
  bias?: number
  /** Its block goes on at the same indentation, as a traceback or a test's captured output does. */
  flat?: boolean
  /** The part of a runner's report that it heads. Among passes, a test's heading reports no failure. */
  opens?: 'failures' | 'passes' | 'nothing'
  /** Tried on a line without its prefix and indentation, if the line has one of the cues in cues.ts. */
  pattern: RegExp
  example: string
}

export type Signal = Required<Omit<SignalRow, 'example'>>

// Objects of one layout are quicker to read.
const ROWS = SIGNALS.map(({ name, role, bias = 0, flat = false, opens = 'nothing', pattern }): Signal => ({ name, role, bias, flat, opens, pattern }))

/** Whether it says outright that something failed, unlike a hint or a warning. */
export const isStrong = (signal: Signal | undefined): boolean => signal?.role === 'test' || signal?.role === 'error'

/** A failed test, a diagnostic or a crash. Other errors may be only what a program logs as it goes. */
export const isDefinite = ({ role, bias }: Signal): boolean => role === 'test' || (role === 'error' && bias > 0)

export function signalOf(body: string): Signal | undefined {
  for (const signal of ROWS) if (signal.pattern.test(body)) return signal
  return undefined
}
