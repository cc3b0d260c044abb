const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?/
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f]/
const UNSEEN = new RegExp(`${SEQUENCE.source}|${CONTROL.source}`, 'g')

/** Escape, backspace and NUL: the bytes that real output has inside its phrases. ripgrep finds up to three at memory speed. */
export const TELLTALE_BYTES = [0x1b, 0x08, 0x00]

/** Drops colour codes and whatever else a terminal does not print. Line breaks stay, so line numbers hold. */
export function stripEscapes(text: string): string {
  return text.replace(UNSEEN, '')
}
