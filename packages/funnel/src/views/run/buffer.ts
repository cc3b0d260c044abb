import { isUrgent, mayBeUrgent } from '../../lines/read.ts'
import { RED_TEXT } from '../../lines/report-patterns.ts'
import { cleanLine, RETURN_MARK } from '../../text/clean.ts'
import { type LineBatch, STDERR_LINE } from '../../text/lines.ts'
import { type KeepMatcher, keepMatcher } from '../keep-patterns.ts'
import type { Limits, Output } from '../types.ts'
import { Line, type RoleCounts, type Step } from './line.ts'

/** After this much new input, the lines that no view would show are dropped. */
const WINDOW_LINES = 4000
const WINDOW_CHARS = 3_000_000
/** Most logs end within this. In the others, small windows let lines die young, which keeps the heap small. */
const FIRST_WINDOW_LINES = 16_000
/** A line that reports something takes as long to rank as this many others. */
const REPORT_COST = 4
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
  separator: Line | undefined
  lastNumber: number
  counts: RoleCounts = { test: 0, error: 0, warning: 0 }
  /** No line has been dropped. */
  isComplete = true
  readonly #output: Output
  #step: Step
  #ordinal = 0
  #last: Line | undefined
  #lastRaw: string | undefined
  #seenAt = 0
  #linesLeft = FIRST_WINDOW_LINES
  #charsLeft = WINDOW_CHARS

  constructor(output: Output, limits: Limits, ownPrefix: RegExp | undefined, offset: number) {
    this.keep = keepMatcher(limits.keepPatterns)
    this.lastNumber = offset
    this.#output = output
    this.#step = { stderr: false, amongPasses: false, ownPrefix, maxLineChars: limits.maxLineChars }
  }

  add({ first, lines, stream, isPart }: LineBatch): void {
    if (stream === 'separator') {
      this.#step = { ...this.#step, stderr: true, amongPasses: false }
      this.separator = new Line(STDERR_LINE, first, this.#ordinal++, this.#step, this.counts)
      this.lines.push(this.separator)
      this.#lastRaw = undefined
    }
    for (let at = 0; at < lines.length && stream !== 'separator'; at++) {
      const raw = lines[at]!
      const number = first + at
      const isPiece = isPart || number === this.lastNumber
      if (raw === this.#lastRaw && !isPiece && number - 1 !== this.#output.lastQuotableLine) this.#count(this.#last!).copies++
      else this.#addLine(raw, number, isPiece)
    }
    this.lastNumber = first + lines.length - 1
  }

  #addLine(raw: string, number: number, isPiece: boolean): void {
    const text = cleanLine(raw)
    const pieces = raw.includes('\r') && text.includes(RETURN_MARK) ? text.split(RETURN_MARK) : undefined
    const isSplit = pieces !== undefined && pieces.length > MAX_JOINED_PIECES
    if (isSplit) for (const piece of pieces) this.#read(piece, piece, number).isPiece = true
    else this.#read(text, raw, number).isPiece = isPiece
    this.#lastRaw = isSplit || isPiece ? undefined : raw
    this.#charsLeft -= raw.length
  }

  #read(text: string, raw: string, number: number): Line {
    const line = new Line(text, number, this.#ordinal++, this.#step, this.counts)
    const pattern = mayBeUrgent(text, this.#step.ownPrefix) ? line.reading.pattern : undefined
    if (isUrgent(pattern)) {
      const endsPasses = pattern.opens === 'failures' || line.body.startsWith('===')
      const amongPasses = pattern.opens === 'passes' || (this.#step.amongPasses && !endsPasses)
      if (pattern.role === 'command' || amongPasses !== this.#step.amongPasses) line.step = this.#step = { ...this.#step, amongPasses }
      if (!amongPasses || pattern.opens) line.report = pattern
    }
    line.isRed = raw.length > text.length + 1 && RED.test(raw)
    if (line.isRed && !line.role) line.report = RED_TEXT
    const match = this.keep.hasOwn ? this.keep.findOwn(line.reading.text) : -1
    if (match >= 0) line.reading.focus = match
    line.matchesOwnPattern = match >= 0
    line.isSeen = this.#isSeen(number)
    this.#linesLeft -= line.report ? REPORT_COST : 1
    if (number <= (this.#output.lastQuotableLine ?? Infinity)) this.lines.push(line)
    else this.isComplete = false
    return (this.#last = this.#count(line))
  }

  #count(line: Line): Line {
    const role = line.report?.role
    if (role === 'test' || role === 'error' || role === 'warning') this.counts = { ...this.counts, [role]: this.counts[role] + 1 }
    return line
  }

  #isSeen(number: number): boolean {
    const { seen } = this.#output
    if (!seen) return false
    while (this.#seenAt < seen.length && seen[this.#seenAt]!.last < number) this.#seenAt++
    return number >= (seen[this.#seenAt]?.first ?? Infinity)
  }

  get isFull(): boolean {
    return this.#linesLeft < 0 || this.#charsLeft < 0
  }

  /** Drops the lines that are out of the running, by the priorities that they have just been given. */
  thin(budgetChars: number, keepTail: number): void {
    const { lines } = this
    const kept = new Uint8Array(lines.length).fill(1, -Math.max(LATEST_KEPT, Math.min(keepTail, budgetChars)))
    const offered = [...lines.keys()].filter((at) => lines[at]!.priority > 0)
    let room = VIEWS_KEPT * budgetChars
    for (const at of offered.toSorted((a, b) => lines[b]!.priority - lines[a]!.priority)) {
      kept.fill(1, Math.max(0, at - NEIGHBOURS_KEPT), at + NEIGHBOURS_KEPT + 1)
      if ((room -= Math.min(lines[at]!.reading.text.length, 300) + ROW_OVERHEAD_CHARS) < 0) break
    }
    this.lines = lines.filter((line, at) => kept[at] || line === this.separator)
    for (const line of this.lines) line.detach()
    this.isComplete &&= this.lines.length === lines.length
    this.#linesLeft = Math.max(WINDOW_LINES, 2 * this.lines.length)
    this.#charsLeft = WINDOW_CHARS
  }

  /** How many lines follow this one in its stream. */
  linesAfter(line: Line): number {
    return (line.step.stderr ? this.lastNumber : (this.separator?.number ?? this.lastNumber)) - line.number
  }
}
