// How figures are worded for people, in `/funnel`, in the Funnel tab and on the command line.
import { formatCount } from '@dsh-context/shared/text'

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB']

/** An estimate, so it keeps three significant digits. */
export function formatTokens(tokens: number): string {
  return formatCount(Number(tokens.toPrecision(3)))
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1)
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${BYTE_UNITS[power]}`
}

/** Lines of columns, the first `textColumns` flush left and the figures flush right. */
export function table(rows: readonly string[][], textColumns: number = 1): string[] {
  const widths = (rows[0] ?? []).map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0))
  const pad = (cell: string, column: number): string => cell[column < textColumns ? 'padEnd' : 'padStart'](widths[column] ?? 0)
  return rows.map((row) => row.map(pad).join('  ').trimEnd())
}
