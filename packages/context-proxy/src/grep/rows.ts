const NUL = 0
const NEWLINE = 0x0a
/** Of a long line, this much is kept on each side of the match: well beyond a snippet, in any script. */
const SIDE_BYTES = 2048
const NUMBERS = /^(\d+)(?::(\d+):|-)/
const MAX_NUMBERS_BYTES = 32

export const ROW_FLAGS = ['--crlf', '--with-filename', '--null', '--no-heading', '--line-number', '--column', '--no-context-separator']

/** A line that ripgrep printed. */
export interface Row {
  file: string
  line: number
  text: string
  /** Where in `text` the match starts. Undefined for a line of context. */
  at?: number
}

interface Head {
  file: string
  line: number
  column?: number
  /** Where the line's own bytes start in the record. */
  body: number
  /** The first of them that is worth keeping. */
  from: number
}

/** Parses `file NUL line:column:text` records in bounded memory, even if one is a line of many megabytes. */
export async function* parseRows(output: AsyncIterable<Buffer>): AsyncGenerator<Row[]> {
  let open: Buffer = Buffer.alloc(0)
  /** How many bytes have been dropped from the start of the open record's line. */
  let dropped = 0
  for await (const chunk of output) {
    const bytes = Buffer.concat([open, chunk])
    const rows: Row[] = []
    let start = 0
    let head = headAt(bytes, start)
    for (let end; head && (end = bytes.indexOf(NEWLINE, head.body)) >= 0; head = headAt(bytes, start)) {
      rows.push(rowOf(head, bytes.subarray(head.body, end), dropped))
      start = end + 1
      dropped = 0
    }
    open = bytes.subarray(start)
    if (head) {
      const from = Math.min(head.body + head.from - dropped, bytes.length)
      open = Buffer.concat([bytes.subarray(start, head.body), bytes.subarray(from, from + 2 * SIDE_BYTES)])
      dropped += from - head.body
    }
    yield rows
  }
}

function headAt(bytes: Buffer, start: number): Head | undefined {
  const nul = bytes.indexOf(NUL, start)
  const numbers = nul < 0 ? null : NUMBERS.exec(bytes.toString('latin1', nul + 1, nul + MAX_NUMBERS_BYTES))
  if (!numbers) return undefined
  const column = numbers[2] === undefined ? undefined : Number(numbers[2]) - 1
  const from = Math.max(0, (column ?? 0) - SIDE_BYTES)
  return { file: bytes.toString('utf8', start, nul), line: Number(numbers[1]), column, body: nul + 1 + numbers[0].length, from }
}

function rowOf({ file, line, column, from }: Head, body: Buffer, dropped: number): Row {
  // Each line of a match that spans lines is given the first one's column, which may lie beyond it.
  const start = from - dropped < body.length ? from - dropped : 0
  const text = body.toString('utf8', start, start + 2 * SIDE_BYTES).replace(/\r$/, '')
  return { file, line, text, at: column === undefined ? undefined : body.toString('utf8', start, column - dropped).length }
}
