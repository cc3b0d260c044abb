const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?/
/** Some log exports spell out the escape character. */
const SPELT_COLOUR = /\^\[\[[\d;]{0,20}[mK]/
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/

/** What a terminal does not print. */
const UNSEEN = new RegExp([SEQUENCE, SPELT_COLOUR, CONTROL].map(({ source }) => source).join('|'), 'g')
/** How those that real output has inside its phrases begin. A handful of literals can be looked for at memory speed. */
export const TELLTALES = ['\x1b', '\x08', '\x07', '\0', '^[[']

export function hasTelltale(text: string | Buffer): boolean {
  return TELLTALES.some((telltale) => text.includes(telltale))
}

/** Line breaks stay, so line numbers hold. */
export function stripEscapes(text: string): string {
  return text.replace(UNSEEN, '')
}
