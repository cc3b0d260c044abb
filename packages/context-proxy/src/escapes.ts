import { SPELT_COLOUR, UNPRINTED } from '@dsh-context/shared'

const UNSEEN = new RegExp(`${UNPRINTED.source}|${SPELT_COLOUR.source}`, 'g')
/** How the unprinted sequences that real output has inside its phrases begin. A handful of literals can be looked for at memory speed. */
export const TELLTALES = ['\x1b', '\x08', '\x07', '\0', '^[[']

export function hasTelltale(text: string | Buffer): boolean {
  return TELLTALES.some((telltale) => text.includes(telltale))
}

/** Line breaks stay, so line numbers hold. */
export function stripEscapes(text: string): string {
  return text.replace(UNSEEN, '')
}
