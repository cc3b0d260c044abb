import { cleanLine } from '../../text/clean.ts'
import { clip } from '../../text/clip.ts'
import { detach } from '../../text/lines.ts'
import type { Counts } from './counts.ts'
import { type Form, formOf } from './forms.ts'
import { prefixLength, withoutCiNoise } from './prefix.ts'
import type { Signal } from './signals.ts'

/** Patterns see no more of a line than this, which bounds their time. */
export const BODY_CHARS = 300

/** A line and what the scan learnt of it. Most lines are never looked at again, so each is cleaned only on demand. */
export class Line {
  number: number
  readonly stderr: boolean
  /** A hash of its first word, which lines of one sort share. */
  readonly shape: number
  /** The number of the first of the identical lines in a row that it belongs to. */
  runStart: number
  /** Up to and including this line. */
  counts: Counts
  signal: Signal | undefined = undefined
  /** Whether it matches one of the user's keep patterns, or may hold a default word, alone or inside a name. */
  keep: 'user' | 'default' | 'name' | undefined = undefined
  /** Where in `text` the part that matters begins. */
  focus = 0
  red = false
  /** Whether its words set it apart from the lines of its sort. It stays so after those are dropped. */
  isOdd = false
  /** Raw until `#body` is set. */
  #text: string
  #body: string | undefined = undefined
  #indent = 0
  #form: Form | undefined = undefined
  #pendingClip = -1
  #detached = false

  constructor(raw: string, number: number, stderr: boolean, shape: number, counts: Counts) {
    this.#text = raw
    this.number = this.runStart = number
    this.stderr = stderr
    this.shape = shape
    this.counts = counts
  }

  get text(): string {
    if (this.#body === undefined) this.#clean()
    return this.#text
  }

  /** The text, cleaned or not, for a look at every line that cleaning would make slow. */
  get roughText(): string {
    return this.#text
  }

  /** What the patterns see: the text without prefix and indentation. */
  get body(): string {
    return this.#body ?? this.#clean()
  }

  get indent(): number {
    if (this.#body === undefined) this.#clean()
    return this.#indent
  }

  get form(): Form {
    return (this.#form ??= formOf(this.body))
  }

  get isRepeat(): boolean {
    return this.runStart < this.number
  }

  clipTo(maxChars: number): void {
    if (this.#body === undefined) {
      this.#pendingClip = maxChars
      return
    }
    const { text, focus } = this
    this.#text = clip(text, maxChars, focus)
    this.focus &&= Math.max(0, this.#text.indexOf(text.slice(focus, focus + 20)))
  }

  /** Frees the chunk that its strings were sliced from. */
  detach(): void {
    if (this.#detached) return
    this.#detached = true
    this.#text = detach(this.#pendingClip < 0 ? this.#text : this.text)
    this.#body &&= detach(this.#body)
  }

  #clean(): string {
    const text = (this.#text = withoutCiNoise(cleanLine(this.#text)))
    const prefix = prefixLength(text)
    const rest = text.slice(prefix).trimStart()
    this.#indent = text.length - rest.length - prefix
    this.#body = rest.slice(0, BODY_CHARS)
    if (this.#pendingClip >= 0) this.clipTo(this.#pendingClip)
    return this.#body
  }
}
