import { setImmediate } from 'node:timers/promises'
import { CLIP_MARK } from '@dsh-context/shared'
import { isReport, type Reading, readLine, wrappingOf } from '../../lines/read.ts'
import { RED_TEXT } from '../../lines/report-rules.ts'
import type { Rule } from '../../lines/types.ts'
import { cleanLine, RETURN_MARK } from '../../text/clean.ts'
import { type Focus, type LineBatch, readLines, STDERR_LINE } from '../../text/lines.ts'
import { firstIndex } from '../../text/search.ts'
import { type KeepMatcher, keepMatcher } from '../keep-patterns.ts'
import { Patterns } from '../patterns.ts'
import type { Limits, Output } from '../types.ts'
import { readErrorRecord } from './error-records.ts'
import { Heads } from './heads.ts'
import { Line, type Part, type RoleCounts } from './line.ts'

/** After this much new input, the lines that no view would show are dropped. */
const WINDOW_LINES = 4000
const WINDOW_CHARS = 3_000_000
/** The first window holds most logs whole. Later ones are small, so that dropped lines are freed early. */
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
const RED = /\x1b\[(?:\d{1,2};){0,3}(?:[349]1|38;5;(?:1|9|196))[;m]/

/** How one kind of view reads an output. */
export interface Reader {
  budgetChars: number
  /** How many lines at each end of a stream are never dropped. */
  endLines: number
  focus: Focus
  /** Takes the place of `readLine`, and sees every line. */
  read?(text: string, number: number): Reading
  /** Tells whether it has seen enough of a line without `read`, so that it need not be held. */
  skim?(raw: string, number: number): boolean
  /** Gives the held lines their priorities, before some are dropped. */
  rank(): void
}

/** The lines of an output that are still in the running, and what is known of the whole. */
export class LineBuffer {
  lines: Line[] = []
  readonly output: Output
  readonly keep: KeepMatcher
  readonly patterns = new Patterns()
  /** The number of the line before the first. */
  readonly offset: number
  separator: Line | undefined
  lastNumber: number
  counts: RoleCounts = { test: 0, error: 0, warning: 0 }
  /** No line has been dropped. */
  isComplete = true
  /** Some lines were left out of the patterns, so their counts may fall short. */
  hasSkipped = false
  /** Nothing confirms that a test failed, so no line is counted as naming one. */
  hasNoFailedTest = false
  readonly wrapping: ReturnType<typeof wrappingOf>
  readonly #maxLineChars: number
  readonly #heads = new Heads()
  #part: Part = { stderr: false, amongPasses: false }
  #ordinal = 0
  /** The last line and its raw text, while a copy of it may follow. */
  #last: Line | undefined
  #lastRaw: string | undefined
  #linesLeft = FIRST_WINDOW_LINES
  #charsLeft = WINDOW_CHARS
  #ownRead: Reader['read']
  #skim: Reader['skim']

  constructor(output: Output, limits: Limits, offset: number) {
    this.output = output
    this.keep = keepMatcher(limits.keepPatterns)
    this.offset = this.lastNumber = offset
    this.#maxLineChars = limits.maxLineChars
    // A file that is read keeps its lines as they are, so that an edit can quote them.
    this.wrapping = output.gutter ? {} : wrappingOf(output.text.head, output.text.tail)
  }

  /** Reads the whole output in bounded memory. */
  async readAll({ budgetChars, endLines, focus, read, skim, rank }: Reader): Promise<void> {
    this.#ownRead = read
    this.#skim = skim
    if (skim) this.#linesLeft = WINDOW_LINES
    for await (const batch of readLines(this.output, focus, { offset: this.offset, inParts: !read })) {
      this.#add(batch)
      if (this.#linesLeft >= 0 && this.#charsLeft >= 0) continue
      await setImmediate()
      this.#lastRaw = undefined
      rank()
      this.#thin(budgetChars, endLines)
    }
  }

  /** Finds the patterns of those of `lines` that have not been looked at yet. */
  learn(lines: readonly Line[]): void {
    for (const line of lines) line.pattern ??= (line.pattern === null ? undefined : this.patterns.add(line.body, line.ordinal, line.isRoutine, line.copies)) ?? null
  }

  #add({ first, lines, stream, isPart }: LineBatch): void {
    if (stream === 'separator') {
      this.#part = { stderr: true, amongPasses: false }
      this.#hold((this.separator = new Line('', readLine(STDERR_LINE), first, this.#ordinal++, this.#part, this.counts)))
      this.#heads.headOf(this.separator)
      this.separator.pattern = null
      this.#lastRaw = undefined
    } else {
      for (let at = 0; at < lines.length; at++) {
        // Any batch may be the last, whose ending a view shows.
        if (at < lines.length - NEIGHBOURS_KEPT && this.#skim?.(lines[at]!, first + at)) this.#ordinal++
        else this.#addLine(lines[at]!, first + at, first + at === this.lastNumber, isPart)
      }
    }
    this.lastNumber = first + lines.length - 1
    this.isComplete &&= this.lines.length === this.#ordinal
  }

  /** An enormous line may have begun in the batch before, and may go on in the next. */
  #addLine(raw: string, number: number, hasBegun: boolean, goesOn: boolean): void {
    if (raw === this.#lastRaw && !goesOn && !this.#ownRead && number - 1 !== this.output.lastQuotableLine) {
      this.#last!.copies++
      this.counts = countsAfter(this.#last!, this.counts)
      return
    }
    const text = cleanLine(raw)
    const pieces = !this.#ownRead && text.includes(RETURN_MARK) && raw.includes('\r') ? text.split(RETURN_MARK) : undefined
    this.#charsLeft -= raw.length
    this.#lastRaw = undefined
    if (hasBegun || goesOn || (pieces && pieces.length > MAX_JOINED_PIECES)) {
      for (const [at, piece] of (pieces ?? [text]).entries()) {
        const isLast = at === (pieces?.length ?? 1) - 1 && !goesOn
        this.#read('', piece, number).piece = isLast ? 'last' : at === 0 && !hasBegun ? 'first' : 'middle'
      }
    } else {
      this.#last = this.#read(raw, text, number)
      this.#lastRaw = raw
    }
  }

  #read(raw: string, text: string, number: number): Line {
    const reading = this.#ownRead ? this.#ownRead(text, number) : readLine(text, this.wrapping)
    const line = new Line(raw, reading, number, this.#ordinal++, this.#part, this.counts)
    line.isRed = raw.length > text.length + 2 && RED.test(raw)
    if (isReport(reading.rule)) this.#report(line, reading.rule)
    else if (line.isRed && !line.role && !this.#ownRead) line.report = RED_TEXT
    line.isClipped = this.wrapping.hasEvents === true && reading.text.startsWith(CLIP_MARK)
    line.head = this.#heads.headOf(line)
    const match = this.keep.hasOwn ? this.keep.findOwn(reading.text) : -1
    if (match >= 0) reading.focus = match
    line.matchesOwnPattern = match >= 0
    if (text.length > this.#maxLineChars) line.clipTo(this.#maxLineChars)
    this.#linesLeft -= line.report ? REPORT_COST : 1
    this.counts = countsAfter(line, this.counts)
    if (number > (this.output.lastQuotableLine ?? Infinity)) this.isComplete = false
    else {
      this.#hold(line)
      this.#recount(readErrorRecord(this.lines))
    }
    return line
  }

  /** Gives a line the rule of its report, and starts a new part with it where it heads one. */
  #report(line: Line, rule: Rule): void {
    const endsPasses = rule.opens === 'failures' || line.body.startsWith('===')
    const amongPasses = rule.opens === 'passes' || (this.#part.amongPasses && !endsPasses)
    if (rule.role === 'command' || amongPasses !== this.#part.amongPasses) line.part = this.#part = { ...this.#part, amongPasses }
    if (!amongPasses || rule.opens) line.report = rule
  }

  #hold(line: Line): void {
    line.index = this.lines.push(line) - 1
  }

  /** Counts again from a line on, after its role and those below it have changed. */
  #recount(from: Line | undefined): void {
    if (!from) return
    this.counts = from.counts
    for (const line of this.lines.slice(from.index)) {
      line.counts = this.counts
      this.counts = countsAfter(line, this.counts, 1 + line.copies)
    }
  }

  /** Drops the lines that are out of the running, by the priorities that they have just been given. */
  #thin(budgetChars: number, endLines: number): void {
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

  /** The index of the first held line whose `key` is at least `value`. */
  indexOf(key: 'number' | 'ordinal', value: number): number {
    return firstIndex(this.lines.length, (at) => this.lines[at]![key] >= value)
  }

  /** Whether the model has been shown this line before. */
  isSeen({ number }: Line): boolean {
    return this.output.seen?.some(({ first, last }) => first <= number && number <= last) === true
  }

  /** How many lines follow this one in its stream. */
  linesAfter(line: Line): number {
    return (line.part.stderr ? this.lastNumber : (this.separator?.number ?? this.lastNumber)) - line.number
  }
}

function countsAfter({ report }: Line, before: RoleCounts, times = 1): RoleCounts {
  const role = report?.role
  return role === 'test' || role === 'error' || role === 'warning' ? { ...before, [role]: before[role] + times } : before
}
