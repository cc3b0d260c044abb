// Hands the lines of a buffer to the packer, and says what the gaps between them hide.
import { counted, ownRow } from '../../text/notes.ts'
import { renderRows } from '../../text/rows.ts'
import { Pack } from '../pack.ts'
import { VARYING } from '../template.ts'
import type { GapRow, LineRow, NoteRow, Row } from '../types.ts'
import type { LineBuffer } from './buffer.ts'
import { headsOf } from './heads.ts'
import type { Line, RoleCounts } from './line.ts'
import type { Bulk } from './standouts.ts'

/** A long line first gets this much room, and competes for the rest at a fraction of its priority. */
export const FIRST_WIDTH = 320
const WIDENING = { picked: 0.85, other: 0.35 }
/** After a choice that does not fit, this many more are tried. */
const LAST_TRIES = 3
/** No gap's marker is longer than this. */
const MAX_GAP_CHARS = 60
/** A gap that hides more than routine lines must save this much, to be worth the break in the text. */
const MIN_SAVED_CHARS = 35
/** Fewer lines than this are not summed up, and no view has more such rows. */
const MIN_BULK_LINES = 20
const MAX_BULKS = 8
const MAX_TEMPLATE_CHARS = 160
const MAX_OPEN_WORDS = 8
const MAX_COUNTED_VALUES = 4
/** A sum needs a fixed word or counts of values, since `300× “… …”` says nothing. */
const SPELT_WORD = /(?<![^\s"'([=])[\p{L}\d]{3}\S*(?<!…)(?!\S)/u
const TIME = /(?<![\d:])(?:\d{4}-\d\d-\d\d(?=[T ]\d))?[T ]?(\d\d:\d\d:\d\d)/

export interface PageOptions {
  /** Respells a row, such as a hit without its path. */
  respell?(row: LineRow, line: Line): LineRow
  /** The note of a gap that has none of its own. */
  gapNote?(first: number): string | undefined
}

export class Page {
  readonly pack: Pack
  readonly #buffer: LineBuffer
  readonly #options: PageOptions
  readonly #sums = new Map<NoteRow, Bulk['group']>()

  constructor(buffer: LineBuffer, budgetChars: number, options: PageOptions = {}) {
    this.#buffer = buffer
    this.#options = options
    const { offset, lastNumber, output, separator } = buffer
    this.pack = new Pack({ first: offset + 1, last: lastNumber, budgetChars, gutter: output.gutter, hidden: (first, last) => this.#hidden(first, last) })
    if (separator) this.pack.take([separator.row('stream separator')])
  }

  row(line: Line, why = line.why, width = Infinity): LineRow {
    const row = line.row(why, width)
    return this.#options.respell?.(row, line) ?? row
  }

  /** Takes lines one by one, for as long as they leave `keepFree` characters. Tells whether it took them all. */
  takeEach(lines: readonly Line[], why: string, keepFree = 0, width = Infinity): boolean {
    return lines.every((line) => this.pack.take([this.row(line, why, width)], keepFree))
  }

  /** Takes all of these lines or none. */
  takeAll(lines: readonly Line[], why: string, keepFree = 0): boolean {
    let room = 2 * this.pack.room + MAX_GAP_CHARS
    return lines.every(({ number, body }) => this.pack.has(number) || (room -= body.length) >= 0) && this.pack.take(lines.map((line) => this.row(line, why)), keepFree)
  }

  /** Takes the lines and sums on offer, the highest priority first. Tells whether all fitted. A line outside a failure brings those that it stands under. */
  takeByPriority(bulks: readonly Bulk[], keepFree = 0): boolean {
    const choices: { priority: number; rows(): Row[] }[] = []
    for (const line of this.#buffer.lines) {
      const { priority } = line
      if (priority <= 0) continue
      const lines = (): Line[] => (line.needsHeads && !line.inBlock ? [line, ...headsOf(line)] : [line])
      choices.push({ priority, rows: () => lines().map((each) => this.row(each, each.why || 'a line below it is shown', FIRST_WIDTH)) })
      if (line.reading.text.length > FIRST_WIDTH) choices.push({ priority: priority * (line.needsHeads ? WIDENING.picked : WIDENING.other), rows: () => [this.row(line)] })
    }
    // The lines of one record come equally often, so its head speaks for them all.
    const isInStep = ({ first, group }: Bulk): boolean => this.#buffer.lines[first.index - 1]?.pattern?.all.count === group.count
    const largest = bulks.filter((bulk) => bulk.group.count >= MIN_BULK_LINES && !bulk.first.head && !isInStep(bulk)).toSorted((a, b) => b.priority - a.priority || b.group.count - a.group.count)
    for (const bulk of largest.slice(0, MAX_BULKS)) choices.push({ priority: bulk.priority, rows: () => this.#sumOf(bulk) })
    let tries = LAST_TRIES
    for (const choice of choices.toSorted((a, b) => b.priority - a.priority)) {
      if ((!this.pack.take(choice.rows(), keepFree) || tries < LAST_TRIES) && tries-- === 0) break
    }
    return tries === LAST_TRIES
  }

  /** The finished view. A sum of lines that are all shown is left out. */
  rows(): Row[] {
    for (const [note, { members, count, last }] of this.#sums) {
      const { lines } = this.#buffer
      const isShown = (ordinal: number): boolean => this.pack.has(lines[this.#buffer.indexOf('ordinal', ordinal)]?.number ?? 0)
      if (count <= lines.length && [...members, last - 1, last].every(isShown)) this.pack.drop(note)
    }
    return this.pack.rows()
  }

  /** As in `975× “api-2 GET /v1/orders/… 503 …”, lines 3714-4545, from 03:01:53 to 03:15:44`. There is none where it could be wrong. */
  #sumOf({ pattern, group, first }: Bulk): Row[] {
    const buffer = this.#buffer
    const [start, end] = [group.members[0]!, group.last].map((ordinal) => buffer.lines[buffer.indexOf('ordinal', ordinal)])
    const template = `${group.template ?? ''}`
    if (start !== first || end?.ordinal !== group.last || first.piece || template.length > MAX_TEMPLATE_CHARS || template.split(VARYING).length > MAX_OPEN_WORDS + 1) return []
    if (buffer.patterns.mayOverlap(pattern, group.template!)) return []
    const [from, to] = [first, end].map(({ reading }) => TIME.exec(reading.text.slice(0, 100)))
    const isOneDay = from?.[0].slice(0, -8) === to?.[0].slice(0, -8)
    const times = from && to && from[0] !== to[0] ? `, from ${isOneDay ? from[1] : from[0]} to ${isOneDay ? to[1] : to[0]}` : ''
    const states = group === pattern.all ? pattern.states(MAX_COUNTED_VALUES).filter((values) => values.every(({ word }) => word.length > 2)) : []
    const counts = states.map((values) => `; ${values.map(({ word, count }) => `${count}× ${word}`).join(', ')}`).join('')
    if (!SPELT_WORD.test(template) && states.length === 0) return []
    const quotes = [first, end, ...states.flat().flatMap(({ id }) => buffer.lines[buffer.indexOf('ordinal', id)] ?? [])].map(({ number }) => number)
    const what = template.includes(VARYING) ? `“${template}”` : 'the line above'
    const note = { ...ownRow(`${group.count}× ${what}, lines ${first.number}-${end.number + end.copies}${times}${counts}`), at: first.number, quotes }
    if ([...this.#sums.keys()].some(({ text }) => text === note.text)) return []
    this.#sums.set(note, group)
    return [this.row(first, first.why, FIRST_WIDTH), note]
  }

  /** A gap, or the lines themselves where they are hardly longer than its marker. */
  #hidden(first: number, last: number): Row[] {
    const buffer = this.#buffer
    const from = buffer.indexOf('number', first)
    const above = buffer.lines[from - 1]
    const gaps = this.#gaps(above, buffer.lines[buffer.indexOf('number', last + 1)], first, last)
    if (!above || last - first > MAX_GAP_CHARS || (last === buffer.lastNumber && above.copies === 0)) return gaps
    const rows: LineRow[] = []
    let isTold = true
    for (let line: Line | undefined = above, number = first, chars = 0; number <= last; number++) {
      if (number > line.number + line.copies) line = buffer.lines[line.index + 1]
      if (!line || line.number > number || line.piece || (chars += line.reading.text.length) > MAX_GAP_CHARS + MIN_SAVED_CHARS) return gaps
      isTold &&= !line.alwaysFolds && line.number === number
      rows.push({ ...line.row('shorter than a gap'), number })
    }
    const { gutter } = buffer.output
    return renderRows(rows, gutter).length <= renderRows(gaps).length + (isTold ? MIN_SAVED_CHARS : 0) ? rows : gaps
  }

  #gaps(above: Line | undefined, below: Line | undefined, first: number, last: number): GapRow[] {
    const { counts, output, hasNoFailedTest } = this.#buffer
    const isCopies = above?.body && above.number + above.copies === last && above.number === first - 1
    const note = isCopies ? `${counted(above.copies, 'repeat')} of the line above` : (this.#options.gapNote?.(first) ?? hiddenReports(above, below?.counts ?? counts, hasNoFailedTest))
    if (note) return [{ type: 'gap', first, last, note }]
    const gaps: GapRow[] = []
    let next = first
    for (const seen of output.seen ?? []) {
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

/** Counts the most serious kind of line between `above` and the line that has the counts `after`. */
function hiddenReports(above: Line | undefined, after: RoleCounts, hasNoFailedTest: boolean): string | undefined {
  const hidden = (role: keyof RoleCounts): number => after[role] - (above?.counts[role] ?? 0) - Number(above?.report?.role === role)
  if (hidden('test') > 0 && !hasNoFailedTest) return counted(hidden('test'), 'failure line')
  // The errors under a failed test's name are its own report, and no news.
  if (above?.report?.role === 'test' && hidden('error') <= 2) return undefined
  if (hidden('error') > 0) return counted(hidden('error'), 'error line')
  return hidden('warning') > 0 ? counted(hidden('warning'), 'warning line') : undefined
}
