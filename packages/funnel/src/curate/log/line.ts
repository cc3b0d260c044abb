import { type Form, formOf } from './forms.ts'
import type { Signal } from './signals.ts'

/** Running totals from the start of the output, so that any gap's counts are a subtraction. */
export interface Counts {
  readonly tests: number
  readonly errors: number
  readonly warnings: number
}

export const NO_COUNTS: Counts = { tests: 0, errors: 0, warnings: 0 }

/** A cleaned and clipped line, and what the scan learnt of it. */
export interface Line {
  number: number
  text: string
  /** What the patterns see: the text without prefix and indentation, and of a long line only a part. */
  body: string
  indent: number
  stderr: boolean
  /** Where in `text` the part that matters begins. */
  focus: number
  signal: Signal | undefined
  /** Worked out on demand, by `form`. */
  knownForm: Form | undefined
  red: boolean
  /** Which kind of keep pattern it matches. */
  keep: 'user' | 'default' | undefined
  /** A hash of its first word, which lines of one sort share. */
  shape: number
  /** The number of the first of the identical lines in a row that it belongs to. */
  runStart: number
  /** Up to and including this line. */
  counts: Counts
  /** Whether its strings are copies that pin no chunk. */
  detached: boolean
}

export function form(line: Line): Form {
  return (line.knownForm ??= formOf(line.body))
}

export const isRepeat = (line: Line): boolean => line.runStart < line.number

/** `counts` with a line added `times` times. */
export function counted(counts: Counts, { signal }: Line, times: number): Counts {
  const { tests, errors, warnings } = counts
  if (signal?.role === 'test') return { tests: tests + times, errors, warnings }
  if (signal?.role === 'error') return { tests, errors: errors + times, warnings }
  if (signal?.role === 'warning') return { tests, errors, warnings: warnings + times }
  return counts
}
