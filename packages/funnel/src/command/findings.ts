// What is learnt of a command apart from its output, program by program.
import type { Call } from './call.ts'
import { isPart } from './printed.ts'
import { MAY_MOVE, mayStopEarly, MOVES, SETS_STATUS } from './programs.ts'
import type { Step } from './step.ts'

const ABSOLUTE_PATH = /^(?:[\\/~]|[a-z]:[\\/])/i
const STOPS_SEARCHING = /^(?:\w?grep|rg) (?:.* )?(?:-[a-z]*m|--max-count)/

/** The public fields are those of `Command`, where they are described. */
export class Findings {
  readonly invocations: Set<string> = new Set()
  setsStatus = false
  changesFolder = false
  setsFolder = false
  mayStopEarly = false
  /** The files that the command opens. Undefined once it does more than pass text on. */
  opened: string[] | undefined = []
  /** Some of it runs on another machine or in a container. */
  isElsewhere = false
  /** A `timeout` has begun, and whether its own program has run yet. */
  #timeout: 'none' | 'begun' | 'ended' = 'none'

  /** Notes a program or a wrapper. `written` is the call with its program as the command spells it. */
  noteCall({ program, args, line }: Call, written: string): void {
    if (this.invocations.size === 0) this.setsFolder = MOVES.test(line) && args.some((arg) => ABSOLUTE_PATH.test(arg))
    this.invocations.add(written).add(line)
    this.changesFolder ||= MOVES.test(line) || MAY_MOVE.test(line)
    this.setsStatus ||= SETS_STATUS.test(line)
    // Whatever follows a `timeout` hides the exit status that tells whether it struck.
    this.mayStopEarly ||= this.#timeout === 'ended'
    if (program === 'timeout') this.#timeout = 'begun'
  }

  /** Notes what a program did. `source` is its stage as written. */
  noteStep({ line }: Call, { printed, opens }: Step, source: string): void {
    if (this.#timeout === 'begun') this.#timeout = 'ended'
    this.noteOpened(opens)
    const runs = printed.filter(isPart).filter(({ origin }) => origin === 'run' || origin === 'other')
    if (runs.length === 0) return
    // A step that opens only files, or none, is a filter behind the program that runs.
    this.mayStopEarly ||= opens ? runs.some(({ purpose }) => purpose === 'bounded') || STOPS_SEARCHING.test(line) : mayStopEarly(source, line)
  }

  noteOpened(files: string[] | undefined): void {
    if (files) for (const file of files) this.opened?.push(file)
    else this.opened = undefined
  }
}
