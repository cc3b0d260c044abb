// Says what starts where among the lines that a view leaves out.
import { OWN_ROW_MARK, yielder } from '@dsh-context/shared'
import { clip } from '../../text/clip.ts'
import { detach } from '../../text/lines.ts'
import { charsOf } from '../../text/notes.ts'
import { ANY_NAME, COMPOUND, namesIn } from './declarations.ts'
import { RANKS } from './landmarks.ts'
import type { Landmark } from './sections.ts'

export interface OutlineEntry {
  /** The line that it stands for. */
  number: number
  /** The lines that it quotes parts of. */
  quotes: number[]
  text: string
  name?: string
}

export interface OutlineRows {
  heading: string
  /** In order, each with its row as `text`. */
  entries: OutlineEntry[]
  /** The room that they take. */
  chars: number
}

const HEADING = `${OWN_ROW_MARK}outline: line number, then what starts there`
const THINNED_HEADING = `${OWN_ROW_MARK}partial outline: line number, then what starts there`
const MAX_ENTRIES = 2048
const TEXT_CHARS = 110
const SHORT_TEXT_CHARS = 48
const ENDING_CHARS = 200
/** Text with no landmarks gets about this many evenly spaced lines. */
const MILESTONES = 8
const MAX_SILENT_LINES = 300
const USES = ' … uses '
const MIN_NAME_CHARS = 6
const MAX_NAME_CHARS = 60
const LOCAL_WORTH = 0.3

/** An evenly spaced part of any number of entries. */
class Thinned {
  entries: OutlineEntry[] = []
  stride = 1
  readonly #capacity: number
  #seen = 0

  constructor(capacity: number) {
    this.#capacity = capacity
  }

