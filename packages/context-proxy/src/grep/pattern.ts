import { CI_STAMP, CLIP_MARK, pictureOf } from '@dsh-context/shared'
import { escapeRegex } from '@dsh-context/shared/text'
import { hasTelltale, phrase, TELLTALES } from '../text.ts'

/** What a view drops from the start of a line: a byte order mark, and a CI service's timestamp. */
const LINE_START = String.raw`(?:^\x{FEFF}?(?:${CI_STAMP.source})?)`
/** A view drops trailing blanks. */
const LINE_END = String.raw`(?:[\x20\t]*$)`
const NEWLINE = String.raw`(?:\r?\n)`
/** A view shows bytes that are not UTF-8 as this character. */
const REPLACEMENT = String.raw`(?:\x{FFFD}|(?-u:[\x80-\xFF]{1,3}))`
/** A view shows a control character, or a trailing blank, as its picture. Some of them are gone from the copy that is searched. */
const PICTURES = [...Array(33).keys(), 0x7f].map((code): [string, string] => {
  const picture = pictureOf(String.fromCharCode(code))
  return [picture, String.raw`(?:[\x{${code.toString(16)}}${picture}]?)`]
})
/** A view leaves out progress that was drawn over, between carriage returns. */
const REDRAWN = String.raw`(?:(?:(?:\x{d}[^\x{d}\x{a}]*)*\x{d}|␍)?)`
const REWRITES = new Map([...PICTURES, ...Object.entries({ '^': LINE_START, $: LINE_END, '\r': '', '\n': NEWLINE, '\\n': NEWLINE, '\ufffd': REPLACEMENT, '␍': REDRAWN })])
/** A view squeezes a table's padding to two spaces. */
const PADDING = String.raw`(?:[\x20\t]+)`
/** What a view adds at the ends of a line: the mark of a clip, and the count in `␠×12`. */
const VIEW_MARKS = new RegExp(`^${escapeRegex(CLIP_MARK)}|${escapeRegex(CLIP_MARK)}$|(?<=[␉␍␠])×\\d+`, 'g')
const CONTROL_ESCAPE = /\\x\{?(?:00)?(?:1b|0[078])(?!\w\w\})/i
/** The start of an escape code, and anything after it. */
const INTERRUPTION = `(?-u:[${TELLTALES.map((telltale) => escapeRegex(telltale[0]!)).join('')}].*)`
const MIN_SIEVE_CHARS = 2
const MAX_SIEVE_CHARS = 32
/** Keeps a command line within what Windows allows. */
const MAX_SIEVE_RUNS = 8

// As much of ripgrep's regex syntax as it takes to rewrite a pattern. ripgrep alone runs one, in linear time.
const TOKEN = /\\.|\[\^?\]?(?:\[:\^?[a-z]{1,6}:\]|\\.|[^\]\\])*\]?|\{[^{}()|^$\\[\r\n]{0,40}\}|[^]/gsu
/** After such a token, as in `\x41` or `[[a]b]`, what looks like plain text may not be. */
const OPAQUE = /^(?:\\[xuUpP]|\[[^]*\[)/
const TEXT = /^(?:\\[^\p{L}\d<>]|[^\\^$.*+?()[\]{}|\r\n\ufffd])$/u
const OPTIONAL = /^[*?{]/

export interface Pattern {
  /** ripgrep's arguments for it. */
  flags: string[]
  /** For the literal scan. */
  phrase: RegExp
  /** It looks for escape codes themselves, so they must stay in the text. */
  raw: boolean
  /** Arguments that find every line that could match once its escape codes are gone, and maybe others. */
  sieve?: string[]
}

export class PatternError extends Error {}

/** A regex also matches its own text, since `expect(a).toBe(2)` parses but was copied from a view. */
export function compilePattern(given: string, literal: boolean, caseSensitive: boolean): Pattern {
  const text = given.replace(VIEW_MARKS, '') || given
  const readings = [...new Set(literal ? [escapeRegex(text)] : [text, escapeRegex(text)])].map((regex) => tokensOf(regex).map(rewritten))
  if (readings.some(closesUnopenedGroup)) throw new PatternError('unopened group')
  const multiline = readings.flat().some((token) => token === NEWLINE || token === REDRAWN)
  const modes = [caseSensitive ? '--case-sensitive' : '--ignore-case', ...(multiline ? ['--multiline'] : [])]
  const sieve = multiline ? undefined : sieveFor(readings)
  return {
    flags: [...modes, ...readings.flatMap((tokens) => regexFlags(tokens.join('')))],
    phrase: phrase(text, caseSensitive),
    raw: CONTROL_ESCAPE.test(text) || hasTelltale(text),
    sieve: sieve && [...modes, ...sieve],
  }
}

function rewritten(token: string, index: number, tokens: string[]): string {
  const endsPadding = token === ' ' && tokens[index - 1] === ' ' && !/^[ *+?{]/.test(tokens[index + 1] ?? '')
  return endsPadding ? PADDING : (REWRITES.get(token) ?? token)
}

/** An argument cannot hold a NUL. */
export function regexFlags(regex: string): string[] {
  return ['--regexp', regex.replaceAll('\0', '\\x00')]
}

/** ripgrep finds `(?:b|…b)` up to six times faster than the shorter `(?:…)?b`. */
function sieveFor(readings: string[][]): string[] | undefined {
  const runs = readings.flatMap(requiredRuns).map((run) => run.slice(0, MAX_SIEVE_CHARS))
  const needed = runs.filter((run) => !runs.some((other) => other.length < run.length && run.join('').includes(other.join(''))))
  if (needed.length > MAX_SIEVE_RUNS || needed.some((run) => run.length < MIN_SIEVE_CHARS)) return undefined
  return needed.flatMap(([first, ...rest]) => regexFlags(first + rest.map((char) => `(?:${char}|${INTERRUPTION}${char})`).join('')))
}

export function tokensOf(regex: string): string[] {
  return regex.match(TOKEN) ?? []
}

/** ripgrep wraps a pattern in a group, inside which `a) or (b` would parse, and mean something else. */
function closesUnopenedGroup(tokens: string[]): boolean {
  let depth = 0
  return tokens.some((token) => (depth += nesting(token)) < 0)
}

/** For each alternative of a regex, the longest run of text that all its matches hold. Empty where none is certain. */
export function requiredRuns(tokens: string[]): string[][] {
  if (tokens.some((token) => OPAQUE.test(token)) || tokens.some((token, index) => token === '(' && tokens[index + 1] === '?' && tokens[index + 2] !== ':')) return [[]]
  const longest: string[][] = [[]]
  let run: string[] = []
  let depth = 0
  for (const [index, token] of tokens.entries()) {
    depth += nesting(token)
    // In `ab+?` and `ab+*` the repeat is itself repeated or made optional.
    const after = tokens.slice(index + 1).find((next) => next !== '+') ?? ''
    run = depth === 0 && TEXT.test(token) && !OPTIONAL.test(after) ? [...run, token] : []
    if (run.length > longest.at(-1)!.length) longest[longest.length - 1] = run
    if (depth === 0 && token === '|') longest.push([])
  }
  return longest
}

function nesting(token: string): number {
  return Number(token === '(') - Number(token === ')')
}
