const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?/
/** Some log exports spell out the escape character. */
const SPELT_COLOUR = /\^\[\[[\d;]{0,20}[mK]/
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/

/** What a terminal does not print, in a syntax that JavaScript and ripgrep share. */
export const UNSEEN = [SEQUENCE, SPELT_COLOUR, CONTROL].map(({ source }) => source).join('|')
/** How those that real output has inside its phrases begin. A handful of literals can be looked for at memory speed. */
export const TELLTALES = ['\x1b', '\x08', '\x07', '\0', '^[[']

const EVERY_UNSEEN = new RegExp(UNSEEN, 'g')

/** Line breaks stay, so line numbers hold. */
export function stripEscapes(text: string): string {
  return text.replace(EVERY_UNSEEN, '')
}
