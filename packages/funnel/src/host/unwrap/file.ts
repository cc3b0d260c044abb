import { CLIP_MARK, splitClipped } from '@dsh-context/shared'
import { textOf } from '../../text/text.ts'
import type { Output } from '../../views/types.ts'
import { fieldsOf } from '../call.ts'
import { unwrapPlain } from './plain.ts'
import type { Received, UnwrappedResult } from './types.ts'

export interface ReadLine {
  number: number
  text: string
}

const READ_OPENING = /^<path>([^\n]*)<\/path>\n<type>file<\/type>\n<content>\n/
const READ_FOOTER = /^\n\n\([^\n]*\)\n<\/content>$/
const EDITOR_OPENING = /^Here's the content of ([^\n]{1,4096}) with line numbers \(which has a total of (\d+) lines\):\n/

export const READ_ADVICE = 'read with offset and limit'
export const EDITOR_ADVICE = 'str_replace_editor view with view_range'

/** The parts of `read`'s result. A row without a line number has the number NaN. */
export function splitRead(result: string): { opening: string; path: string; lines: ReadLine[] } | undefined {
  const [opening, path] = READ_OPENING.exec(result) ?? []
  const footerAt = result.lastIndexOf('\n\n')
  if (opening === undefined || path === undefined || !READ_FOOTER.test(result.slice(footerAt))) return undefined
  const lines = result.slice(opening.length, footerAt).split('\n').map((row) => {
    const [gutter = '', digits] = /^(\d+): /.exec(row) ?? []
    return { number: Number(digits), text: row.slice(gutter.length) }
  })
  return { opening, path, lines }
}

export function unwrapRead({ text, value }: Received): UnwrappedResult | undefined {
  const read = splitRead(text)
  const { totalLines } = fieldsOf(value)
  if (!read?.lines.every(({ number }, at) => number === at + 1) || typeof totalLines !== 'number') return undefined
  return framedRead(read.opening, read.path, read.lines.map((line) => line.text), totalLines)
}

/** The host's footer would claim the lines that a view hides, and send the model on past them. */
export function framedRead(opening: string, path: string, lines: string[], fileLines: number): UnwrappedResult {
  const output = fileOutput(path, lines, (line) => `${line}: `)
  const unread = lines.length < fileLines ? `, and all after line ${lines.length}` : ''
  const closing = `\n\n(The file has ${fileLines} lines. Not shown here: the gaps${unread}.)\n</content>`
  return { output, resultChars: output.text.length, opening, closing, file: { path, fileLines, advice: READ_ADVICE } }
}

export function unwrapEditor(received: Received): UnwrappedResult | undefined {
  if (received.args.command !== 'view') return undefined
  const { body, clipped: closing } = splitClipped(received.text)
  const [opening, path, total] = EDITOR_OPENING.exec(body) ?? []
  if (opening === undefined || path === undefined) {
    return { ...unwrapPlain({ text: body }, 'page'), resultChars: received.text.length, closing, loss: closing ? 'end' : undefined }
  }
  const gutter = (line: number): string => `${String(line).padStart(6)}  `
  const rows = body.slice(opening.length).split('\n')
  // The last piece is empty, or a line that the host cut short, which in a minified file is all there is.
  const last = rows.pop()!
  if (last.length > gutter(rows.length + 1).length) rows.push(last + CLIP_MARK)
  if (!rows.every((row, at) => row.startsWith(gutter(at + 1)))) return undefined
  const output = fileOutput(path, rows.map((row, at) => row.slice(gutter(at + 1).length)), gutter)
  return { output, resultChars: output.text.length, opening, closing, file: { path, fileLines: Number(total), advice: EDITOR_ADVICE } }
}

function fileOutput(path: string, lines: string[], gutter: Output['gutter']): Output {
  return { text: textOf(`${lines.join('\n')}\n`), gutter, path }
}