  offer(line: number, { text, name, above = 0, quotedAbove = 0 }: Omit<Landmark, 'rank'>): void {
    if (this.#seen++ % this.stride !== 0) return
    this.entries.push({ number: line - above, quotes: [line - quotedAbove], text: detach(clip(text, TEXT_CHARS)), name: name && detach(name) })
    if (this.entries.length < this.#capacity) return
    this.entries = everyNth(this.entries, 2)
    this.stride *= 2
  }
}

/** Gathers landmarks, and the last `endingLines` lines, in bounded memory. */
export class Outline {
  readonly #endingLines: number
  readonly #ranks = Array.from({ length: RANKS }, () => new Thinned(MAX_ENTRIES))
  readonly #milestones = new Thinned(8 * MILESTONES)
  readonly #ending: OutlineEntry[] = []

  constructor(endingLines: number) {
    this.#endingLines = endingLines
  }

  add(number: number, text: string, landmark: Landmark | undefined): void {
    if (landmark) this.#ranks[landmark.rank]!.offer(number, landmark)
    this.#milestones.offer(number, { text })
    if (this.#ending.push({ number, quotes: [number], text }) > this.#endingLines) this.#ending.shift()
  }

  /** The rows never exceed `maxChars`, and `wantedChars` only for what must not be left out. */
  rows(isHidden: (line: number) => boolean, wantedChars: number, maxChars: number): OutlineRows {
    const ending = write(this.#ending.filter(({ number }) => isHidden(number)), ({ text }) => clip(text, ENDING_CHARS))
    const headingChars = charsOf([THINNED_HEADING])
    while (ending.length > 0 && roomOf(ending) > Math.min(wantedChars / 2, maxChars - headingChars)) ending.shift()
    const isListed = ({ number }: OutlineEntry): boolean => isHidden(number) && number < (ending[0]?.number ?? Infinity)
    const found = this.#ranks.filter(({ entries }) => entries.length > 0)
    const ranks = found.map(({ entries }) => entries.filter(isListed)).filter(({ length }) => length > 0)
    if (found.length === 0) {
      const milestones = this.#milestones.entries.filter(isListed)
      ranks.push(everyNth(milestones, Math.ceil(milestones.length / MILESTONES)))
    }
    const taken = headingChars + roomOf(ending)
    const { listed, isThinned } = fit(ranks, Math.min(wantedChars, maxChars) - taken, maxChars - taken)
    const entries = [...listed, ...ending]
    const heading = isThinned || found[0]?.stride !== 1 ? THINNED_HEADING : HEADING
    return { heading, entries, chars: entries.length === 0 ? 0 : headingChars + roomOf(entries) }
  }
}

/**
 * A signature says little of what a function does, and the names in its body give the model something to search for.
 * Each entry gets those that are first used in the hidden lines below it, but for any in `knownTexts`.
 */
export async function withUsedNames(entries: OutlineEntry[], hiddenLines: (string | undefined)[], offset: number, knownTexts: string[], maxChars: number): Promise<OutlineEntry[]> {
  if (maxChars <= 0) return entries
  const known = new Set(namesIn([...entries.map(({ text }) => text), ...knownTexts].join('\n')))
  const uses = new Map<string, { entry: OutlineEntry; line: number; worth: number }>()
  const yieldIfBusy = yielder()
  for (const [index, entry] of entries.entries()) {
    await yieldIfBusy()
    const end = Math.min(offset + hiddenLines.length + 1, entries[index + 1]?.number ?? Infinity)
    for (let line = entry.number; line < end; line++) {
      for (const { 0: name, index: column, input } of hiddenLines[line - offset - 1]?.matchAll(ANY_NAME) ?? []) {
        if (known.has(name) || !COMPOUND.test(name) || name.length < MIN_NAME_CHARS || name.length > MAX_NAME_CHARS) continue
        if (!uses.has(name)) uses.set(name, { entry, line, worth: 0 })
        // A call or a member leads somewhere else, as a local variable does not.
        uses.get(name)!.worth += input[column - 1] === '.' || input[column + name.length] === '(' ? 1 : LOCAL_WORTH
      }
    }
  }
  const chosen = new Map(entries.map((entry) => [entry, { ...entry }]))
  let room = maxChars
  for (const [name, { entry, line }] of [...uses].toSorted(([a, x], [b, y]) => y.worth / (b.length + 10) - x.worth / (a.length + 10))) {
    const row = chosen.get(entry)!
    const addition = (row.text === entry.text ? USES : ', ') + name
    if ((room -= addition.length) < 0) break
    row.text += addition
    row.quotes = [...row.quotes, line]
  }
  return [...chosen.values()]
}

type Wording = (entry: OutlineEntry) => string

/** From the fullest to the shortest. */
const WORDINGS: readonly Wording[] = [
  ({ text }) => text,
  ({ text }) => clip(text, SHORT_TEXT_CHARS),
  ({ text, name }) => (name === undefined ? clip(text, SHORT_TEXT_CHARS) : (text.startsWith(' ') ? ' ' : '') + clip(name, SHORT_TEXT_CHARS)),
]

/** The most ranks that fit the wanted room; else the top rank alone, in all the room there is, thinned as a last resort. */
function fit(ranks: OutlineEntry[][], wantedChars: number, maxChars: number): { listed: OutlineEntry[]; isThinned: boolean } {
  for (let depth = ranks.length; depth > 0; depth--) {
    const entries = ranks.slice(0, depth).flat().toSorted((a, b) => a.number - b.number)
    // A file that is mostly one class is outlined by its members.
    const isEssential = depth === 1 || (depth === 2 && (ranks[0]!.length < MILESTONES || longestSilence(ranks[0]!, entries.at(-1)!) > MAX_SILENT_LINES))
    for (const wording of WORDINGS) {
      const listed = write(entries, wording)
      if (roomOf(listed) <= (isEssential && wording === WORDINGS.at(-1) ? maxChars : wantedChars)) return { listed, isThinned: false }
    }
  }
  const all = write(ranks[0] ?? [], WORDINGS.at(-1)!)
  let stride = Math.max(2, Math.floor(roomOf(all) / Math.max(1, wantedChars)))
  while (stride < all.length && roomOf(everyNth(all, stride)) > wantedChars) stride = Math.ceil(stride * 1.2)
  return { listed: stride < all.length ? everyNth(all, stride) : [], isThinned: all.length > 0 }
}

function longestSilence(entries: OutlineEntry[], last: OutlineEntry): number {
  return Math.max(...entries.map(({ number }, at) => (entries[at + 1] ?? last).number - number))
}

function write(entries: OutlineEntry[], wording: Wording): OutlineEntry[] {
  return entries.map((entry) => ({ ...entry, text: `${OWN_ROW_MARK}${entry.number} ${wording(entry)}` }))
}

function roomOf(entries: OutlineEntry[]): number {
  return charsOf(entries.map(({ text }) => text))
}

function everyNth<Item>(items: Item[], stride: number): Item[] {
  return items.filter((_, at) => at % stride === 0)
}
