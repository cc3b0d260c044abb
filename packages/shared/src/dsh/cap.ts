/** The config of the host's `spill-policy`, which cuts a longer result to its head and tail. Bytes until 0.1.5, tokens from 0.2. */
export interface HostCap {
  maxInlineBytes?: number
  maxInlineTokens?: number
}

const CHARS_PER_TOKEN = 4

/** How many characters of a result the host would send by itself. */
export function stockCharsOf(text: string, { maxInlineBytes, maxInlineTokens = Infinity }: HostCap = {}): number {
  if (maxInlineBytes === undefined) return Math.min(text.length, maxInlineTokens * CHARS_PER_TOKEN)
  return Buffer.from(text.slice(0, maxInlineBytes)).subarray(0, maxInlineBytes).toString().length
}
