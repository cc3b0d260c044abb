// The text of a `read` result, with a number on every line as the host writes it, or on only some lines as funnel does.
import { OWN_ROW_MARK, parseGap } from './view.ts'

export interface ReadLine {
  number: number
  text: string
}

/** A `read` result taken apart. */
export interface ReadResult {
  path: string
  /** The envelope up to the first row. */
  opening: string
  /** The file's lines. A string is any other row, such as a view's notice, gap or outline entry. */
  rows: (ReadLine | string)[]
  /** The footer and the end of the envelope, without the remark on thin numbering. */
  closing: string
}

const OPENING = /^<path>([^\n]*)<\/path>\n<type>file<\/type>\n<content>\n/
const CLOSING = /^\n\n\([^\n]*\)\n<\/content>$/
const END = '\n</content>'
const THIN_END = ` (Only some lines show their number; the text is unchanged.)${END}`
const GUTTER = /^\d+: /
/** Without its number, such a line would pass for a numbered one, for a notice or for the end of the file. */
const MISLEADING = /^(?:\s*\d+:(?:\s|$)|\[funnel:|\((?:End of file|Showing lines|Output capped|The file has)|<\/content>)/

/** Whether funnel has left the numbers off most lines of this result. Only the result of a `read` call can be trusted to say so. */
export function isThinlyNumbered(result: string): boolean {
  return result.endsWith(THIN_END) && OPENING.test(result)
}

/** Reads either form. Undefined where the text is not in the envelope of `read`. */
export function parseRead(result: string): ReadResult | undefined {
  const [opening, path] = OPENING.exec(result) ?? []
  const closingAt = result.lastIndexOf('\n\n')
  if (opening === undefined || path === undefined || !CLOSING.test(result.slice(closingAt))) return undefined
  const isThin = isThinlyNumbered(result)
  const rows: ReadResult['rows'] = []
  for (const row of result.slice(opening.length, closingAt).split('\n')) {
    const above = rows[rows.length - 1]
    if (GUTTER.test(row)) rows.push({ number: Number.parseInt(row), text: row.slice(row.indexOf(':') + ': '.length) })
    else rows.push(isThin && typeof above === 'object' && !isOwnRow(row) ? { number: above.number + 1, text: row } : row)
  }
  return { path, opening, rows, closing: isThin ? result.slice(closingAt, -THIN_END.length) + END : result.slice(closingAt) }
}

/** A thinly numbered result with every number put back: for a whole read, exactly what the host would have sent. Any other text is returned as it is. */
export function withAllNumbers(result: string): string {
  const read = isThinlyNumbered(result) ? parseRead(result) : undefined
  return read ? read.opening + read.rows.map(numbered).join('\n') + read.closing : result
}

/**
 * The result with numbers only where `keepsNumber` says, after a gap, and on lines that would mislead without one.
 * Undefined where a row of some other kind could then be taken for a line of the file.
 */
export function withFewNumbers({ opening, rows, closing }: ReadResult, keepsNumber: (line: number) => boolean): string | undefined {
  if (rows.some((row, at) => typeof row === 'string' && typeof rows[at - 1] === 'object' && !isOwnRow(row))) return undefined
  const written = rows.map((row, at) => {
    const above = rows[at - 1]
    const followsOn = typeof row === 'object' && typeof above === 'object' && row.number === above.number + 1
    return followsOn && !keepsNumber(row.number) && !MISLEADING.test(row.text) && !isOwnRow(row.text) ? row.text : numbered(row)
  })
  return opening + written.join('\n') + closing.slice(0, -END.length) + THIN_END
}

function numbered(row: ReadLine | string): string {
  return typeof row === 'string' ? row : `${row.number}: ${row.text}`
}

export function isOwnRow(row: string): boolean {
  return row.startsWith(OWN_ROW_MARK) || (row.startsWith('[') && parseGap(row) !== undefined)
}
