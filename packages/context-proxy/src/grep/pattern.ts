import { TELLTALES, UNSEEN } from '../escapes.ts'
import { escapeRegex, phrase } from '../history/phrase.ts'

/** What a view drops from the start of a line: a byte order mark, and a CI service's timestamp. */
const LINE_START = String.raw`^\x{FEFF}?(?:[\d-]{10}T[\d:]{8}\.(?:\d{7}Z |\d{6}Z \d\d[OE][+ ]?))?`
/** A view shows bytes that are not UTF-8 as this character. */
const REPLACEMENT = String.raw`(?:\x{FFFD}|(?-u:[\x80-\xFF]{1,3}))`
const TOKEN = /\\.|\[\^?\]?(?:\[:\^?[a-z]{1,6}:\]|\\.|[^\]\\])*\]?|[^]/gsu
const CONTROL_ESCAPE = /\\x\{?(?:00)?(?:1b|0[078])(?!\w\w\})/i
/** Words that are too long, and begin too much like text, to be mistaken for a piece of an escape code. */
const PLAIN_WORDS = /^[\p{L}_][^\r\n\ufffd]{3,99}$/u
const ANY_UNSEEN = `(?-u:${UNSEEN})*`

export interface Pattern {
  /** ripgrep's arguments for it. */
  flags: string[]
  /** For the literal scan. */
  phrase: RegExp
  /** It looks for escape codes themselves, so they must stay in the text. */
  raw: boolean
  /** For plain words: arguments that find them with escape codes inside, and a check of each line found. */
  throughEscapes?: { flags: string[]; check: RegExp }
}

export class PatternError extends Error {}

/** The regex is only rewritten here. ripgrep alone runs it, in linear time. */
export function compilePattern(text: string, literal: boolean, caseSensitive: boolean): Pattern {
  const tokens: string[] = (literal ? escapeRegex(text) : text).match(TOKEN) ?? []
  if (closesUnopenedGroup(tokens)) throw new PatternError('unopened group')
  const modes = [caseSensitive ? '--case-sensitive' : '--ignore-case', ...(tokens.some(isNewline) ? ['--multiline'] : [])]
  const plain = (literal || escapeRegex(text) === text) && PLAIN_WORDS.test(text)
  const check = new RegExp(escapeRegex(text), caseSensitive ? 'u' : 'iu')
  return {
    flags: [...modes, ...regexFlags(tokens.map(rewrite).join(''))],
    phrase: phrase(text, caseSensitive),
    raw: CONTROL_ESCAPE.test(text) || TELLTALES.some((telltale) => text.includes(telltale)),
    throughEscapes: plain ? { flags: [...modes, ...regexFlags(tokens.join(ANY_UNSEEN))], check } : undefined,
  }
}

/** An argument cannot hold a NUL. */
export function regexFlags(regex: string): string[] {
  return ['--regexp', regex.replaceAll('\0', '\\x00')]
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
