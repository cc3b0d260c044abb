// How much one result may hold.
import { type HostCap, stockCharsOf } from '@dsh-context/shared'
import { MAX_RESULT_BYTES } from '../fields.ts'
import { excerpt } from '../text.ts'
import { type Draft, textForGuards, textForModel } from './draft.ts'

export const DEFAULT_RESULT_CHARS = 8000
const MIN_CHARS_FOR_ORIGINS = 1000
/** Holds a private key of any usual size. */
const MAX_MARGIN_BYTES = 8000
/** The two margins of a page take at most a third of what the host allows. */
const MARGINS_IN_CAP = 6
/** A guard may add a little, as when its mark is longer than the secret. */
const GROWTH = 0.01

export class PageLimits {
  readonly maxChars: number
  /** How much text guards see beyond each edge of a page. */
  readonly marginBytes: number
  #cap: HostCap

  constructor(maxResultChars: number = DEFAULT_RESULT_CHARS, cap: HostCap = { maxInlineBytes: MAX_RESULT_BYTES }) {
    this.maxChars = Math.min(maxResultChars, MAX_RESULT_BYTES)
    this.marginBytes = Math.min(MAX_MARGIN_BYTES, Math.floor(stockCharsOf(' '.repeat(MAX_RESULT_BYTES), cap) / MARGINS_IN_CAP))
    this.#cap = cap
  }

  /** The host's cap is applied to what guards get, margins and all. */
  fits(draft: Draft): boolean {
    if (textForModel(draft).length > this.maxChars) return false
    const text = textForGuards(draft)
    const grown = text.padEnd(text.length * (1 + GROWTH))
    return stockCharsOf(grown, this.#cap) >= grown.length
  }
}

/** The largest size up to `max` that fits, or 0. No size is tried that is more than twice one that fits. */
export function largestFitting(max: number, fits: (size: number) => boolean): number {
  let [low, high] = [0, max]
  while (low < high) {
    const size = Math.min(2 * low + 1, Math.ceil((low + high) / 2))
    if (fits(size)) low = size
    else high = size - 1
  }
  return low
}

/** The first sentences that fit a quarter of a page. They stay whole, since one may hold a command to run. */
export function noteOf(sentences: string[], { maxChars }: PageLimits): string | undefined {
  const room = Math.floor(maxChars / 4)
  const count = largestFitting(sentences.length, (size) => sentences.slice(0, size).join(' ').length <= room)
  return sentences.slice(0, count).join(' ') || (sentences[0] && excerpt(sentences[0], 0, room))
}

/** On a very small page, which call a text came from would crowd out the text. */
export function hasRoomForOrigins({ maxResultChars = DEFAULT_RESULT_CHARS }: { maxResultChars?: number }): boolean {
  return maxResultChars >= MIN_CHARS_FOR_ORIGINS
}

export function noRoom(): Error {
  return new Error('maxResultChars leaves no room for this citation and its text. Ask the user to raise it, or read the file directly.')
}
