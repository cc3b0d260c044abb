import { hashWith, isLetter } from './words.ts'

export const SLOTS = 1 << 16
/** What occurs at most this often is rare, and at least this often, common. */
export const MAX_RARE = 3
export const MIN_COMMON = 20
const SHAPE_REACH_CHARS = 40
const SHAPE_LETTERS = 6
const MAX_ALIKE = 255

/** The shape of a line with no text. */
export const BLANK = SLOTS

/** A hash of the symbol or the first word at `from`, with the next word too if the first is only a tag. */
export function shapeOf(text: string, from: number): number {
  if (from >= text.length) return BLANK
  const opening = text.charCodeAt(from)
  if (opening > 0x7f && !isLetter(opening)) return opening
  let hash = 0
  let tags = 1
  for (let at = from, letters = 0, end = Math.min(text.length, from + SHAPE_REACH_CHARS); at < end && letters < SHAPE_LETTERS; at++) {
    const code = text.charCodeAt(at)
    if (isLetter(code)) {
      hash = hashWith(hash, code) & (SLOTS - 1)
      letters++
    } else if (letters > 0) {
      const isTag = code === 0x5d || code === 0x3a || text.charCodeAt(at - 1) <= 0x5a
      if (!isTag || tags-- === 0) break
      letters = 0
    }
  }
  return hash
}

/** A slot for the lines of one shape and one length. */
export const lookOf = (shape: number, length: number): number => (shape + length * 2053) & (SLOTS - 1)

/** How often each sort of line occurs. The table has a fixed size: a collision only makes a line look more common. */
export class Rarity {
  #shapes = new Uint8Array(SLOTS + 1)

  add(shape: number): void {
    if (this.#shapes[shape]! < MAX_ALIKE) this.#shapes[shape]!++
  }

  /** How many lines begin like this, up to `MAX_ALIKE`. */
  alike(shape: number): number {
    return this.#shapes[shape]!
  }
}
