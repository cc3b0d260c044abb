/**
 * What a line is.
 * - `noise` is never shown. `pass` is routine and never evidence, whatever words it holds. `step` is routine too, unless it is unlike the other steps.
 * - `command` starts a step of a script, and `heading` labels what follows it. `record` is a log's line of no import.
 * - `frame`, `library`, `runtime`, `quote` and `detail` belong to a failure's report. One `runtime` line says as much as twenty.
 * - `test` names a failed test and `error` states a cause. `hint` may be a cause or chatter, and `warning` is no cause. Each opens a block.
 * - `summary` counts failures, `tally` sums up a run without any, and `exit` says only that a command failed: the cause is above it.
 */
export type Role =
  | 'noise' | 'pass' | 'step' | 'command' | 'heading' | 'record'
  | 'frame' | 'library' | 'runtime' | 'quote' | 'detail'
  | 'test' | 'error' | 'hint' | 'warning'
  | 'summary' | 'tally' | 'exit'

/** One row of the table of line patterns. */
export interface LinePattern {
  name: string
  role: Role
  /** Added to the role's weight. An `exit` with a bias is final: what follows the last of them is clean-up. */
  bias?: number
  /** Its block goes on at the same indentation, as a traceback does, and the message is further down. */
  flat?: boolean
  /** It belongs to the failure above it, if there is one. */
  continues?: boolean
  /** A message about a place in a source file, which a digest counts. */
  diagnostic?: boolean
  /** The part of a runner's report that it heads. What stands among passes reports no failure. */
  opens?: 'failures' | 'passes'
  /** Each regex is tried on a line without its prefix and indentation, and comes with a line that it matches. */
  cases: [regex: RegExp, example: string][]
}
