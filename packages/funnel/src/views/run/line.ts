import type { Reading } from '../../lines/read.ts'
import type { LinePattern, Role } from '../../lines/types.ts'
import { clip } from '../../text/clip.ts'
import { detach } from '../../text/lines.ts'

/** Running totals of lines from the start of the output, so that any gap's counts are a subtraction. */
export type RoleCounts = Readonly<Record<'test' | 'error' | 'warning', number>>

/** What the lines of one part of an output have in common. A command line starts a new part, and so does stderr. */
export interface Part {
  stderr: boolean
  /** It is what a runner reports about its passing tests. */
  amongPasses: boolean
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

/** A line, and what has been decided about it. */
export class Line {
  readonly reading: Reading
  readonly number: number
  /** Its place among all lines that were ever held, which tells whether two are neighbours, and among those held now. */
  readonly ordinal: number
  index = 0
  part: Part
  /** Before this line. */
  readonly counts: RoleCounts
  /** How many identical lines follow it. They are not held. */
  copies = 0
  /** Its pattern, if that reports something. */
  report: LinePattern | undefined = undefined
  /** Set where carriage returns part it from other text with its number. */
  piece: 'first' | 'middle' | 'last' | undefined = undefined
  isClipped = false
  isRed = false
  matchesOwnPattern = false
  /** A passing test printed it, or it names one without any mark. */
  isMuted: boolean
  /** The role that opens the failure or warning whose report it is in. */
  inBlock: Role | undefined = undefined
  /** Set on a block's first line once the failure is counted. */
  failure: 'new' | 'old' | undefined = undefined
  group: Group | undefined = undefined
  /** How far it stands out from its group, from 0 to 1. It stays so after the others are dropped. */
  oddness = 0
  priority = 0
  why = ''
  #isDetached = false

  constructor(reading: Reading, number: number, ordinal: number, part: Part, counts: RoleCounts) {
    this.reading = reading
    this.number = number
    this.ordinal = ordinal
    this.part = part
    this.counts = counts
    this.isMuted = part.amongPasses
  }

  get body(): string {
    return this.reading.body
  }

  get role(): Role | undefined {
    return this.report?.role ?? (this.isMuted ? 'pass' : this.reading.pattern?.role)
  }

  get isRoutine(): boolean {
    const { role } = this
    return role === 'pass' || role === 'step' || role === 'noise'
  }

  /** It is routine, a counter, or a frame in the language's runtime. */
  get alwaysFolds(): boolean {
    return this.isRoutine || this.role === 'runtime' || this.group?.isRoutine === true
  }

  /** Forgets what the last ranking made of it. */
  reset(): void {
    this.priority = 0
    this.why = ''
    this.inBlock = undefined
  }

  /** A line keeps its best offer. */
  offer(priority: number, why: string): void {
    if (priority <= this.priority) return
    this.priority = priority
    this.why = why
  }

  /** Cuts the text down to `maxChars` around the part that matters. */
  clipTo(maxChars: number): void {
    const { text, focus } = this.reading
    this.reading.text = clip(text, maxChars, focus)
    this.reading.focus &&= Math.max(0, this.reading.text.indexOf(text.slice(focus, focus + 20)))
    this.isClipped = text.length > maxChars
  }

  /** Frees the chunk that its strings were sliced from. */
  detach(): void {
    if (this.#isDetached) return
    for (const key of ['text', 'body', 'stream'] as const) this.reading[key] = detach(this.reading[key])
    this.#isDetached = true
  }
}
