import { escapeRegex, phrase } from '../history/phrase.ts'

/** What a view drops from the start of a line: a byte order mark, and a CI service's timestamp. */
const LINE_START = String.raw`^\x{FEFF}?(?:\d{4}-\d\d-\d\dT[\d:.]+Z )?`
/** A view shows bytes that are not UTF-8 as this character. */
const REPLACEMENT = String.raw`(?:\x{FFFD}|(?-u:[\x80-\xFF]{1,3}))`
const TOKEN = /\\.|\[\^?\]?(?:\\.|[^\]\\])*\]?|[^]/gsu
const NAMES_CONTROL = /[\0\x08\x1b]|\\x\{?0*(?:1b|08|00)/i

export interface Pattern {
  /** ripgrep's arguments for it. */
  flags: string[]
  /** For the literal scan. */
  phrase: RegExp
  /** It looks for escape codes themselves, so they must stay in the text. */
  raw: boolean
}

export class PatternError extends Error {}

/** The regex is only rewritten here. ripgrep alone runs it, in linear time. */
export function compilePattern(text: string, literal: boolean, caseSensitive: boolean): Pattern {
  const tokens: string[] = (literal ? escapeRegex(text) : text).match(TOKEN) ?? []
  if (closesUnopenedGroup(tokens)) throw new PatternError('unopened group')
  const multiline = tokens.some(isNewline)
  const regex = tokens.map(rewrite).join('').replaceAll('\0', '\\x00')
  return {
    flags: [caseSensitive ? '--case-sensitive' : '--ignore-case', ...(multiline ? ['--multiline'] : []), '--regexp', regex],
    phrase: phrase(text, caseSensitive),
    raw: NAMES_CONTROL.test(text),
  }
}

function rewrite(token: string): string {
  if (token === '^') return `(?:${LINE_START})`
  if (token === '\r') return ''
  if (token === '\ufffd') return REPLACEMENT
  return isNewline(token) ? String.raw`(?:\r?\n)` : token
}

function isNewline(token: string): boolean {
  return token === '\n' || token === '\\n'
}

/** ripgrep wraps a pattern in a group, inside which `a) or (b` would parse, and mean something else. */
function closesUnopenedGroup(tokens: string[]): boolean {
  let depth = 0
  return tokens.some((token) => (depth += Number(token === '(') - Number(token === ')')) < 0)
}
