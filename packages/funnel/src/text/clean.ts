import { CONTROL_CHARACTER, ESCAPE_SEQUENCE, groupBy, pictureOf, SPELT_COLOUR } from '@dsh-context/shared'
import type { LineRow, Row } from '../views/types.ts'

/** Stands for a carriage return that did not merely redraw progress. */
export const RETURN_MARK = pictureOf('\r')
export const FAILURE_WORD = /error\b|fatal|exception\b|panic|fail(?:ed|ure)\b|错误|失败|异常/i

/** A caret may begin a colour code that is spelt out. */
const CONTROL = /[\0-\x08\x0b-\x1f\x7f\ufeff^]/
/** Escape sequences, a bell at the end, a change of character set, and a byte order mark at the start. */
const INVISIBLE = new RegExp(`${ESCAPE_SEQUENCE.source}|${SPELT_COLOUR.source}|[\x0e\x0f]|\x07$|^\ufeff`, 'g')
/** How a manual page prints bold and underlined letters. */
const OVERSTRIKE = /([^\x08])\x08(?=\1)|_\x08(?!\x08)/g
const CONTROLS = new RegExp(CONTROL_CHARACTER, 'g')
/** UTF-16 that was read as UTF-8 has a NUL beside each letter. A NUL anywhere else parts two words. */
const WIDE_TEXT = /[^\0]\0[^\0]\0[^\0]\0/
const BACK_TO_START = /\r|\x08{2,}/
const ERASES = /^(?:\x1b\[[\d;?]*[a-zA-JL-Z])*\x1b\[[02]?K|^ {8,}$/
/** A bar, a spinner or a download's clock is progress beyond doubt. So is a marker for a log viewer. */
const DRAWING = /[█▓▒░━⠀-⣿]|\[[=#> .-]{5}|\d% \(\d+\/\d+\)|\d:\d\d:\d\d +\d+:\d\d:|--:--|^ *[-\\|/]$|^[a-z]+_(?:time:|fold:)?(?:start|end):/
const MAX_FEW_PIECES = 2
const NO_LETTERS = /[^A-Za-z\xc0-\u1fff\u2e80-\uffff]+/g
/** `45%` or `45/200`, but not in a date or a cell of a CSV file. */
const METER = /(?<![\d,;\t/.])(?!0\d)\d+(?:\.\d+)?(?= ?%(?![,;\t]\S)| ?\/ ?\d+(?![\d/]))/

/** A line without escape codes, redrawn progress and trailing blanks. Any other control character shows as its picture, such as ␍. */
export function cleanLine(raw: string): string {
  const trimmed = raw.trimEnd()
  if (!CONTROL.test(trimmed)) return trimmed
  return trimmed.includes('\r') || trimmed.includes('\b') ? piecesOf(trimmed).join(RETURN_MARK) : visible(trimmed)
}

export const withoutColours = (text: string): string => (text.includes('\x1b') ? text.replace(INVISIBLE, '') : text)

/** The blanks and carriage returns that `cleanLine` takes off a line's end. */
export function endingOf(raw: string): string {
  const end = raw.slice(-200).replace(INVISIBLE, '')
  return end.slice(end.trimEnd().length)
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
    if (before !== undefined && (before === text || ((isErased || DRAWING.test(before)) && !FAILURE_WORD.test(before)))) pieces.pop()
    pieces.push(text)
    isErased = false
  }
  return pieces.length > 1 ? withoutMeters(pieces) : pieces
}

/** A file may have bare carriage returns for line ends. Its records are progress only if nearly all are one meter that keeps rising. */
function withoutMeters(pieces: string[]): string[] {
  const meters = pieces.map((piece) => METER.exec(piece))
  const letters = pieces.map((piece, at) => meters[at] && piece.replace(NO_LETTERS, ''))
  const rises = meters.slice(1).map((meter, at) => {
    const before = meters[at]
    const isSame = meter && before && meter.input.slice(0, meter.index).trim() === before.input.slice(0, before.index).trim()
    return isSame && letters[at + 1] === letters[at] ? Number(meter[0]) - Number(before[0]) : -1
  })
  const share = (test: (rise: number) => boolean): number => rises.filter(test).length / Math.max(1, rises.length - Number(!meters.at(-1)))
  if (share((rise) => rise >= 0) < 0.8 || share((rise) => rise > 0) < 0.5) return pieces
  // Beside a count such as `17/2026`, other numbers that change may be what the records are about.
  const besides = meters.flatMap((meter) => (meter && !meter.input.includes('%') ? meter.input.slice(meter.index + meter[0].length) : []))
  return new Set(besides).size > pieces.length / 2 && pieces.length > MAX_FEW_PIECES ? pieces : pieces.filter((_, at) => !(rises[at]! >= 0))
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
  // Lines are alike if they are the same after a diff's sign or a label such as `Expected:`.
  const alike = groupBy(lines, ({ text }) => text.slice(-200).split(/(?:^| )[-+<>]|: /).at(-1)!.trim())
  // An ending that is marked once is marked everywhere, or the other lines would seem to lack it.
  const endings = new Set([...alike.values()].filter((group) => group.some(({ ending }) => ending !== group[0]!.ending)).flat().map(({ ending }) => ending))
  const marked = new Set<Row>(lines.filter(({ ending }) => endings.has(ending)))
  return rows.map((row) => (row.type === 'line' && marked.has(row) ? { ...row, text: row.text + pictureOfEnding(row.ending!) } : row))
}

function pictureOfEnding(ending: string): string {
  return ending.replace(/(\s)\1*/g, (run, blank: string) => {
    const picture = blank <= ' ' ? pictureOf(blank) : `\\u${blank.charCodeAt(0).toString(16).padStart(4, '0')}`
    return run.length > 4 ? `${picture}×${run.length}` : picture.repeat(run.length)
  })
}
