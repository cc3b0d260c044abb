// How a view differs from the text it quotes. Funnel makes these changes, and a search of the original must see past them.

export const CLIP_MARK = '[…]'

/** Opens every row that funnel wrote itself, gaps and the notice apart: a digest, a count, an outline's entry. */
export const OWN_ROW_MARK = '» '

const GAP = /^\[… lines? (\d+)(?:-(\d+))?/

/** A sequence's body stops at the next escape, so an unclosed one is scanned only once. */
export const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/
export const CONTROL_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/
/** What a terminal does not print. */
export const UNPRINTED = new RegExp(`${ESCAPE_SEQUENCE.source}|${CONTROL_CHARACTER.source}`)
/** Some log exports spell out the escape character. */
export const SPELT_COLOUR = /\^\[\[[\d;]{0,20}[mK]/
/** The time that a CI service puts before every line. A program's own timestamps have fewer or more digits. Valid for ripgrep too. */
export const CI_STAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.(?:\d{7}Z(?: |$)|\d{6}Z \d\d[OE][+ ]?)/

export interface Gap {
  first: number
  last: number
  note?: string
}

export function formatGap({ first, last, note }: Gap): string {
  return `[… ${first === last ? `line ${first}` : `lines ${first}-${last}`}${note ? `: ${note}` : ''} …]`
}

export function parseGap(line: string): Gap | undefined {
  const [, first, last = first] = GAP.exec(line) ?? []
  return first === undefined ? undefined : { first: Number(first), last: Number(last) }
}

/** Whether a cut at `at` would split a surrogate pair. */
export function splitsPair(text: string, at: number): boolean {
  return at > 0 && (text.charCodeAt(at) & 0xfc00) === 0xdc00
}

/** How a view shows a control character that may part two words: ␍ for a carriage return, ␟ for `\x1f`. */
export function pictureOf(control: string): string {
  return control === '\x7f' ? '␡' : String.fromCharCode(0x2400 + control.charCodeAt(0))
}
