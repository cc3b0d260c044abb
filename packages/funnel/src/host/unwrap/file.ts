import { CLIP_MARK, splitClipped } from '@dsh-context/shared'
import { parseRead, type ReadLine } from '@dsh-context/shared/numbering'
import { textOf } from '../../text/text.ts'
import type { Output } from '../../views/types.ts'
import { fieldsOf } from '../call.ts'
import { unwrapPlain } from './plain.ts'
import type { Received, UnwrappedResult } from './types.ts'

const EDITOR_OPENING = /^Here's the content of ([^\n]{1,4096}) with line numbers \(which has a total of (\d+) lines\):\n/

/** The host's `read` shows no more of a line than this. */
export const READ_LINE_CHARS = 2000
export const READ_ADVICE = 'read with offset and limit'
export const EDITOR_ADVICE = 'str_replace_editor view with view_range'

export function unwrapRead({ text, value }: Received): UnwrappedResult | undefined {
  const read = parseRead(text)
  const { totalLines } = fieldsOf(value)
  if (!read?.rows.every((row, at) => typeof row === 'object' && row.number === at + 1) || typeof totalLines !== 'number') return undefined
  return framedRead(read.opening, read.path, (read.rows as ReadLine[]).map((line) => line.text), totalLines)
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
