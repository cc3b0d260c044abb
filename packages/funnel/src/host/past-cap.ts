// The host's `read` stops after 2,000 lines or 50 KiB, but a view of source or prose goes on to the file's end.
// Other plugins' guards get the whole file first, in one piece, and the view is made from what they let through.
import { CLIP_MARK } from '@dsh-context/shared'
import { parseRead, type ReadLine } from '@dsh-context/shared/numbering'
import { planOf } from '../views/plan.ts'
import { fieldsOf } from './call.ts'
import type { FileSystem } from './services.ts'
import { framedRead, READ_LINE_CHARS, unwrapRead } from './unwrap/file.ts'
import type { Received, UnwrappedResult } from './unwrap/types.ts'

interface ReadValue {
  path: string
  lines: ReadLine[]
  totalLines: number
}

const MAX_FILE_BYTES = 4 * 2 ** 20

/** The value of a `read` with every line of the file. Undefined where the host read it all, or where a view would not go on past the cap. */
export async function valuePastCap(host: Received, fs: FileSystem | undefined, signal: AbortSignal): Promise<object | undefined> {
  const value = host.value as ReadValue
  const part = host.name === 'read' && value.lines.length < value.totalLines ? unwrapRead(host) : undefined
  if (!part || !fs || planOf(part.output).kind !== 'source') return undefined
  const target = await fs.resolve(value.path, { signal })
  const { size = Infinity } = (await fs.stat(target, signal)) ?? {}
  if (size > MAX_FILE_BYTES) return undefined
  const lines = (await fs.readText(target, signal)).replace(/\r?\n$/, '').split(/\r?\n/).map(asReadShows)
  // The file has changed since the host read it, and `edit` will go by the host's version.
  if (lines.length !== value.totalLines || value.lines.some(({ text }, at) => text !== lines[at])) return undefined
  return { ...value, lines: lines.map((text, at) => ({ number: at + 1, text })) }
}

/**
 * The whole file as guards have left it. A guard that puts one word in place of a key of 27 lines leaves 26 numbers out;
 * each of those lines becomes `CLIP_MARK`, so that the others keep their numbers. Undefined where the text is no longer a numbered file.
 */
export function unwrapGuardedFile(text: string, host: Received): UnwrappedResult | undefined {
  const { totalLines } = host.value as ReadValue
  const read = parseRead(text)
  const lines: string[] = []
  for (const row of read?.rows ?? []) {
    const line = typeof row === 'string' ? { number: lines.length + 1, text: row } : row
    if (line.number <= lines.length || line.number > totalLines) return undefined
    while (lines.length < line.number - 1) lines.push(CLIP_MARK)
    lines.push(line.text)
  }
  return read && framedRead(read.opening, read.path, lines, totalLines)
}

/** A value without the lines that funnel added. */
export function valueWithinCap(value: unknown, host: Received): unknown {
  const { lines } = fieldsOf(value) as Partial<ReadValue>
  return Array.isArray(lines) ? { ...fieldsOf(value), lines: lines.filter(({ number }) => number <= lastLineOf(host)) } : value
}

/** A guard's text without the lines that funnel added, and with the host's own footer. */
export function textWithinCap(text: string, host: Received): string {
  const rows = text.split('\n')
  const isAdded = (row: string): boolean => Number(/^(\d+): /.exec(row)?.[1]) > lastLineOf(host)
  const firstAdded = rows.findIndex(isAdded)
  if (firstAdded >= 0) rows.splice(firstAdded, rows.findLastIndex(isAdded) - firstAdded + 1)
  return rows.map((row, at) => (rows[at + 1] === '</content>' ? host.text.split('\n').at(-2) : row)).join('\n')
}

function lastLineOf({ value }: Received): number {
  return (value as ReadValue).lines.length
}

function asReadShows(line: string): string {
  return line.length > READ_LINE_CHARS ? `${line.slice(0, READ_LINE_CHARS)}... (line truncated to ${READ_LINE_CHARS} chars)` : line
}
