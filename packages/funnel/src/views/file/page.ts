import { formatGap, type Gap } from '@dsh-context/shared'
import { clip } from '../../text/clip.ts'
import { note } from '../../text/notes.ts'
import { renderRow } from '../../text/rows.ts'
import type { LineRow, Output, Row, Selection } from '../types.ts'
import type { OutlineEntry } from './outline.ts'
import type { LineSpan } from './sections.ts'

const BEGINNING = 'the beginning'
const MIN_CLIPPED_CHARS = 20

/** The lines that are chosen so far, and the room that they leave. Lines that the model has seen count as chosen. */
export class Page {
  room: number
  readonly #lines: string[]
  readonly #totalLines: number
  readonly #offset: number
  readonly #gutter: Output['gutter']
  /** What stands for each line, counted from 0. All lines of a repeat have the same row. */
  readonly #rows = new Map<number, Row>()
  readonly #gapChars: number
  readonly #budgetChars: number

  constructor(lines: string[], totalLines: number, offset: number, { gutter, seen = [] }: Output, budgetChars: number) {
    this.#lines = lines
    this.#totalLines = totalLines
    this.#offset = offset
    this.#gutter = gutter
    this.#budgetChars = budgetChars
    this.#gapChars = formatGap({ first: offset + totalLines, last: offset + totalLines + 1 }).length + 1
    this.room = budgetChars + '\n'.length - this.#gapChars
    for (const gap of offset === 0 ? seen : []) this.#refer(gap, budgetChars / 2)
  }

  hides(line: number): boolean {
    return !this.#rows.has(line - this.#offset - 1)
  }

  /** Shows all of a span if that leaves `reservedChars`, or else none of it. */
  show({ start, end }: LineSpan, why: string, reservedChars: number): boolean {
    const rows: [number, Row][] = []
    let room = this.room - this.#gapChars * this.#gapsAddedBy(start, end)
    for (let at = start; at < end && room >= reservedChars; at++) {
      if (this.#rows.has(at)) continue
      rows.push([at, this.#rowAt(at, why)])
      room -= this.#costOf(rows.at(-1)![1])
    }
    if (room < reservedChars) return false
    for (const [at, row] of rows) this.#rows.set(at, row)
    this.room = room
    return true
  }

  /** Shows whole lines from the top on, and returns where it stopped. */
  showBeginning(reservedChars: number): number {
    let at = 0
    while (at < this.#lines.length && (this.#rows.has(at) || this.show({ start: at, end: at + 1 }, BEGINNING, reservedChars))) at++
    return at
  }

  /** Gives the beginning all the room that is left. It clips a line only if that could never be shown whole. */
  fill(reservedChars: number): void {
    const at = this.showBeginning(reservedChars)
    if (at === this.#lines.length) return
    const row = this.#rowAt(at, BEGINNING)
    const room = this.room - this.#gapChars * this.#gapsAddedBy(at, at + 1)
    const width = Math.floor(room - reservedChars - this.#costOf({ ...row, text: '' }))
    if (width < MIN_CLIPPED_CHARS || (at > 0 && row.text.length < this.#budgetChars / 2)) return
    const clipped = { ...row, text: clip(row.text, width), clipped: true }
    this.#rows.set(at, clipped)
    this.room = room - this.#costOf(clipped)
  }

  finish(heading: string, entries: OutlineEntry[]): Selection {
    const rows: Row[] = []
    let listed = 0
    let next = this.#offset + 1
    const skipTo = (line: number): void => {
      if (line > next) rows.push({ type: 'gap', first: next, last: line - 1 })
      for (; listed < entries.length && entries[listed]!.number < line; listed++) {
        const { text, quotes } = entries[listed]!
        rows.push(...(listed === 0 ? [note(heading)] : []), { type: 'note', text, quotes })
      }
    }
    for (const [at, row] of [...this.#rows].toSorted(([a], [b]) => a - b)) {
      skipTo(this.#offset + at + 1)
      if (row !== rows.at(-1)) rows.push(row)
      next = this.#offset + at + 2
    }
    skipTo(this.#offset + this.#totalLines + 1)
    return { rows, totalLines: this.#totalLines }
  }

  #refer(gap: Gap, reservedChars: number): void {
    const row: Row = { type: 'gap', ...gap }
    const room = this.room - this.#costOf(row) - this.#gapChars * this.#gapsAddedBy(gap.first - 1, gap.last)
    if (room < reservedChars) return
    for (let at = gap.first - 1; at < gap.last; at++) this.#rows.set(at, row)
    this.room = room
  }

  /** Filling a span may split a gap in two, and closes those that lie inside it. */
  #gapsAddedBy(start: number, end: number): number {
    const isHidden = (at: number): boolean => at >= 0 && at < this.#totalLines && !this.#rows.has(at)
    let added = Number(isHidden(end) && isHidden(end - 1))
    for (let at = start; at < end; at++) if (isHidden(at) && !isHidden(at - 1)) added--
    return added
  }

  #rowAt(at: number, why: string): LineRow {
    return { type: 'line', number: this.#offset + at + 1, text: this.#lines[at]!, why }
  }

  #costOf(row: Row): number {
    return renderRow(row, this.#gutter).length + 1
  }
}
