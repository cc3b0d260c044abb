import { CLIP_MARK } from '@dsh-context/shared'
import { RETURN_MARK } from '../../text/clean.ts'
import { clip } from '../../text/clip.ts'
import { counted } from '../../text/notes.ts'
import { renderRow } from '../../text/rows.ts'
import type { GapRow, LineRow, Output, Row } from '../types.ts'
import type { LineBuffer } from './buffer.ts'
import type { Line, RoleCounts } from './line.ts'

/** Lines that are shown together or not at all. */
export interface Choice {
  lines: readonly Line[]
  /** For those of the lines that have no reason of their own. */
  why?: string
  /** Longer lines are clipped to this, unless another choice gives them more. */
  width?: number
}

/** No gap's marker is longer than this. */
const MAX_GAP_CHARS = 60
const PADDING = /(?<=\S) {3,}/g

/** A view under construction. */
export class Pack {
  readonly #buffer: LineBuffer
  readonly #output: Output
  readonly #squeezes: boolean
  readonly #taken: Choice[] = []

  constructor(buffer: LineBuffer, output: Output, squeezes: boolean) {
    this.#buffer = buffer
    this.#output = output
    this.#squeezes = squeezes
  }

  /** Takes choices in order while the view stays within `budgetChars`, and returns how many. */
  take(choices: readonly Choice[], budgetChars: number): number {
    let low = 0
    for (let high = this.#mostThatFit(choices, budgetChars), count = high; low < high; count = Math.ceil((low + high) / 2)) {
      if (this.#charsOf(this.rows(choices.slice(0, count))) <= budgetChars) low = count
      else high = count - 1
    }
    this.#taken.push(...choices.slice(0, low))
    return low
  }

  /** The rows of what has been taken, and of `further` choices. */
  rows(further: readonly Choice[] = []): Row[] {
    const chosen = new Map<Line, Choice>()
    for (const choice of [...this.#taken, ...further]) {
      for (const line of choice.lines) if (!chosen.has(line) || choice.width === undefined) chosen.set(line, choice)
    }
    const rows: Row[] = []
    let above: Line | undefined
    for (const line of [...chosen.keys()].toSorted((a, b) => a.index - b.index)) {
      const row = this.#row(line, chosen.get(line)!)
      if (above?.number === line.number) rows.push(joinPieces(rows.pop() as LineRow, row, above.ordinal + 1 === line.ordinal))
      else rows.push(...this.#between(above, line), row)
      above = line
    }
    return [...rows, ...this.#between(above, undefined)]
  }

  /** No more choices can fit than do without any gap between their lines. */
  #mostThatFit(choices: readonly Choice[], budgetChars: number): number {
    const seen = new Set<Line>()
    let chars = -1
    for (const [at, choice] of choices.entries()) {
      for (const line of choice.lines) {
        if (!seen.has(line)) chars += this.#text(line, choice.width).length + 1
        if (chars > budgetChars) return at
        seen.add(line)
      }
    }
    return choices.length
  }

  #charsOf(rows: readonly Row[]): number {
    return rows.reduce((chars, row) => chars + renderRow(row, this.#output.gutter).length + 1, -1)
  }

  #text({ reading }: Line, width = Infinity): string {
    const text = clip(reading.text, width, reading.focus)
    return this.#squeezes ? text.replace(PADDING, '  ') : text
  }

  #row(line: Line, { why = '', width = Infinity }: Omit<Choice, 'lines'>): LineRow {
    const { number, piece, isClipped, reading } = line
    const text = (piece && piece !== 'first' ? CLIP_MARK : '') + this.#text(line, width) + (piece && piece !== 'last' ? CLIP_MARK : '')
    const row: LineRow = { type: 'line', number, text, why: line.why || why }
    if (piece || isClipped || reading.text.length > width) row.clipped = true
    return row
  }

  /** What lies between two shown lines: a gap, or the lines themselves where they are no longer than its marker. */
  #between(above: Line | undefined, below: Line | undefined): Row[] {
    const first = (above?.number ?? this.#buffer.offset) + 1
    const last = below ? below.number - 1 : this.#buffer.lastNumber
    if (first > last) return []
    const gaps = this.#gaps(above, below, first, last)
    if (!above || last - first > MAX_GAP_CHARS || (!below && above.copies === 0)) return gaps
    const rows: LineRow[] = []
    for (let line: Line | undefined = above, number = first, chars = 0; number <= last; number++) {
      if (number > line.number + line.copies) line = this.#buffer.lines[line.index + 1]
      if (!line || line.number > number || line.piece || (chars += line.reading.text.length) > MAX_GAP_CHARS) return gaps
      rows.push({ ...this.#row(line, {}), number, why: 'shorter than a gap' })
    }
    return this.#charsOf(rows) <= this.#charsOf(gaps) ? rows : gaps
  }

  #gaps(above: Line | undefined, below: Line | undefined, first: number, last: number): GapRow[] {
    const isCopies = above?.body && above.number + above.copies === last
    const note = isCopies ? `${counted(above.copies, 'repeat')} of the line above` : hiddenReports(above, below?.counts ?? this.#buffer.counts)
    if (note) return [{ type: 'gap', first, last, note }]
    const gaps: GapRow[] = []
    let next = first
    for (const seen of this.#output.seen ?? []) {
      const [from, to] = [Math.max(seen.first, first), Math.min(seen.last, last)]
      // A run of seen lines gives its note to the gap that hides most of it.
      if (2 * (to - from) <= seen.last - seen.first) continue
      if (from > next) gaps.push({ type: 'gap', first: next, last: from - 1 })
      gaps.push({ ...seen, type: 'gap', first: from, last: to })
      next = to + 1
    }
    return next > last ? gaps : [...gaps, { type: 'gap', first: next, last }]
  }
}

/** The pieces of one line share a row. The marks between two of them become one, or the carriage return that is all that parts them. */
function joinPieces(left: LineRow, right: LineRow, areNeighbours: boolean): LineRow {
  return { ...left, text: left.text.slice(0, -CLIP_MARK.length) + (areNeighbours ? RETURN_MARK : CLIP_MARK) + right.text.slice(CLIP_MARK.length) }
}

/** Counts the most serious kind of line between `above` and the line that has the counts `after`. */
function hiddenReports(above: Line | undefined, after: RoleCounts): string | undefined {
  const hidden = (role: keyof RoleCounts): number => after[role] - (above?.counts[role] ?? 0) - Number(above?.report?.role === role)
  if (hidden('test') > 0) return counted(hidden('test'), 'failed-test line')
  // The errors under a failed test's name are its own report, and no news.
  if (above?.report?.role === 'test' && hidden('error') <= 2) return undefined
  if (hidden('error') > 0) return counted(hidden('error'), 'error line')
  return hidden('warning') > 0 ? counted(hidden('warning'), 'warning line') : undefined
}
