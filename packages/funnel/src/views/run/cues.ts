import { anyOf } from './any-of.ts'

// This runs over every byte. It is quick because its words have four characters or more, and are grouped under few first letters.
const WORDS = /e(?:rr[o!_\]e]|x(?:ception|it))|f(?:a(?:il|tal)|ehler)|panic|assert|warn|d(?:enied| ref)|no(?:t | s[up])/i
/** The same, where no more of a name or a path follows. */
const WHOLE_WORDS = anyOf(
  /(?:errors?|erreur|exceptions?|fail(?:s|ed|ing|ures?)?|fatal|fehler|panic(?:ked)?|assert(?:ion)?|warn(?:ing)?|denied)(?![a-z_/=-]|\.[a-z])/i,
  /err[!_\]]|exit[ :=e]|exiting|not |no s[up]|ed ref|(?:errors|failures)=|(?:errors|exceptions)\.\w+:/i,
)
/** Sought only in lines that could be a message: short, and unlike any harmless line before. The others hold most of the bytes. */
const LESSER_WORDS = anyOf(
  /n(?:'t | fault)|pass(?:ed|ing)|aborted|un(?:able|defined)|invalid|missing|expect|t(?:imed out|raceback)/i,
  /of(?: mem|fense)|c(?:rash|ritical|onflict)|killed|refused|dumped|___ |: +× /i,
)
const SHORT_LINE_CHARS = 120
/** Cross marks, East Asian scripts, and a letter of the Russian word for error. A class of few ranges is quick. */
const CHARACTERS = /[ш●✕-❌⨯\u30a0-\ud7af]/
/** Tried where the text starts. A NUL there may be hiding a word, as in UTF-16. */
const OPENING = anyOf(
  /[!×]|\^[-[]|.\0|\d{1,4}\) |\[-\]|_+ [^_]|=+ PASSES|---- |\*\* |[EeFW][: \d]|[A-Z]{1,4}\d{3}|\{"level":[56]0/y,
  /g?make[:[]|No |Traceback|Ran |Bail|Diff in|Would re|[Ee]xpected /y,
)

/** Whether the first colon after `from` looks like that of `file.c:12` or `file.ts(4,7):`. */
function hasLocation(raw: string, from: number): boolean {
  const colon = raw.indexOf(':', from)
  if (colon < from + 3) return false
  const before = raw.charCodeAt(colon - 1)
  const after = raw.charCodeAt(colon + 1)
  return before === 0x29 || (before > 0x39 && after > 0x30 && after <= 0x39 && raw.slice(Math.max(0, colon - 7), colon).includes('.'))
}

/**
 * What a raw line, whose text starts at `lead`, may be: one with a signal, one with a keyword inside some name, or neither.
 * Most are neither, and are spared all further work.
 */
export function cueOf(raw: string, lead: number, isUsual: boolean): 'signal' | 'name' | undefined {
  const hasWord = WORDS.test(raw)
  OPENING.lastIndex = lead
  if ((hasWord && WHOLE_WORDS.test(raw)) || OPENING.test(raw) || hasLocation(raw, lead) || CHARACTERS.test(raw)) {
    // A stack frame has a location, and often a word of failure, but never a signal.
    return raw.startsWith('at ', lead) ? undefined : 'signal'
  }
  if (!isUsual && raw.length - lead <= SHORT_LINE_CHARS && LESSER_WORDS.test(raw)) return 'signal'
  return hasWord ? 'name' : undefined
}

/** Where a raw line's text starts, past a CI service's timestamp, blanks and colour codes. */
export function leadOf(raw: string): number {
  const { length } = raw
  let at = length > 27 && raw.charCodeAt(10) === 0x54 && raw.charCodeAt(27) === 0x5a ? 28 : 0
  while (at < length) {
    const code = raw.charCodeAt(at)
    if (code > 0x20 && code !== 0xfeff) break
    at++
    if (code !== 0x1b || raw.charCodeAt(at) !== 0x5b) continue
    // Past the bracket, the parameters and the final letter.
    do at++
    while (at < length && raw.charCodeAt(at) < 0x40)
    at++
  }
  return at
}

const FAILURE_WORD = /error\b|fatal|exception\b|panic|fail(?:ed|ure)\b|错误|失败|异常/i

/** Where to look in a text that is too long for the signals, or -1. */
export const findFailureWord = (text: string): number => text.search(FAILURE_WORD)
