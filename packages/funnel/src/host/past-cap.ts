// The host's `read` stops after 2,000 lines or 50 KiB. A view goes on to the file's end, and other plugins see each line that it takes from there.
import { classify } from '../views/kind/index.ts'
import type { Curation, Row } from '../views/types.ts'
import { fieldsOf } from './call.ts'
import type { Recovery } from './recovery.ts'
import type { FileSystem } from './services.ts'
import { framedRead, type ReadLine, splitRead, unwrapRead } from './unwrap/file.ts'
import type { Received, UnwrappedResult } from './unwrap/types.ts'

interface ReadValue {
  path: string
  lines: ReadLine[]
  totalLines: number
}

const MAX_FILE_BYTES = 4 * 2 ** 20
const READ_LINE_CHARS = 2000

/** Only for source and prose, whose views say which lines they quote. The value gains no others, since the host logs it. */
export async function readPastCap(
  host: Received,
  fs: FileSystem | undefined,
  signal: AbortSignal,
  plan: (whole: UnwrappedResult) => Promise<Curation | undefined>,
): Promise<Recovery | undefined> {
  const value = host.value as ReadValue
  const part = host.name === 'read' && value.lines.length < value.totalLines ? unwrapRead(host) : undefined
  if (!part || !fs || classify(part.output).kind !== 'source') return undefined
  const target = await fs.resolve(value.path, { signal })
  const { size = Infinity } = (await fs.stat(target, signal)) ?? {}
  if (size > MAX_FILE_BYTES) return undefined
  const lines = (await fs.readText(target, signal)).replace(/\r?\n$/, '').split(/\r?\n/).map(asReadShows)
  // The file has changed since the host read it, and `edit` will go by the host's version.
  if (lines.length !== value.totalLines || value.lines.some(({ text }, at) => text !== lines[at])) return undefined

  const whole = framedRead(part.opening!, value.path, lines, value.totalLines)
  const curation = await plan(whole)
  if (curation?.kind !== 'source' || !curation.view) return undefined
  const numbers = new Set(curation.view.rows.flatMap(linesQuotedBy).filter((number) => number > value.lines.length))
  const added = [...numbers].toSorted((a, b) => a - b).map((number) => ({ number, text: lines[number - 1]! }))
  return { whole, curation, value: { ...value, lines: [...value.lines, ...added] } }
}

/** The planned view with the lines as another plugin has left them. Undefined where it has done more than change lines. */
export function vettedView(planned: Curation, offered: object, { text }: Received): Curation | undefined {
  const { lines } = offered as ReadValue
  const vetted = splitRead(text)?.lines
  if (vetted?.length !== lines.length || vetted.some(({ number }, at) => number !== lines[at]!.number)) return undefined
  const changed = new Map(vetted.filter((line, at) => line.text !== lines[at]!.text).map((line) => [line.number, line.text]))
  const rows = planned.view!.rows.flatMap((row): Row[] => {
    if (!linesQuotedBy(row).some((number) => changed.has(number))) return [row]
    return row.type === 'line' ? [{ ...row, text: changed.get(row.number)! }] : []
  })
  return { ...planned, view: { ...planned.view!, rows } }
}

/** Another plugin's value, without the lines that were added. */
export function withinCap(value: unknown, host: Received): unknown {
  const { lines } = fieldsOf(value) as Partial<ReadValue>
  return lines ? { ...fieldsOf(value), lines: lines.filter(({ number }) => number <= lastLineOf(host)) } : value
}

/** Another plugin's text, without the lines that were added and with the host's own footer. */
export function withinCapText(text: string, host: Received): string {
  const rows = text.split('\n').filter((row) => Number(/^(\d+): /.exec(row)?.[1] ?? 0) <= lastLineOf(host))
  return rows.map((row, at) => (rows[at + 1] === '</content>' ? host.text.split('\n').at(-2) : row)).join('\n')
}

function lastLineOf({ value }: Received): number {
  return (value as ReadValue).lines.length
}

function linesQuotedBy(row: Row): number[] {
  return row.type === 'line' ? [row.number] : (row.type === 'note' && row.quotes) || []
}

function asReadShows(line: string): string {
  return line.length > READ_LINE_CHARS ? `${line.slice(0, READ_LINE_CHARS)}... (line truncated to ${READ_LINE_CHARS} chars)` : line
}
