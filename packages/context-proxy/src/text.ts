// Helpers for text: stripping escape codes, cutting out a part, and making a regex for a phrase.
import { ESCAPE_SEQUENCE, openingNotice, SPELT_COLOUR, splitsPair } from '@dsh-context/shared'
import { escapeRegex } from '@dsh-context/shared/text'

export const ELLIPSIS = '…'
/** A message of the user's is quoted whole up to this length. A longer one is taken for a paste. */
export const WHOLE_MESSAGE_CHARS = 2000
/** Escape codes, and control characters that print nothing. Others, such as a form feed, may separate two words, so they stay. */
const UNSEEN = new RegExp(String.raw`${ESCAPE_SEQUENCE.source}|[\0\x07\x08\x0e\x0f\x1b]|${SPELT_COLOUR.source}`, 'g')
/** A text with none of these has nothing worth stripping, and looking for them is far quicker than running the regex. */
export const TELLTALES = ['\x1b', '\x08', '\x07', '\0', '^[[']

export function hasTelltale(text: string | Buffer): boolean {
  return TELLTALES.some((telltale) => text.includes(telltale))
}

/** Line breaks stay, so line numbers hold. */
export function stripEscapes(text: string): string {
  return text.replace(UNSEEN, '')
}

/** `at`, or the place before it if that would split a surrogate pair. */
export function charBoundary(text: string, at: number): number {
  return splitsPair(text, at) ? at - 1 : at
}

/** `at`, or the first byte of the character that it lies in. */
export function utf8Boundary(bytes: Buffer, at: number): number {
  return [at, at - 1, at - 2, at - 3].find((byte) => ((bytes[byte] ?? 0) & 0xc0) !== 0x80) ?? at
}

export interface Span {
  start: number
  end: number
}

/** About `maxChars` of a text around `at`. */
export function spanAround(text: string, at: number, maxChars: number): Span {
  const from = Math.max(0, Math.min(at - Math.floor(maxChars / 3), text.length - maxChars))
  return { start: charBoundary(text, from), end: charBoundary(text, Math.min(text.length, from + maxChars)) }
}

/** That part of the text, with an ellipsis at each cut. */
export function excerpt(text: string, at: number, maxChars: number): string {
  const { start, end } = spanAround(text, at, maxChars)
  return (start > 0 ? ELLIPSIS : '') + text.slice(start, end) + (end < text.length ? ELLIPSIS : '')
}

/** Funnel's notice would fill a short quote with a path, and its words would match many a question. */
export function withoutNotice(result: string): string {
  return openingNotice(result) ? result.slice(result.indexOf('\n') + 1) : result
}

export function firstBytes(text: string, count: number): string {
  const bytes = Buffer.from(text.slice(0, count + 1))
  return bytes.toString('utf8', 0, utf8Boundary(bytes, count))
}

export function lastBytes(text: string, count: number): string {
  const bytes = Buffer.from(text.slice(-count - 1))
  return bytes.toString('utf8', utf8Boundary(bytes, Math.max(0, bytes.length - count)))
}

export function countBreaks(text: string, end: number = text.length): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++
  return count
}

/** Whether the sentence that goes on at `at` ends in a question mark. */
export function isInQuestion(text: string, at: number): boolean {
  return /^[^.!\n。]*[?？]/.test(text.slice(at))
}

/**
 * Matches `text` literally, with any whitespace for its whitespace, as `sessionQuery` does. Nothing in it can
 * backtrack far: the only repeat is of whitespace, between two words.
 */
export function phrase(text: string, caseSensitive: boolean = false): RegExp {
  const words = text.trim().split(/\s+/).map(escapeRegex).join('\\s+')
  const [lead, trail] = [text.at(0), text.at(-1)].map((edge) => (edge?.trim() === '' ? '[^\\S\\r\\n]' : ''))
  return new RegExp(words ? lead + words + trail : lead!, caseSensitive ? 'gu' : 'giu')
}
