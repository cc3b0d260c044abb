import { type Reading, readLine } from '../../lines/read.ts'
import type { LinePattern, Role } from '../../lines/types.ts'
import { clip } from '../../text/clip.ts'
import { detach } from '../../text/lines.ts'

/** Running totals of lines from the start of the output, so that any gap's counts are a subtraction. */
export interface RoleCounts {
  readonly test: number
  readonly error: number
  readonly warning: number
}

/** What the lines of one step of a stream have in common. A command line starts a new step. */
export interface Step {
  stderr: boolean
  /** It is the part of a runner's report that is about passing tests. */
  amongPasses: boolean
  ownPrefix: RegExp | undefined
  maxLineChars: number
}

/** Lines of one pattern. */
export interface Group {
  words: string[]
  /** Counts the lines that are no longer held too. */
  size: number
  /** It only counts up, or is a build's steps. */
  isRoutine: boolean
  /** One of its columns counts up, as the rounds of a loop do. */
  isNumbered: boolean
}

/** A line, and what has been decided about it. Most lines are never looked at again, so each is read only on demand. */
export class Line {
  readonly number: number
  /** Its place among all lines that were ever held, which tells whether two are neighbours. */
  readonly ordinal: number
  step: Step
  /** Before this line. */
  readonly counts: RoleCounts
  /** How many identical lines follow it. They are not held. */
  copies = 0
  /** Its pattern, if that is one that is sought in every line. */
  report: LinePattern | undefined = undefined
  /** It shares its number with other text, from which carriage returns part it. */
  isPiece = false
  matchesOwnPattern = false
  isSeen = false
  isRed = false
  /** It names a passing test, though nothing in it says so. */
  isTestName = false
  /** The role that opens the failure or warning whose report it is in. */
  inBlock: Role | undefined = undefined
  /** Set on a block's first line once the failure is counted. */
  failure: 'new' | 'old' | undefined = undefined
  group: Group | undefined = undefined
  /** How far it stands out from its group, from 0 to 1. It stays so after the others are dropped. */
  oddness = 0
  priority = 0
  why = ''
  #raw: string
  #reading: Reading | undefined = undefined
  #isClipped = false

  constructor(raw: string, number: number, ordinal: number, step: Step, counts: RoleCounts) {
    this.#raw = raw
    this.number = number
    this.ordinal = ordinal
    this.step = step
    this.counts = counts
  }

  get reading(): Reading {
    return (this.#reading ??= readLine(this.#raw, this.step.ownPrefix))
  }

  get body(): string {
    return this.reading.body
  }

  get role(): Role | undefined {
    return this.report?.role ?? (this.step.amongPasses || this.isTestName ? 'pass' : this.reading.pattern?.role)
  }

  get isRoutine(): boolean {
    return this.role === 'pass' || this.role === 'step' || this.role === 'noise'
  }

  /** A frame in the language's runtime, or the like. One says as much as twenty. */
  get isRuntime(): boolean {
    return this.role === 'library' && this.reading.pattern!.bias! < 0
  }

  /** Whether `text` is less than the line. */
  get isClipped(): boolean {
    return this.#isClipped || this.reading.text.length > this.step.maxLineChars
  }

  /** The text within `maxLineChars` and `width`, around the part that matters. */
  text(width = Infinity): string {
    const { text, focus } = this.reading
    return clip(text, Math.min(width, this.step.maxLineChars), focus)
  }

  /** A line keeps its best offer. */
  offer(priority: number, why: string): void {
    if (priority <= this.priority) return
    this.priority = priority
    this.why = why
  }

  /** Whether it comes straight after `before` in the same stream. */
  follows(before: Line | undefined): before is Line {
    return before !== undefined && before.ordinal + 1 === this.ordinal && before.step.stderr === this.step.stderr
  }

  /** Frees the chunk that its strings were sliced from, and all of a long line that cannot be shown. */
  detach(): void {
    const { reading } = this
    if (this.#raw === '') return
    const text = this.text()
    this.#isClipped = this.isClipped
    const focus = reading.focus && Math.max(0, text.indexOf(reading.text.slice(reading.focus, reading.focus + 20)))
    this.#reading = { ...reading, text: detach(text), body: detach(reading.body), stream: detach(reading.stream), focus }
    this.#raw = ''
  }
}
