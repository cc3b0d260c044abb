import { clip } from '../../text/clip.ts'
import { counted } from '../../text/notes.ts'
import { renderRow } from '../../text/rows.ts'
import type { GapRow, LineRow, Output, Row } from '../types.ts'
import { type Counts, NO_COUNTS, withSignal } from './counts.ts'
import type { Held } from './held.ts'
import type { Line } from './line.ts'

function describe(above: Line | undefined, after: Counts): string | undefined {
  const before = above?.counts ?? NO_COUNTS
  if (after.tests > before.tests) return counted(after.tests - before.tests, 'failed-test line')
  // The errors under a failed test's name are its own report, and no news.
  if (above?.signal?.role === 'test' && after.errors - before.errors <= 2) return undefined
  if (after.errors > before.errors) return counted(after.errors - before.errors, 'error line')
  if (after.warnings > before.warnings) return counted(after.warnings - before.warnings, 'warning line')
  return undefined
}

/** A view under construction, which knows its exact rendered size. Lines are named by their index among those held. */
export class Pack {
  readonly #held: Held
  readonly #gutter: Output['gutter']
  /** Ascending, between two sentinels. */
  readonly #shown: number[]
  readonly #rows = new Map<number, LineRow>()
  /** Counts a newline after every row. */
  #size: number

  constructor(held: Held, gutter: Output['gutter']) {
    this.#held = held
    this.#gutter = gutter
    this.#shown = [-1, held.lines.length]
    this.#size = this.#sizeOf(this.#gap(-1, held.lines.length))
  }

  get chars(): number {
    return Math.max(0, this.#size - 1)
  }

  /** Shows a line, or more of one already shown, if the view then stays within `budget`. */
  show(at: number, width: number, why: string, budget: number): boolean {
    const row = this.#row(at, width, why)
    const old = this.#rows.get(at)
    const added = new Map([[at, row]])
    let size = this.#size + this.#sizeOf(row) - this.#sizeOf(old)
    const slot = this.#slotOf(at)
    if (!old) {
      const before = this.#shown[slot - 1]!
      const after = this.#shown[slot]!
      size += this.#span(before, at, width, added) + this.#span(at, after, width, added) - this.#sizeOf(this.#gap(before, after))
    }
    if (size - 1 > budget) return false
    this.#size = size
    for (const [index, addedRow] of added) this.#rows.set(index, addedRow)
    if (!old) this.#shown.splice(slot, 0, ...[...added.keys()].toSorted((a, b) => a - b))
    return true
  }

  rows(): Row[] {
    const rows: (Row | undefined)[] = []
    for (const [slot, at] of this.#shown.slice(1).entries()) rows.push(this.#gap(this.#shown[slot]!, at), this.#rows.get(at))
    return rows.filter((row) => row !== undefined)
  }

  #slotOf(at: number): number {
    let low = 0
    let high = this.#shown.length - 1
    while (low < high) {
      const middle = (low + high) >> 1
      if (this.#shown[middle]! < at) low = middle + 1
      else high = middle
    }
    return low
  }

  /** The size of what lies between two shown lines: a gap, or the lines themselves where they are no longer than its marker. */
  #span(before: number, after: number, width: number, added: Map<number, LineRow>): number {
    const gap = this.#gap(before, after)
    const gapSize = this.#sizeOf(gap)
    if (!gap || before < 0 || after >= this.#held.lines.length || gap.last - gap.first !== after - before - 2) return gapSize
    const rows: [number, LineRow][] = []
    let size = 0
    for (let at = before + 1; at < after; at++) {
      const row = this.#row(at, width, 'shorter than a gap')
      size += this.#sizeOf(row)
      if (size > gapSize) return gapSize
      rows.push([at, row])
    }
    for (const [at, row] of rows) added.set(at, row)
    return size
  }

  #row(at: number, width: number, why: string): LineRow {
    const { number, text, focus } = this.#held.lines[at]!
    return { type: 'line', number, text: clip(text, width, focus), why }
  }

  #gap(before: number, after: number): GapRow | undefined {
    const { lines, totalLines } = this.#held
    const above: Line | undefined = lines[before]
    const below: Line | undefined = lines[after]
    const first = (above?.number ?? 0) + 1
    const last = below ? below.number - 1 : totalLines
    if (first > last) return undefined
    const end = below ? lines[after - 1] : this.#held.last
    const repeats = above?.body && end?.number === last && end.runStart === above.runStart
    const counts = below ? withSignal(below.counts, below.signal, -1) : (this.#held.last?.counts ?? NO_COUNTS)
    const note = repeats ? `${counted(last - first + 1, 'repeat')} of the line above` : describe(above, counts)
    return note ? { type: 'gap', first, last, note } : { type: 'gap', first, last }
  }

  #sizeOf(row: Row | undefined): number {
    return row ? renderRow(row, this.#gutter).length + 1 : 0
  }
}
