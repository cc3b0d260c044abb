import { formatGap } from '@dsh-context/shared'
import type { Output, Row } from '../views/types.ts'

export function renderRow(row: Row, gutter?: Output['gutter']): string {
  if (row.type === 'note') return row.text
  if (row.type === 'line') return (gutter?.(row.number) ?? '') + row.text
  return formatGap(row)
}

export function renderRows(rows: readonly Row[], gutter?: Output['gutter']): string {
  return rows.map((row) => renderRow(row, gutter)).join('\n').toWellFormed()
}
