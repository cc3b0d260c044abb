import type { Signal } from './signals.ts'

/** Running totals of lines from the start of the output, so that any gap's counts are a subtraction. */
export interface Counts {
  readonly tests: number
  readonly errors: number
  readonly warnings: number
}

export const NO_COUNTS: Counts = { tests: 0, errors: 0, warnings: 0 }

/** `counts` with one line of this signal added, or taken away. */
export function withSignal(counts: Counts, signal: Signal | undefined, change: 1 | -1): Counts {
  const { tests, errors, warnings } = counts
  if (signal?.role === 'test') return { tests: tests + change, errors, warnings }
  if (signal?.role === 'error') return { tests, errors: errors + change, warnings }
  if (signal?.role === 'warning') return { tests, errors, warnings: warnings + change }
  return counts
}
