import type { Printed } from './printed.ts'
import type { Script } from './syntax/parser.ts'

/** What a word or a statement needs from the command around it. */
export interface Scope {
  variables: Map<string, Printed>
  /** The counters of loops that go through every line of something, so that `$lines[$i]` leaves none out. */
  fullCounters: Set<string>
  /** How many loops stand around the current stage. */
  loops: number
  run(script: Script): Printed
  /** Notes files that the command reads. */
  reads(files: string[]): void
  /** Counts work on this many characters, and throws once there has been too much. */
  spend(chars: number): void
}
