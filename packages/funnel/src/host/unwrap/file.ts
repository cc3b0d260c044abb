import { CLIP_MARK } from '@dsh-context/shared'
import { textOf } from '../../text/text.ts'
import type { Output } from '../../views/types.ts'
import { splitClipped } from '@dsh-context/shared'
import { unwrapPlain } from './plain.ts'
import type { UnwrappedResult, Received } from './types.ts'

const READ_OPENING = /^<path>([^\n]*)<\/path>\n<type>file<\/type>\n<content>\n/
const READ_FOOTER = /^\n\n\([^\n]*\)\n<\/content>$/
const EDITOR_OPENING = /^Here's the content of ([^\n]{1,4096}) with line numbers \(which has a total of (\d+) lines\):\n/

export const READ_ADVICE = 'read with offset and limit'
export const EDITOR_ADVICE = 'str_replace_editor view with view_range'

export function unwrapRead({ text, value }: Received): UnwrappedResult | undefined {
  const [opening, path] = READ_OPENING.exec(text) ?? []
  const closing = text.slice(text.lastIndexOf('\n\n'))
  if (opening === undefined || path === undefined || !READ_FOOTER.test(closing)) return undefined
  const output = withoutNumbers(text.slice(opening.length, -closing.length).split('\n'), (line) => `${line}: `, path)
  const { totalLines } = value as { totalLines?: number }
  return output && { output, resultChars: text.length, opening, closing, file: { path, fileLines: totalLines, advice: READ_ADVICE } }
}

export function unwrapEditor(received: Received): UnwrappedResult | undefined {
  if (received.args.command !== 'view') return undefined
  const { body, clipped } = splitClipped(received.text)
  const [opening, path, fileLines] = EDITOR_OPENING.exec(body) ?? []
  const around = { resultChars: received.text.length, closing: clipped }
  if (opening === undefined || path === undefined) return { ...unwrapPlain({ text: body }, 'page'), ...around, loss: clipped ? 'end' : undefined }
  const gutter = (line: number): string => `${String(line).padStart(6)}  `
  const rows = body.slice(opening.length).split('\n')
  // The last piece is empty, or a line that the host cut short, which in a minified file is all there is.
  const last = rows.pop()!
  if (last.length > gutter(rows.length + 1).length) rows.push(last + CLIP_MARK)
  const output = withoutNumbers(rows, gutter, path)
  return output && { output, ...around, opening, file: { path, fileLines: Number(fileLines), advice: EDITOR_ADVICE } }
}

function withoutNumbers(rows: string[], gutter: (line: number) => string, path: string): Output | undefined {
  if (!rows.every((row, index) => row.startsWith(gutter(index + 1)))) return undefined
  return { text: textOf(rows.map((row, index) => `${row.slice(gutter(index + 1).length)}\n`).join('')), gutter, path }
}
