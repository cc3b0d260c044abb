import { CLIP_MARK, formatGap } from '@dsh-context/shared'
import { RETURN_MARK } from '../../text/clean.ts'
import { counted } from '../../text/notes.ts'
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

/** No gap's marker is longer than this, so no more lines can be shorter than one. */
const MAX_GAP_CHARS = 60
const PADDING = /(?<=\S) {3,}/g
/** After a choice that does not fit, this many more are tried. */
const LAST_TRIES = 4

/** A view under construction. */
export class Pack {
  readonly #buffer: LineBuffer
  readonly #output: Output
  readonly #offset: number
  readonly #squeezes: boolean
  readonly #indexes = new Map<Line, number>()
  #taken: Choice[] = []

  constructor(buffer: LineBuffer, output: Output, offset: number, squeezes: boolean) {
    this.#buffer = buffer
    this.#output = output
    this.#offset = offset
    this.#squeezes = squeezes
  }

  /** Takes choices in order while the view stays within `budgetChars`, and returns how many. */
  take(choices: readonly Choice[], budgetChars: number): number {
    // No more can fit than do without any gap between them.
    let left = budgetChars
    const counted = new Set<Line>()
    const overflow = choices.findIndex(({ lines, width }) => lines.some((line) => counted.size < counted.add(line).size && (left -= this.#text(line, width).length + 1) < -1))
    let [low, high] = [0, overflow < 0 ? choices.length : overflow]
    for (let count = high; low < high; count = Math.ceil((low + high) / 2)) {
      if (this.#charsOf(this.#rowsOf([...this.#taken, ...choices.slice(0, count)])) <= budgetChars) low = count
      else high = count - 1
    }
    this.#taken.push(...choices.slice(0, low))
    return low
  }

  /** The same, but it looks a little past a choice that does not fit. */
  takeMost(choices: readonly Choice[], budgetChars: number): boolean {
    let next = this.take(choices, budgetChars)
    const tookAll = next === choices.length
    for (let tries = 0; tries < LAST_TRIES && ++next < choices.length && this.take([choices[next]!], budgetChars) >= 0; tries++);
    return tookAll
  }

  rows(): Row[] {
    return this.#rowsOf(this.#taken)
  }

  #charsOf(rows: readonly Row[]): number {
    let chars = -1
    for (const row of rows) chars += 1 + (row.type === 'gap' ? formatGap(row).length : row.text.length + (row.type === 'line' ? (this.#output.gutter?.(row.number).length ?? 0) : 0))
    return chars
  }

  #text(line: Line, width?: number): string {
    return this.#squeezes ? line.text(width).replace(PADDING, '  ') : line.text(width)
  }

  #indexOf(line: Line): number {
    const { lines } = this.#buffer
    if (lines.at(-1)!.ordinal === lines.length - 1) return line.ordinal
    if (this.#indexes.size === 0) for (const [at, each] of lines.entries()) this.#indexes.set(each, at)
    return this.#indexes.get(line)!
  }

  #rowsOf(choices: readonly Choice[]): Row[] {
    const chosen = new Map<Line, Choice>()
    for (const choice of choices) for (const line of choice.lines) if (!chosen.has(line) || choice.width === undefined) chosen.set(line, choice)
    const rows: Row[] = []
    let above: Line | undefined
    for (const line of [...chosen.keys()].sort((a, b) => a.ordinal - b.ordinal)) {
      const { why = '', width } = chosen.get(line)!
      this.#addBetween(rows, above, line)
      this.#addLine(rows, line, line.why || why, width)
      above = line
    }
    this.#addBetween(rows, above, undefined)
    return rows
  }

  /** The pieces of one line share a row, with a mark wherever some are left out. */
  #addLine(rows: Row[], line: Line, why: string, width?: number): void {
    const text = this.#text(line, width)
    const row: LineRow = { type: 'line', number: line.number, text, why }
    if (line.isClipped || line.reading.text.length > (width ?? Infinity)) row.clipped = true
    if (!line.isPiece) return void rows.push(row)
    const at = this.#indexOf(line)
    const { lines } = this.#buffer
    const last = rows.at(-1)
    const start = last?.type === 'line' && last.number === line.number ? (rows.pop() as LineRow) : undefined
    const isWholeBefore = line.follows(lines[at - 1]) ? lines[at - 1]!.number < line.number : line.ordinal === 0
    const isWholeAfter = lines[at + 1]?.follows(line) ? lines[at + 1]!.number > line.number : at === lines.length - 1 || lines[at + 1] === this.#buffer.separator
    const before = start ? (this.#lastPiece === line.ordinal - 1 ? start.text.slice(0, -CLIP_MARK.length) + RETURN_MARK : start.text) : isWholeBefore ? '' : CLIP_MARK
    this.#lastPiece = line.ordinal
    row.text = before + text + (isWholeAfter ? '' : CLIP_MARK)
    if (row.text.includes(CLIP_MARK)) row.clipped = true
    rows.push(row)
  }

  #lastPiece = -1

  /** What lies between two shown lines: a gap, or the lines themselves where they are no longer than its marker. */
  #addBetween(rows: Row[], above: Line | undefined, below: Line | undefined): void {
    const first = (above?.number ?? this.#offset) + 1
    const last = below ? below.number - 1 : this.#buffer.lastNumber
    if (first > last) return
    const gaps = this.#gaps(above, below, first, last)
    const filling = last - first < MAX_GAP_CHARS && above && (below || above.copies > 0) ? this.#linesAfter(above, last) : undefined
    rows.push(...(filling && this.#charsOf(filling) <= this.#charsOf(gaps) ? filling : gaps))
  }

  /** The rows of the lines after `above` as far as number `last`, if they are all held, whole and short. */
  #linesAfter(above: Line, last: number): LineRow[] | undefined {
    const { lines } = this.#buffer
    const rows: LineRow[] = []
    for (let at = this.#indexOf(above), number = above.number + 1, chars = 0; number <= last; number++) {
      if (number > lines[at]!.number + lines[at]!.copies) at++
      const line = lines[at]
      if (!line || line.number > number || line.isPiece || line.isClipped || (chars += line.text().length) > MAX_GAP_CHARS) return undefined
      rows.push({ type: 'line', number, text: this.#text(line), why: 'shorter than a gap' })
    }
    return rows
  }

  #gaps(above: Line | undefined, below: Line | undefined, first: number, last: number): GapRow[] {
    const isCopies = above?.body && above.number + above.copies === last
    const note = isCopies ? `${counted(above.copies, 'repeat')} of the line above` : hiddenReports(above, below?.counts ?? this.#buffer.counts)
    if (note) return [{ type: 'gap', first, last, note }]
    const gaps: GapRow[] = []
    let next = first
    for (const seen of this.#output.seen ?? []) {
      // A note may say where the whole run was seen, so a run keeps it only if most of it is hidden here.
      const [from, to] = [Math.max(seen.first, first), Math.min(seen.last, last)]
      if (2 * (to - from) <= seen.last - seen.first) continue
      if (from > next) gaps.push({ type: 'gap', first: next, last: from - 1 })
      gaps.push({ ...seen, type: 'gap', first: from, last: to })
      next = to + 1
    }
    return next > last ? gaps : [...gaps, { type: 'gap', first: next, last }]
  }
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
