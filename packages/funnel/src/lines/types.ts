/**
 * What a line is.
 * - `noise` is never shown. `pass` and `step` are routine: they fold unless one differs from its like. A `skip` is a test that did not run.
 * - `command` starts a step of a script, and `heading` labels what follows it. `record` is an ordinary line of a log.
 * - `frame`, `library`, `runtime`, `quote`, `detail` and `boilerplate` belong to a failure's report. Of `runtime` lines one shows, and of `boilerplate` none.
 * - `test` names a failed test and `error` states a cause. `hint` may be a cause or chatter, and `warning` is no cause. Each opens a block.
 * - `summary` counts failures, `tally` sums up a run without any, and `exit` says only that a command failed: the cause is above it.
 */
export type Role =
  | 'noise' | 'pass' | 'step' | 'skip' | 'command' | 'heading' | 'record'
  | 'frame' | 'library' | 'runtime' | 'quote' | 'detail' | 'boilerplate'
  | 'test' | 'error' | 'hint' | 'warning'
  | 'summary' | 'tally' | 'exit'

/** One row of the table, which holds what cannot be learnt from an output. */
export interface Rule {
  name: string
  role: Role
  /** It knows the words that programs in general use, and no one tool's format. */
  isGeneral?: boolean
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
  /**
   * Each regex is tried on a line without its prefix and indentation, and comes with a line that it matches.
   * For a `test`, a capture group holds the test's name. For a `summary`, it holds the package that the failures above belong to.
   */
  cases: [regex: RegExp, example: string][]
}

/** Every rule gets the same keys in the same order, which makes them quicker to read. */
export function newRule({ name, role, isGeneral = false, bias = 0, flat = false, continues = false, diagnostic = false, opens, cases = [] }: Partial<Rule> & Pick<Rule, 'name' | 'role'>): Rule {
  return { name, role, isGeneral, bias, flat, continues, diagnostic, opens, cases }
}
