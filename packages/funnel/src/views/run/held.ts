import { type KeepMatcher, keepMatcher } from '../keep-patterns.ts'
import type { LineBatch } from '../../text/lines.ts'
import type { Limits } from '../types.ts'
import { withSignal } from './counts.ts'
import type { Line } from './line.ts'
import type { Offers } from './offers.ts'
import { Rarity } from './rarity.ts'
import { Scanner } from './scan.ts'

/** After this much new input, the lines that no view would show are dropped. */
const WINDOW_LINES = 4000
const WINDOW_CHARS = 3_000_000
/** Most logs end within this. In the others, small windows let lines die young, which keeps the heap small. */
const FIRST_WINDOW_LINES = 20_000
/** A line with a signal takes as long to rank as this many without. */
const SIGNAL_LINE_COST = 4
/** What outlives a window: the best lines for several views, each with its neighbours, and the latest, whose blocks may be unfinished. */
const VIEWS_KEPT = 3
const NEIGHBOURS_KEPT = 8
const LATEST_KEPT = 150
const ROW_OVERHEAD_CHARS = 20
/** Of a long run of identical lines, only this many and the last are held. */
const REPEATS_HELD = 8

/** The lines of a log that are still in the running, and what is known of the whole. */
export class Held {
  lines: Line[] = []
  readonly rarity = new Rarity()
  readonly keep: KeepMatcher
  /** The last line read, held or not. */
  last: Line | undefined
  totalLines = 0
  readonly #scanner: Scanner
  readonly #budgetChars: number
  readonly #lastQuotableLine: number
  #separator: Line | undefined
  /** The size of the text once cleaned, with a newline after each line. Counted only as far as the budget. */
  #cleanChars = 0
  #linesLeft = FIRST_WINDOW_LINES
  #newChars = 0

  constructor(limits: Limits, budgetChars: number, lastQuotableLine = Infinity) {
    this.keep = keepMatcher(limits.keepPatterns)
    this.#scanner = new Scanner(this.keep, limits.maxLineChars)
    this.#budgetChars = budgetChars
    this.#lastQuotableLine = lastQuotableLine
  }

  add({ first, lines, stream }: LineBatch): void {
    this.totalLines = first + lines.length - 1
    if (stream === 'separator') {
      this.lines.push((this.#separator = this.last = this.#scanner.separator(first)))
      return
    }
    for (let at = 0; at < lines.length; at++) {
      const raw = lines[at]!
      if (at > 0 && this.#foldsRepeat(this.last!, raw, lines[at - 1]!)) continue
      const line = (this.last = this.#scanner.scan(raw, first + at))
      this.rarity.add(line.shape)
      if (this.mayFitWhole) this.#cleanChars += line.text.length + 1
      this.#newChars += raw.length
      this.#linesLeft -= line.signal ? SIGNAL_LINE_COST : 1
      if (line.number <= this.#lastQuotableLine) this.lines.push(line)
    }
  }

  /** Lets the last of a run stand for one more line, which spares scanning it. */
  #foldsRepeat(last: Line, raw: string, previousRaw: string): boolean {
    if (last.number - last.runStart < REPEATS_HELD || raw !== previousRaw || this.mayFitWhole || last.number === this.#lastQuotableLine) return false
    last.number++
    last.counts = withSignal(last.counts, last.signal, 1)
    this.rarity.add(last.shape)
    return true
  }

  get mayFitWhole(): boolean {
    return this.#cleanChars <= this.#budgetChars + 1
  }

  get isFull(): boolean {
    return (this.#linesLeft < 0 || this.#newChars > WINDOW_CHARS) && !this.mayFitWhole
  }

  /** Drops the lines that are out of the running. */
  thin(offers: Offers, keepTail: number): void {
    const { lines } = this
    const kept = new Uint8Array(lines.length).fill(1, -Math.max(LATEST_KEPT, Math.min(keepTail, this.#budgetChars)))
    let room = VIEWS_KEPT * this.#budgetChars
    for (const at of offers.ranked()) {
      kept.fill(1, Math.max(0, at - NEIGHBOURS_KEPT), at + NEIGHBOURS_KEPT + 1)
      if ((room -= Math.min(lines[at]!.text.length, 300) + ROW_OVERHEAD_CHARS) < 0) break
    }
    this.lines = lines.filter((line, at) => kept[at] || line === this.#separator)
    for (const line of this.lines) line.detach()
    this.#linesLeft = Math.max(WINDOW_LINES, 2 * this.lines.length)
    this.#newChars = 0
  }

  separatorIndex(): number | undefined {
    return this.#separator && this.lines.indexOf(this.#separator)
  }

  /** How many lines follow this one in its stream. */
  linesAfter(line: Line): number {
    return (line.stderr ? this.totalLines : (this.#separator?.number ?? this.totalLines)) - line.number
  }
}
