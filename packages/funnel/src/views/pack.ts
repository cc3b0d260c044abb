// The only code that fits a budget and writes gaps. A view hands it rows, the most useful first.
import { CLIP_MARK } from '@dsh-context/shared'
import { markEndings, RETURN_MARK } from '../text/clean.ts'
import { note, ownRow } from '../text/notes.ts'
import { renderRow, renderRows } from '../text/rows.ts'
import { firstIndex } from '../text/search.ts'
import type { GapRow, Gutter, LineRow, NoteRow, Row } from './types.ts'

export interface PackOptions {
  /** The numbers of the first and last line that the view must show or put under a gap. */
  first: number
  last: number
  budgetChars: number
  gutter?: Gutter
  /** The rows that stand for lines which are not shown. By default that is one plain gap. */
  hidden?(first: number, last: number): Row[]
}

/** A row that accounts for lines: the line itself, or a gap with a note of the view's own. */
type Covering = LineRow | GapRow

const firstOf = (row: Covering): number => (row.type === 'line' ? row.number : row.first)
const lastOf = (row: Covering): number => (row.type === 'line' ? row.number : row.last)
const pieceOf = (row: Covering): number => (row.type === 'line' && row.piece) || 0

/** A view under construction. */
export class Pack {
  readonly #options: PackOptions
  /** In the order of the output. */
  readonly #covering: Covering[] = []
  readonly #notes = new Set<NoteRow>()
  /** What takes back each change, the latest last. */
  readonly #undo: (() => void)[] = []
  #chars: number

  constructor(options: PackOptions) {
    this.#options = options
    this.#chars = this.#charsUpTo(undefined, undefined) - '\n'.length
  }

  /** How many characters are still free. */
  get room(): number {
    return this.#options.budgetChars - this.#chars
  }

  /** Whether a line is shown, or lies in a gap that was taken. */
  has(line: number): boolean {
    const row = this.#covering[this.#indexOf(line, 0)]
    return row !== undefined && firstOf(row) <= line
  }

