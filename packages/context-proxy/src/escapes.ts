import { ESCAPE_SEQUENCE, SPELT_COLOUR } from '@dsh-context/shared'

/** Other control characters may part two words, so they stay. */
const UNSEEN = new RegExp(String.raw`${ESCAPE_SEQUENCE.source}|[\0\x07\x08\x0e\x0f\x1b]|${SPELT_COLOUR.source}`, 'g')
/** How the unprinted sequences that real output has inside its phrases begin. A handful of literals can be looked for at memory speed. */
export const TELLTALES = ['\x1b', '\x08', '\x07', '\0', '^[[']

export function hasTelltale(text: string | Buffer): boolean {
  return TELLTALES.some((telltale) => text.includes(telltale))
}

/** Line breaks stay, so line numbers hold. */
export function stripEscapes(text: string): string {
  return text.replace(UNSEEN, '')
}
