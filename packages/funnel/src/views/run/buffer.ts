import { isReport, ownPrefixOf, readLine } from '../../lines/read.ts'
import { RED_TEXT } from '../../lines/report-patterns.ts'
import type { LinePattern } from '../../lines/types.ts'
import { cleanLine, RETURN_MARK } from '../../text/clean.ts'
import { type LineBatch, STDERR_LINE } from '../../text/lines.ts'
import { type KeepMatcher, keepMatcher } from '../keep-patterns.ts'
import type { Limits, Output } from '../types.ts'
import { Line, type Part, type RoleCounts } from './line.ts'

/** After this much new input, the lines that no view would show are dropped. */
const WINDOW_LINES = 4000
const WINDOW_CHARS = 3_000_000
/** Most logs end within this. In the others, small windows let lines die young, which keeps the heap small. */
const FIRST_WINDOW_LINES = 16_000
/** A line that reports something takes as long to rank as this many others. */
const REPORT_COST = 8
/** What outlives a window: the best lines for several views, each with its neighbours, and the latest, whose blocks may be unfinished. */
const VIEWS_KEPT = 3
const NEIGHBOURS_KEPT = 8
export const LATEST_KEPT = 150
const ROW_OVERHEAD_CHARS = 20
/** A line with no more pieces than this is read as one, so that `packager␍: not found` stays together. */
const MAX_JOINED_PIECES = 2
const RED = /\x1b\[(?:\d{1,2};){0,3}[349]1[;m]/

/** The lines of an output that are still in the running, and what is known of the whole. */
export class LineBuffer {
  lines: Line[] = []
  readonly keep: KeepMatcher
  readonly offset: number
  separator: Line | undefined
  lastNumber: number
  counts: RoleCounts = { test: 0, error: 0, warning: 0 }
  /** No line has been dropped. */
  isComplete = true
  hasCiStamps = false
  readonly #output: Output
  readonly #maxLineChars: number
  readonly #ownPrefix: RegExp | undefined
  #part: Part = { stderr: false, amongPasses: false }
  #ordinal = 0
  /** The last line and its raw text, while a copy of it may follow. */
  #last: Line | undefined
  #lastRaw: string | undefined
  #linesLeft = FIRST_WINDOW_LINES
  #charsLeft = WINDOW_CHARS

  constructor(output: Output, limits: Limits, offset: number) {
    this.keep = keepMatcher(limits.keepPatterns)
    this.offset = this.lastNumber = offset
    this.#output = output
    this.#maxLineChars = limits.maxLineChars
    this.#ownPrefix = ownPrefixOf(output.text.head)
  }

  add({ first, lines, stream, isPart }: LineBatch): void {
    if (stream === 'separator') {
      this.#part = { stderr: true, amongPasses: false }
      this.#hold((this.separator = new Line(readLine(STDERR_LINE), first, this.#ordinal++, this.#part, this.counts)))
      this.#lastRaw = undefined
    } else for (let at = 0; at < lines.length; at++) this.#addLine(lines[at]!, first + at, first + at === this.lastNumber, isPart)
    this.lastNumber = first + lines.length - 1
  }

  /** An enormous line may have begun in the batch before, and may go on in the next. */
  #addLine(raw: string, number: number, hasBegun: boolean, goesOn: boolean): void {
    if (raw === this.#lastRaw && !goesOn && number - 1 !== this.#output.lastQuotableLine) {
      this.#count(this.#last!).copies++
      return
    }
    const text = cleanLine(raw)
    const pieces = raw.includes('\r') && text.includes(RETURN_MARK) ? text.split(RETURN_MARK) : undefined
    this.#charsLeft -= raw.length
    this.#lastRaw = undefined
    if (hasBegun || goesOn || (pieces && pieces.length > MAX_JOINED_PIECES)) {
      for (const [at, piece] of (pieces ?? [text]).entries()) {
        const isLast = at === (pieces?.length ?? 1) - 1 && !goesOn
        this.#read(piece, number, false).piece = isLast ? 'last' : at === 0 && !hasBegun ? 'first' : 'middle'
      }
    } else {
      this.#last = this.#read(text, number, raw.length > text.length + 2 && RED.test(raw))
      this.#lastRaw = raw
    }
  }

  #read(text: string, number: number, isRed: boolean): Line {
    const line = new Line(readLine(text, this.#ownPrefix), number, this.#ordinal++, this.#part, this.counts)
    const { pattern } = line.reading
    if (isReport(pattern)) this.#report(line, pattern)
    else if (isRed && !line.role) line.report = RED_TEXT
    line.isRed = isRed
    this.hasCiStamps ||= line.reading.text.length < text.length
    const match = this.keep.hasOwn ? this.keep.findOwn(line.reading.text) : -1
    if (match >= 0) line.reading.focus = match
    line.matchesOwnPattern = match >= 0
    if (text.length > this.#maxLineChars) line.clipTo(this.#maxLineChars)
    this.#linesLeft -= line.report ? REPORT_COST : 1
    if (number <= (this.#output.lastQuotableLine ?? Infinity)) this.#hold(line)
    else this.isComplete = false
    return this.#count(line)
  }

  /** Gives a line the pattern of its report, and starts a new part with it where it heads one. */
  #report(line: Line, pattern: LinePattern): void {
    const endsPasses = pattern.opens === 'failures' || line.body.startsWith('===')
    const amongPasses = pattern.opens === 'passes' || (this.#part.amongPasses && !endsPasses)
    if (pattern.role === 'command' || amongPasses !== this.#part.amongPasses) line.part = this.#part = { ...this.#part, amongPasses }
    if (!amongPasses || pattern.opens) line.report = pattern
  }

  #hold(line: Line): void {
    line.index = this.lines.push(line) - 1
  }

  #count(line: Line): Line {
    const role = line.report?.role
    if (role === 'test' || role === 'error' || role === 'warning') this.counts = { ...this.counts, [role]: this.counts[role] + 1 }
    return line
  }

  get isFull(): boolean {
    return this.#linesLeft < 0 || this.#charsLeft < 0
  }

  /** Drops the lines that are out of the running, by the priorities that they have just been given. `endLines` of each stream's ends stay. */
  thin(budgetChars: number, endLines: number): void {
    const { lines, separator } = this
    const ends = Math.min(endLines, budgetChars)
    const kept = new Uint8Array(lines.length).fill(1, 0, ends).fill(1, -Math.max(LATEST_KEPT, ends))
    if (separator) kept.fill(1, Math.max(0, separator.index - ends), separator.index + ends + 1)
    let room = VIEWS_KEPT * budgetChars
    for (const { index, reading } of lines.filter(({ priority }) => priority > 0).toSorted((a, b) => b.priority - a.priority)) {
      kept.fill(1, Math.max(0, index - NEIGHBOURS_KEPT), index + NEIGHBOURS_KEPT + 1)
      if ((room -= Math.min(reading.text.length, 300) + ROW_OVERHEAD_CHARS) < 0) break
    }
    this.lines = []
    for (const line of lines.filter((_, at) => kept[at])) {
      this.#hold(line)
      line.detach()
    }
    this.isComplete &&= this.lines.length === lines.length
    this.#linesLeft = Math.max(WINDOW_LINES, 2 * this.lines.length)
    this.#charsLeft = WINDOW_CHARS
  }

  /** The lines of the main text, and those of stderr. */
  streams(): Line[][] {
    const { lines, separator } = this
    return separator ? [lines.slice(0, separator.index), lines.slice(separator.index + 1)] : [lines]
  }

  /** The lines that the model has seen before. */
  seenLines(): Line[] {
    const { seen } = this.#output
    return seen?.length ? this.lines.filter(({ number }) => seen.some(({ first, last }) => first <= number && number <= last)) : []
  }

  /** How many lines follow this one in its stream. */
  linesAfter(line: Line): number {
    return (line.part.stderr ? this.lastNumber : (this.separator?.number ?? this.lastNumber)) - line.number
  }
}
