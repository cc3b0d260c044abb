import { OUTLINE_MARK } from '@dsh-context/shared'
import { cleanLine } from '../../text/clean.ts'
import { clip } from '../../text/clip.ts'
import { detach } from '../../text/lines.ts'
import { charsOf, note } from '../../text/notes.ts'
import type { Row } from '../types.ts'
import { type Finder, type Landmark, RANKS } from './landmarks.ts'
import type { Outline } from './outline.ts'

interface Entry extends Pick<Landmark, 'text' | 'name'> {
  number: number
}

const HEADER = '[outline of the rest, not its text: @ a line number, then what starts there]'
const THINNED_HEADER = '[partial outline of the rest, not its text: @ a line number, then what starts there]'
const MAX_ENTRIES = 2048
const TEXT_CHARS = 110
const SHORT_TEXT_CHARS = 48
const ENDING_CHARS = 200
/** Text with no landmarks gets about this many evenly spaced lines. */
const MILESTONES = 8

/** An evenly spaced part of any number of entries. */
class Thinned {
  entries: Entry[] = []
  stride = 1
  readonly #capacity: number
  #seen = 0

  constructor(capacity: number) {
    this.#capacity = capacity
  }

  offer(number: number, text: string, name?: string): void {
    if (this.#seen++ % this.stride !== 0) return
    this.entries.push({ number, text: detach(clip(text, TEXT_CHARS)), name: name && detach(name) })
    if (this.entries.length < this.#capacity) return
    this.entries = everyNth(this.entries, 2)
    this.stride *= 2
  }
}

/** Lists declarations, headings or hunks by line number, and the last `endingLines` lines. */
export class LandmarkOutline implements Outline {
  readonly #find: Finder
  readonly #endingLines: number
  readonly #lastQuotableLine: number
  readonly #ranks = Array.from({ length: RANKS }, () => new Thinned(MAX_ENTRIES))
  readonly #milestones = new Thinned(8 * MILESTONES)
  readonly #ending: Entry[] = []

  constructor(find: Finder, endingLines: number, lastQuotableLine: number) {
    this.#find = find
    this.#endingLines = endingLines
    this.#lastQuotableLine = lastQuotableLine
  }

  add(number: number, raw: string): void {
    if (number > this.#lastQuotableLine) return
    const text = cleanLine(raw)
    const landmark = this.#find(text, number)
    if (landmark) this.#ranks[landmark.rank]!.offer(number - (landmark.above ?? 0), landmark.text, landmark.name)
    if (text === '') return
    this.#milestones.offer(number, text)
    if (this.#endingLines === 0) return
    this.#ending.push({ number, text })
    if (this.#ending.length > this.#endingLines) this.#ending.shift()
  }

  rows(shownLines: number, wantedChars: number, maxChars: number): Row[] {
    const isLeftOut = ({ number }: Entry): boolean => number > shownLines
    const ending = this.#ending.filter(isLeftOut).map(({ number, text }) => ({ number, text: `${OUTLINE_MARK}${number} ${clip(text, ENDING_CHARS)}` }))
    const endingChars = Math.min(wantedChars / 2, maxChars - charsOf([THINNED_HEADER]))
    while (ending.length > 0 && charsOf(ending.map(({ text }) => text)) > endingChars) ending.shift()
    const isListed = (entry: Entry): boolean => isLeftOut(entry) && entry.number < (ending[0]?.number ?? Infinity)
    const ranks = this.#ranks.map(({ entries }) => entries.filter(isListed)).filter(({ length }) => length > 0)
    const milestones = this.#milestones.entries.filter(isListed)
    if (ranks.length === 0) ranks.push(everyNth(milestones, Math.ceil(milestones.length / MILESTONES)))
    const endingRows = ending.map(({ text }) => text)
    const taken = charsOf([THINNED_HEADER, ...endingRows])
    const { rows, isThinned } = fit(ranks, Math.min(wantedChars, maxChars) - taken, maxChars - taken)
    if (taken > maxChars || rows.length + ending.length === 0) return []
    const isPartial = isThinned || this.#ranks.find(({ entries }) => entries.length > 0)?.stride !== 1
    return [isPartial ? THINNED_HEADER : HEADER, ...rows, ...endingRows].map(note)
  }
}

const STYLES: readonly ((entry: Entry) => string)[] = [
  ({ text }) => text,
  ({ text }) => clip(text, SHORT_TEXT_CHARS),
  ({ text, name }) => (name === undefined ? clip(text, SHORT_TEXT_CHARS) : (text.startsWith(' ') ? ' ' : '') + clip(name, SHORT_TEXT_CHARS)),
]

/** The most ranks that fit the wanted room; else the top rank alone, in all the room there is, thinned as a last resort. */
function fit(ranks: Entry[][], wantedChars: number, maxChars: number): { rows: string[]; isThinned: boolean } {
  const write = (entries: Entry[], style: (entry: Entry) => string): string[] => entries.map((entry) => `${OUTLINE_MARK}${entry.number} ${style(entry)}`)
  for (let depth = ranks.length; depth > 0; depth--) {
    const entries = ranks.slice(0, depth).flat().toSorted((a, b) => a.number - b.number)
    // A file that is one class is outlined by its members.
    const isEssential = depth === 1 || (depth === 2 && ranks[0]!.length < MILESTONES)
    for (const style of STYLES) {
      const rows = write(entries, style)
      if (charsOf(rows) <= (isEssential && style === STYLES.at(-1) ? maxChars : wantedChars)) return { rows, isThinned: false }
    }
  }
  const all = write(ranks[0]!, STYLES.at(-1)!)
  let stride = Math.max(2, Math.floor(charsOf(all) / Math.max(1, wantedChars)))
  while (stride < all.length && charsOf(everyNth(all, stride)) > wantedChars) stride = Math.ceil(stride * 1.2)
  return { rows: stride < all.length ? everyNth(all, stride) : [], isThinned: true }
}

function everyNth<Item>(items: Item[], stride: number): Item[] {
  return items.filter((_, at) => at % stride === 0)
}
