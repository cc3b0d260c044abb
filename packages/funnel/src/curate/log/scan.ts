import { cleanLine } from '../clean.ts'
import { clip } from '../clip.ts'
import type { KeepMatcher } from '../keep-patterns.ts'
import { STDERR_LINE } from '../lines.ts'
import { counted, form, type Line, NO_COUNTS } from './line.ts'
import { prefixLength, withoutCiNoise } from './prefix.ts'
import { shapeOf } from './rarity.ts'
import { CUE, findFailureWord, OPENING_CUE, signalOf } from './signals.ts'

/** Patterns see no more of a line than this, which bounds their time. */
const BODY_CHARS = 300
const RED = /\x1b\[(?:\d{1,2};){0,3}[349]1[;m]/

const isFailure = ({ signal }: Line): boolean => signal?.role === 'error' || signal?.role === 'test'

/** The one pass that every line gets. It is cheap unless the line has a cue. */
export class Scanner {
  readonly #keep: KeepMatcher
  readonly #maxLineChars: number
  #stderr = false
  #previous: Line | undefined
  /** Before clipping, which could make different lines look the same. */
  #previousText: string | undefined

  constructor(keep: KeepMatcher, maxLineChars: number) {
    this.#keep = keep
    this.#maxLineChars = maxLineChars
  }

  separator(number: number): Line {
    this.#stderr = true
    this.#previousText = undefined
    return (this.#previous = this.#blank(STDERR_LINE, '', 0, number))
  }

  scan(raw: string, number: number): Line {
    let line = this.#read(raw, number)
    if (!line.signal && raw.length > line.text.length + 8) line = this.#overwrittenFailure(raw, number) ?? line
    const { text } = line
    if (text === this.#previousText) line.runStart = this.#previous!.runStart
    if (line.signal) line.counts = counted(line.counts, line, 1)
    const match = this.#keep.findUser(text)
    if (match >= 0) {
      line.keep = 'user'
      line.focus = match
    }
    if (text.length > this.#maxLineChars) {
      line.text = clip(text, this.#maxLineChars, line.focus)
      line.focus &&= Math.max(0, line.text.indexOf(text.slice(line.focus, line.focus + 20)))
    }
    this.#previousText = text
    return (this.#previous = line)
  }

  #read(raw: string, number: number): Line {
    const text = withoutCiNoise(cleanLine(raw))
    const prefix = prefixLength(text)
    const rest = text.slice(prefix).trimStart()
    const line = this.#blank(text, rest.slice(0, BODY_CHARS), text.length - rest.length - prefix, number)
    if (!rest || !(CUE.test(rest) || OPENING_CUE.test(rest))) return line
    const kind = form(line)
    if (kind === 'other' || kind === 'detail') line.signal = signalOf(line.body)
    if (rest.length > BODY_CHARS && kind !== 'detail' && (!line.signal || line.signal.role === 'hint')) lookFurther(line)
    if (kind === 'other' && this.#keep.hasDefault(text)) line.keep = 'default'
    line.red = line.signal !== undefined && RED.test(raw)
    return line
  }

  /** A failure that a progress bar then drew over is still the part of the line that matters. */
  #overwrittenFailure(raw: string, number: number): Line | undefined {
    const end = raw.trimEnd().lastIndexOf('\r')
    const at = end < 0 ? -1 : findFailureWord(raw.slice(0, end))
    if (at < 0) return undefined
    const line = this.#read(raw.slice(raw.lastIndexOf('\r', at) + 1, raw.indexOf('\r', at)), number)
    return isFailure(line) ? line : undefined
  }

  #blank(text: string, body: string, indent: number, number: number): Line {
    return {
      number,
      text,
      body,
      indent,
      stderr: this.#stderr,
      focus: 0,
      signal: undefined,
      knownForm: undefined,
      red: false,
      keep: undefined,
      shape: shapeOf(body),
      runStart: number,
      counts: this.#previous?.counts ?? NO_COUNTS,
      detached: false,
    }
  }
}

/** Looks for a failure beyond the part of a long line that the patterns saw. */
function lookFurther(line: Line): void {
  const at = findFailureWord(line.text)
  if (at < 0) return
  const signal = signalOf(line.text.slice(at, at + 200)) ?? signalOf(line.text.slice(Math.max(0, at - 40), at + 200))
  if (signal) line.focus = at
  line.signal = signal ?? line.signal
}
