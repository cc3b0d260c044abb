import type { Line } from './line.ts'

const SLOTS = 1 << 16
const TEMPLATE_CHARS = 120
const MAX_SHAPE_CHARS = 12

const isLetter = (code: number): boolean => ((code | 32) >= 97 && (code | 32) <= 122) || (code > 0xbf && (code < 0x2000 || code > 0x2bff))

/** A hash of a text's letters, which lines that differ only in numbers share. */
export function templateOf(body: string): number {
  let hash = 0
  for (let at = 0, end = Math.min(body.length, TEMPLATE_CHARS); at < end; at++) {
    const code = body.charCodeAt(at)
    if (isLetter(code)) hash = (Math.imul(hash, 31) + code) | 0
  }
  return hash
}

/** A hash of a text's opening symbol or first word, with the next word too if the first is only a tag. */
export function shapeOf(body: string): number {
  const opening = body.charCodeAt(0)
  if (opening > 0x7f && !isLetter(opening)) return opening
  let hash = 0
  let tags = 1
  for (let at = 0, letters = 0, end = Math.min(body.length, TEMPLATE_CHARS); at < end && letters < MAX_SHAPE_CHARS; at++) {
    const code = body.charCodeAt(at)
    if (isLetter(code)) {
      hash = (Math.imul(hash, 31) + code) & (SLOTS - 1)
      letters++
    } else if (letters > 0) {
      const isTag = code === 0x5d || code === 0x3a || body.charCodeAt(at - 1) <= 0x5a
      if (!isTag || tags-- === 0) break
      letters = 0
    }
  }
  return hash
}

/** How often each sort of line occurs. The table has a fixed size: a collision only makes a line look more common. */
export class Rarity {
  #shapes = new Uint8Array(SLOTS)

  add(line: Line): void {
    if (this.#shapes[line.shape]! < 255) this.#shapes[line.shape]!++
  }

  /** How many lines begin like this one, up to 255. */
  alike(line: Line): number {
    return this.#shapes[line.shape]!
  }
}