  /** Takes all of `rows` if that leaves `keepFree` characters, or else none. A line that is there already can only get longer. */
  take(rows: Iterable<Row>, keepFree = 0): boolean {
    const before = this.#undo.length
    // The room can grow again as a line closes a gap, but not by more than the whole budget.
    for (const row of rows) if (this.room > -this.#options.budgetChars) this.#add(row)
    if (this.room >= keepFree || this.#undo.length === before) return this.room >= 0
    while (this.#undo.length > before) this.#undo.pop()!()
    return false
  }

  /** Takes choices in order until one does not fit, and returns how many it took. */
  takeWhileRoom(choices: Iterable<Iterable<Row>>, keepFree = 0): number {
    let taken = 0
    for (const rows of choices) {
      if (!this.take(rows, keepFree)) break
      taken++
    }
    return taken
  }

  /** Frees the room of a note that is no longer needed, such as an outline's entry for a line that is now shown. */
  drop(row: NoteRow): void {
    if (this.#notes.has(row)) this.#change(-row.text.length - 1, () => this.#notes.delete(row), () => this.#notes.add(row))
  }

  /** The finished view. It has no rows where the budget holds not even one gap. */
  rows(): Row[] {
    for (;;) {
      // Which line endings need a mark is known only now, so the last choice may have to go for them.
      const rows = markEndings(this.#assemble())
      if (renderRows(rows, this.#options.gutter).length <= this.#options.budgetChars) return rows
      if (this.#undo.length === 0) return []
      this.#undo.pop()!()
    }
  }

  #add(row: Row): void {
    if (row.type === 'note') return this.#notes.has(row) ? undefined : this.#change(row.text.length + 1, () => this.#notes.add(row), () => this.#notes.delete(row))
    const all = this.#covering
    const at = this.#indexOf(firstOf(row), pieceOf(row))
    const old = all[at] && firstOf(all[at]) <= lastOf(row) && (firstOf(all[at]) < firstOf(row) || pieceOf(all[at]) <= pieceOf(row)) ? all[at] : undefined
    if (old && !(old.type === 'line' && row.type === 'line' && old.clipped && row.text.length > old.text.length)) return
    const [above, below] = [all[at - 1], all[old ? at + 1 : at]]
    const charsWith = (middle: Covering): number => this.#charsUpTo(above, middle) + this.#charsUpTo(middle, below)
    const added = charsWith(row) - (old ? charsWith(old) : this.#charsUpTo(above, below))
    this.#change(added, () => all.splice(at, old ? 1 : 0, row), () => all.splice(at, 1, ...(old ? [old] : [])))
  }

  #change(chars: number, apply: () => void, revert: () => void): void {
    apply()
    this.#chars += chars
    this.#undo.push(() => {
      revert()
      this.#chars -= chars
    })
  }

  /** The index of the first row that does not end before this line, or this piece of it. */
  #indexOf(line: number, piece: number): number {
    return firstIndex(this.#covering.length, (at) => {
      const row = this.#covering[at]!
      return row.type === 'line' && row.number === line ? pieceOf(row) >= piece : lastOf(row) >= line
    })
  }

  /** What stands after `above`, up to and including `row`. Undefined stands for the start and for the end of the output. */
  #upTo(above: Covering | undefined, row: Covering | undefined): Row[] {
    const { first: start, last: end, hidden } = this.#options
    const [first, last] = [above ? lastOf(above) + 1 : start, row ? firstOf(row) - 1 : end]
    const rows: Row[] = first > last ? [] : (hidden?.(first, last) ?? [{ type: 'gap', first, last }])
    if (row?.type === 'line' && row.under && (above?.type !== 'line' || above.under !== row.under)) rows.push(ownRow(`in ${row.under}`))
    return row ? [...rows, row] : rows
  }

  #charsUpTo(above: Covering | undefined, row: Covering | undefined): number {
    return this.#upTo(above, row).reduce((chars, each) => chars + renderRow(each, this.#options.gutter).length + 1, 0)
  }

  #assemble(): Row[] {
    const notes = [...this.#notes].toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0)).values()
    let next = notes.next().value
    const rows: Row[] = []
    const addNotesUpTo = (line: number): void => {
      for (; next && (next.at ?? 0) <= line; next = notes.next().value) rows.push(next)
    }
    addNotesUpTo(0)
    for (const [at, covering] of [...this.#covering, undefined].entries()) {
      const above = this.#covering[at - 1]
      for (const row of this.#upTo(above, covering)) {
        if (row.type === 'line' && above?.type === 'line' && above.number === row.number) joinPiece(rows, row, pieceOf(row) === pieceOf(above) + 1)
        else rows.push(row)
        if (row.type !== 'note') addNotesUpTo(lastOf(row))
      }
    }
    addNotesUpTo(Infinity)
    return rows
  }
}

/** The pieces of one line share a row. The marks between two of them become one, or the carriage return that is all that parts them. */
function joinPiece(rows: Row[], right: LineRow, isNext: boolean): void {
  const at = rows.findLastIndex(({ type }) => type === 'line')
  const left = rows[at] as LineRow
  rows[at] = { ...left, text: left.text.slice(0, -CLIP_MARK.length) + (isNext ? RETURN_MARK : CLIP_MARK) + right.text.slice(CLIP_MARK.length) }
}

/** What a short part needs beyond its own length: its line break, or else one gap. */
const SLACK_CHARS = 40

/** The room for one part of a result, such as a stream: what it needs, up to its share or to what the other parts leave. */
export function shareOf(budgetChars: number, ownChars: number, otherChars: number, share: number): number {
  return Math.floor(Math.min(ownChars + SLACK_CHARS, Math.max(budgetChars * share, budgetChars - otherChars - SLACK_CHARS)))
}

/** For rows that are not lines, such as the shape of JSON: the most detailed that fit. `describe` aims at a size, and may overshoot it. */
export function mostThatFits(describe: (chars: number) => string[], budgetChars: number, leastChars: number): NoteRow[] {
  let rows: NoteRow[] = []
  for (let chars = budgetChars; chars >= leastChars; chars *= Math.min(0.95, budgetChars / renderRows(rows).length)) {
    rows = describe(chars).map(note)
    if (renderRows(rows).length < budgetChars) return rows
  }
  const pack = new Pack({ first: 1, last: 0, budgetChars: budgetChars - '\n…\n'.length })
  const taken = pack.takeWhileRoom(rows.map((row) => [row]))
  return taken > 0 ? [...rows.slice(0, taken), note('…')] : []
}
