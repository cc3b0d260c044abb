import { selectLog } from './run/index.ts'
import { renderRows } from '../text/rows.ts'
import type { Limits, Output, Row, Selection } from './types.ts'

/** The log view of `output.text` as one part of a larger text, in which its lines are numbered from `offset + 1`. */
export async function selectLogPart(output: Output, limits: Limits, budgetChars: number, offset: number): Promise<Selection> {
  const { gutter, lastQuotableLine } = output
  const part: Output = {
    ...output,
    stderr: undefined,
    gutter: gutter && ((line) => gutter(line + offset)),
    lastQuotableLine: lastQuotableLine === undefined ? undefined : Math.max(0, lastQuotableLine - offset),
  }
  // Larger line numbers make the gaps longer, which only shows once the rows are chosen.
  for (let room = budgetChars; ; ) {
    const { rows, totalLines } = await selectLog(part, limits, Math.max(0, room))
    const shifted = rows.map((row) => shift(row, offset))
    const excess = renderRows(shifted, gutter).length - budgetChars
    if (excess <= 0) return { rows: shifted, totalLines }
    if (room <= 0) return { rows: [], totalLines }
    room -= excess + (budgetChars - room)
  }
}

function shift(row: Row, offset: number): Row {
  if (row.type === 'line') return { ...row, number: row.number + offset }
  return row.type === 'gap' ? { ...row, first: row.first + offset, last: row.last + offset } : row
}
