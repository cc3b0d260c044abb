import { CI_STAMP } from '@dsh-context/shared'
import { hasTelltale, TELLTALES } from '../escapes.ts'
import { escapeRegex, phrase } from '../history/phrase.ts'
import { closesUnopenedGroup, requiredRuns, tokensOf } from './syntax.ts'

/** What a view drops from the start of a line: a byte order mark, and a CI service's timestamp. */
const LINE_START = String.raw`(?:^\x{FEFF}?(?:${CI_STAMP.source})?)`
/** A view drops trailing blanks. */
const LINE_END = String.raw`(?:[\x20\t]*$)`
const NEWLINE = String.raw`(?:\r?\n)`
/** A view shows bytes that are not UTF-8 as this character. */
const REPLACEMENT = String.raw`(?:\x{FFFD}|(?-u:[\x80-\xFF]{1,3}))`
const REWRITES = new Map(Object.entries({ '^': LINE_START, $: LINE_END, '\r': '', '\n': NEWLINE, '\\n': NEWLINE, '\ufffd': REPLACEMENT }))
const CONTROL_ESCAPE = /\\x\{?(?:00)?(?:1b|0[078])(?!\w\w\})/i
/** The start of an escape code, and anything after it. */
const INTERRUPTION = `(?-u:[${TELLTALES.map((telltale) => escapeRegex(telltale[0]!)).join('')}].*)`
const MIN_SIEVE_CHARS = 2
const MAX_SIEVE_CHARS = 32
/** Keeps a command line within what Windows allows. */
const MAX_SIEVE_RUNS = 8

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
export function compilePattern(text: string, literal: boolean, caseSensitive: boolean): Pattern {
  const readings = [...new Set(literal ? [escapeRegex(text)] : [text, escapeRegex(text)])].map(tokensOf)
  if (readings.some(closesUnopenedGroup)) throw new PatternError('unopened group')
  const multiline = readings.flat().some((token) => REWRITES.get(token) === NEWLINE)
  const modes = [caseSensitive ? '--case-sensitive' : '--ignore-case', ...(multiline ? ['--multiline'] : [])]
  const sieve = multiline ? undefined : sieveFor(readings)
  return {
    flags: [...modes, ...readings.flatMap((tokens) => regexFlags(tokens.map((token) => REWRITES.get(token) ?? token).join('')))],
    phrase: phrase(text, caseSensitive),
    raw: CONTROL_ESCAPE.test(text) || hasTelltale(text),
    sieve: sieve && [...modes, ...sieve],
  }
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
