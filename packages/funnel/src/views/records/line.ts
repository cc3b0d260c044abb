import { CLIP_MARK } from '@dsh-context/shared'
import type { Reading } from '../../lines/read.ts'
import type { Role, Rule } from '../../lines/types.ts'
import { endingOf } from '../../text/clean.ts'
import { clip } from '../../text/clip.ts'
import { detach } from '../../text/lines.ts'
import type { Pattern } from '../patterns.ts'
import type { LineRow } from '../types.ts'

/** Running totals of lines from the start of the output, so that any gap's counts are a subtraction. */
export type RoleCounts = Readonly<Record<'test' | 'error' | 'warning', number>>

/** What the lines of one part of an output have in common. A command line starts a new part, and so does stderr. */
export interface Part {
  stderr: boolean
  /** It is what a runner reports about its passing tests. */
  amongPasses: boolean
}

/** A line, and what has been decided about it. */
export class Line {
  readonly reading: Reading
  readonly number: number
  /** Counts all lines that were ever held, so it tells whether two are neighbours. `index` counts those held now. */
  readonly ordinal: number
  index = 0
  part: Part
  /** Before this line. */
  counts: RoleCounts
  /** How many identical lines follow it. They are not held. */
  copies = 0
  /** Its rule, if that reports something. */
  report: Rule | undefined = undefined
  /** How far it is indented, and the line that it is indented under. */
  depth = 0
  head: Line | undefined = undefined
  /** Which piece this is, where bare carriage returns split one numbered line. */
  piece: 'first' | 'middle' | 'last' | undefined = undefined
  isClipped = false
  isRed = false
  matchesOwnPattern = false
  /** A passing test printed it, or it names one without any mark. */
  isMuted: boolean
  /** The role that opens the failure or warning whose report it is in. */
  inBlock: Role | undefined = undefined
  /** It opens a failure that the last run of the command did not have. */
  isNew = false
  /** Null once it has been found to have none. */
  pattern: Pattern | null | undefined = undefined
  priority = 0
  why = ''
  /** It was picked from among others, so it makes sense only with the lines that it stands under. */
  needsHeads = false
  /** The line as it was printed, or only its end. */
  #raw: string
  #isDetached = false

  constructor(raw: string, reading: Reading, number: number, ordinal: number, part: Part, counts: RoleCounts) {
    this.#raw = raw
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
    return this.report?.role ?? (this.isMuted ? 'pass' : this.reading.rule?.role)
  }

  get isRoutine(): boolean {
    const { role } = this
    return role === 'pass' || role === 'step' || role === 'noise'
  }

  /** It is routine, a counter, or the part of a report that is always the same. */
  get alwaysFolds(): boolean {
    return this.isRoutine || this.role === 'runtime' || this.role === 'boilerplate' || this.pattern?.isCounter === true
  }

  /** It is a record of a log, whole in itself. */
  get isLogged(): boolean {
    return this.role === 'record' || this.body.startsWith('{"') || (this.reading.hasPrefix && !this.reading.stream)
  }

  get isRepeat(): boolean {
    return this.pattern?.isRepeated === true
  }

  /** A line keeps its best offer. */
  offer(priority: number, why: string, needsHeads = false): void {
    if (priority <= this.priority) return
    this.needsHeads = needsHeads
    this.priority = priority
    this.why = why
  }

  /** The line as a row of at most `width` characters. */
  row(why = this.why, width = Infinity): LineRow {
    const { number, piece, reading: { text, focus } } = this
    const marked = (piece && piece !== 'first' ? CLIP_MARK : '') + clip(text, width, focus) + (piece && piece !== 'last' ? CLIP_MARK : '')
    const clipped = piece !== undefined || this.isClipped || text.length > width
    return { type: 'line', number, text: marked, why, clipped, ending: clipped ? undefined : endingOf(this.#raw), piece: piece && this.ordinal }
  }

  /** Cuts the text down to `maxChars` around the part that matters. */
  clipTo(maxChars: number): void {
    const { text, focus } = this.reading
    this.reading.text = clip(text, maxChars, focus)
    this.reading.focus &&= Math.max(0, this.reading.text.indexOf(text.slice(focus, focus + 20)))
    this.isClipped ||= text.length > maxChars
  }

  /** Frees the chunk that its strings were sliced from. */
  detach(): void {
    if (this.#isDetached) return
    for (const key of ['text', 'body', 'stream'] as const) this.reading[key] = detach(this.reading[key])
    this.#raw = detach(endingOf(this.#raw))
    this.#isDetached = true
    this.head?.detach()
  }
}
