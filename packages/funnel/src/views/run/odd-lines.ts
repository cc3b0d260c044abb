import type { Line } from './line.ts'
import { MAX_RARE, MIN_COMMON, type Rarity, SLOTS } from './rarity.ts'
import { isStrong } from './signals.ts'
import { forEachWord } from './words.ts'

/** The sort of all lines that begin in no common way, such as those that open with a name. */
const MIXED = -1
/** A longer line is a command or data, whose odd words say nothing. */
const MAX_MESSAGE_CHARS = 400

/** Shared by all calls, since a table for each window of a long log would pile up faster than it is collected. */
const uses = new Uint8Array(SLOTS)

/** Marks the lines that hold clearly more rare words than others of their sort: a failure may begin like its neighbours. */
export function markOddLines(lines: readonly Line[], rarity: Rarity): void {
  const sorts = new Map<number, [Line, number][]>()
  for (const [line, count] of countRareWords(lines)) {
    const key = rarity.alike(line.shape) >= MIN_COMMON ? line.shape : MIXED
    if (!sorts.has(key)) sorts.set(key, [])
    sorts.get(key)!.push([line, count])
  }
  for (const sort of sorts.values()) {
    const ranked = sort.toSorted(([, a], [, b]) => b - a)
    const usual = ranked[MAX_RARE]?.[1]
    // Where many lines name something new, one more such word is chance.
    for (const [line, count] of ranked.slice(0, MAX_RARE)) line.isOdd ||= usual === undefined || count > usual + 1
  }
}

/** The lines that hold words which hardly occur in the others, and how many each holds. */
function countRareWords(lines: readonly Line[]): Map<Line, number> {
  const firstUses: { slot: number; line: Line }[] = []
  let line: Line
  const use = (word: number): void => {
    const slot = word & (SLOTS - 1)
    if (uses[slot]! <= MAX_RARE && ++uses[slot]! <= MAX_RARE) firstUses.push({ slot, line })
  }
  uses.fill(0)
  for (line of lines) if (!isStrong(line.signal) && line.roughText.length <= MAX_MESSAGE_CHARS) forEachWord(line.roughText, use)
  const counts = new Map<Line, number>()
  for (const first of firstUses) if (uses[first.slot]! <= MAX_RARE) counts.set(first.line, (counts.get(first.line) ?? 0) + 1)
  return counts
}
