import type { Output, Row } from './types.ts'

export function renderRow(row: Row, gutter?: Output['gutter']): string {
  if (row.type === 'note') return row.text
  if (row.type === 'line') return (gutter?.(row.number) ?? '') + row.text
  const range = row.first === row.last ? `line ${row.first}` : `lines ${row.first}-${row.last}`
  return `[… ${range}${row.note ? `: ${row.note}` : ''} …]`
}

export function renderRows(rows: readonly Row[], gutter?: Output['gutter']): string {
  return rows.map((row) => renderRow(row, gutter)).join('\n').toWellFormed()
}
