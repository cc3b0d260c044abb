import { CONTROL_CHARACTER, ESCAPE_SEQUENCE, groupBy, pictureOf, SPELT_COLOUR } from '@dsh-context/shared'
import type { LineRow, Row } from '../views/types.ts'

/** Stands for a carriage return that did not merely redraw progress. */
export const RETURN_MARK = pictureOf('\r')
export const FAILURE_WORD = /error\b|fatal|exception\b|panic|fail(?:ed|ure)\b|错误|失败|异常/i

const CONTROL = /[\0-\x08\x0b-\x1f\x7f\ufeff]/
/** Escape sequences, a bell, a change of character set, a byte order mark, and the overstrike that makes a manual page bold. */
const INVISIBLE = new RegExp(`${ESCAPE_SEQUENCE.source}|${SPELT_COLOUR.source}|[\x07\x0e\x0f\ufeff]`, 'g')
const OVERSTRIKE = /([^\x08])\x08(?=\1)|_\x08(?!\x08)/g
const CONTROLS = new RegExp(CONTROL_CHARACTER, 'g')
/** UTF-16 that was read as UTF-8 has a NUL beside each letter. A NUL anywhere else parts two words. */
const WIDE_TEXT = /[^\0]\0[^\0]\0[^\0]\0/
const BACK_TO_START = /\r|\x08{2,}/
const ERASES = /^(?:\x1b\[[\d;?]*[a-zA-JL-Z])*\x1b\[[02]?K|^ {8,}$/
const PROGRESS = /\d ?%|\d ?\/ ?\d+(?![\d/])|[█▓▒░━⠀-⣿]|\[[=#> .-]{5}|\bETA\b|B\/s|\d:\d\d:\d\d +\d|--:--|^ *[-\\|/]$|^[a-z]+_(?:time:|fold:)?(?:start|end):/

/** A line without escape codes, redrawn progress and trailing blanks. Any other control character shows as its picture, such as ␍. */
export function cleanLine(raw: string): string {
  const trimmed = raw.trimEnd()
  if (!CONTROL.test(trimmed) && !trimmed.includes('^[[')) return trimmed
  return trimmed.includes('\r') || trimmed.includes('\b') ? piecesOf(trimmed).join(RETURN_MARK) : visible(trimmed)
}

/** What a line holds between its carriage returns, cleaned, but for the progress that was drawn over. */
function piecesOf(raw: string): string[] {
  const pieces: string[] = []
  let isErased = false
  for (const piece of raw.split(BACK_TO_START)) {
    isErased ||= ERASES.test(piece)
    const text = visible(piece)
    if (!text) continue
    const before = pieces.at(-1)
    if (before !== undefined && (before === text || ((isErased || PROGRESS.test(before)) && !FAILURE_WORD.test(before)))) pieces.pop()
    pieces.push(text)
    isErased = false
  }
  return pieces
}

function visible(piece: string): string {
  const text = piece.replace(INVISIBLE, '').trimEnd()
  if (!CONTROL.test(text)) return text
  const narrow = WIDE_TEXT.test(text) ? text.replaceAll('\0', '') : text.replace(/^\0+/, '')
  return narrow.replace(OVERSTRIKE, '').trimEnd().replace(CONTROLS, pictureOf)
}

/** Shows the trailing blanks and carriage returns of lines that would look alike without them, as `- body␠` beside `+ body`. */
export function markEndings(rows: Row[]): Row[] {
  if (!rows.some((row) => row.type === 'line' && row.ending)) return rows
  const lines = rows.filter((row): row is LineRow => row.type === 'line' && row.text !== '' && row.ending !== undefined)
  // A diff's empty line is only its sign.
  const alike = groupBy(lines, ({ text }) => /[\p{L}\p{N}]*[^\s\p{L}\p{N}]*$/u.exec(text.slice(-40))![0].replace(/^[-+<>]$/, ''))
  const marked = new Set<Row>([...alike.values()].filter((group) => group.some(({ ending }) => ending !== group[0]!.ending)).flat())
  return rows.map((row) => (row.type === 'line' && marked.has(row) ? { ...row, text: row.text + pictureOfEnding(row.ending!) } : row))
}

function pictureOfEnding(ending: string): string {
  return ending.replace(/(\s)\1*/g, (run, blank: string) => {
    const picture = blank <= ' ' ? pictureOf(blank) : `\\u${blank.charCodeAt(0).toString(16).padStart(4, '0')}`
    return run.length > 4 ? `${picture}×${run.length}` : picture.repeat(run.length)
  })
}
