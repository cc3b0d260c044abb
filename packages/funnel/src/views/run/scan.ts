import type { KeepMatcher } from '../keep-patterns.ts'
import { STDERR_LINE } from '../../text/lines.ts'
import { NO_COUNTS, withSignal } from './counts.ts'
import { cueOf, findFailureWord, leadOf } from './cues.ts'
import { opensAsRoutine } from './forms.ts'
import { BODY_CHARS, Line } from './line.ts'
import { BLANK, lookOf, shapeOf, SLOTS } from './rarity.ts'
import { isStrong, type Signal, signalOf } from './signals.ts'

const RED = /\x1b\[(?:\d{1,2};){0,3}[349]1[;m]/

/** Whether a carriage return stands before the end of a line, so that its opening is not what a terminal shows. */
function overwrites(raw: string): boolean {
  const at = raw.indexOf('\r')
  return at >= 0 && at < raw.length - 8
}

/** The one pass that every line gets. It is cheap unless the line has a cue. */
export class Scanner {
  readonly #keep: KeepMatcher
  readonly #maxLineChars: number
  /** The looks of the lines that had no cue, each marked with its length so that two in one slot are told apart. */
  readonly #harmless = new Uint8Array(SLOTS)
  /** The shapes for which the shortcut of `opensAsRoutine` has failed once, and is not tried again. */
  readonly #neverRoutine = new Uint8Array(SLOTS)
  #stderr = false
  #amongPasses = false
  #previous: Line | undefined
  #previousRaw: string | undefined

  constructor(keep: KeepMatcher, maxLineChars: number) {
    this.#keep = keep
    this.#maxLineChars = maxLineChars
  }

  separator(number: number): Line {
    this.#stderr = true
    this.#previousRaw = undefined
    return (this.#previous = new Line(STDERR_LINE, number, true, BLANK, this.#previous?.counts ?? NO_COUNTS))
  }

  scan(raw: string, number: number): Line {
    const line = this.#read(raw, number)
    if (line.signal) line.counts = withSignal(line.counts, line.signal, 1)
    if (this.#repeats(line, raw)) line.runStart = this.#previous!.runStart
    const match = this.#keep.hasOwn ? this.#keep.findOwn(line.text) : -1
    if (match >= 0) {
      line.keep = 'user'
      line.focus = match
    }
    if (raw.length > this.#maxLineChars) line.clipTo(this.#maxLineChars)
    this.#previousRaw = raw
    return (this.#previous = line)
  }

  /** Lines that differ only in a CI service's timestamp are identical once cleaned. */
  #repeats(line: Line, raw: string): boolean {
    if (line.shape !== this.#previous?.shape || raw.length !== this.#previousRaw?.length) return false
    return raw === this.#previousRaw || (raw[10] === 'T' && raw.length <= this.#maxLineChars && line.text === this.#previous.text)
  }

  #read(raw: string, number: number): Line {
    const lead = leadOf(raw)
    const line = new Line(raw, number, this.#stderr, shapeOf(raw, lead), this.#previous?.counts ?? NO_COUNTS)
    if (line.shape === BLANK) return line
    if (!this.#neverRoutine[line.shape]) {
      if (!opensAsRoutine(raw, lead)) this.#neverRoutine[line.shape] = 1
      else if (!overwrites(raw)) return line
    }
    const look = lookOf(line.shape, raw.length)
    const tag = (raw.length % 255) + 1
    const cue = cueOf(raw, lead, this.#harmless[look] === tag)
    if (cue !== 'signal') {
      if (cue === 'name') line.keep = 'name'
      this.#harmless[look] = tag
      return line
    }
    const { form } = line
    if (form === 'other' || form === 'detail') line.signal = this.#signalOf(line.body)
    if (line.signal) line.red = RED.test(raw)
    if (line.signal && line.signal.role !== 'hint') return line
    if (line.text.length > BODY_CHARS && form !== 'detail' && form !== 'quote') lookFurther(line)
    if (form === 'other') line.keep = 'default'
    return (!line.signal && this.#overwrittenFailure(raw, number)) || line
  }

  #signalOf(body: string): Signal | undefined {
    const signal = signalOf(body)
    if (!signal) return undefined
    if (signal.opens !== 'nothing') this.#amongPasses = signal.opens === 'passes'
    return this.#amongPasses && signal.role === 'test' && body.startsWith('_') ? undefined : signal
  }

  /** A failure that a progress bar then drew over is still the part of the line that matters. */
  #overwrittenFailure(raw: string, number: number): Line | undefined {
    const end = overwrites(raw) ? raw.trimEnd().lastIndexOf('\r') : -1
    const at = end < 0 ? -1 : findFailureWord(raw.slice(0, end))
    if (at < 0) return undefined
    const line = this.#read(raw.slice(raw.lastIndexOf('\r', at) + 1, raw.indexOf('\r', at)), number)
    return isStrong(line.signal) ? line : undefined
  }
}

/** Looks for a failure beyond the part of a long line that the patterns saw. */
function lookFurther(line: Line): void {
  const at = findFailureWord(line.text)
  if (at < 0) return
  const isLabel = /^\w+:/.test(line.text.slice(at, at + 12))
  const signal = signalOf(line.text.slice(isLabel ? at : Math.max(0, at - 40), at + 200))
  if (signal?.role === 'error') line.signal = signal
  if (signal?.role === 'error' || at > 2 * BODY_CHARS) line.focus = at
}
