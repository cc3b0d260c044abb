import { cleanLine } from '../clean.ts'
import { clip } from '../clip.ts'
import { readLines } from '../lines.ts'
import { renderRows } from '../render.ts'
import type { Limits, LineRow, Output, Row, Selection } from '../types.ts'

/** The lines of a log that best explain it, in rows that render to at most `budgetChars`. */
export async function selectLog(output: Output, limits: Limits, budgetChars: number): Promise<Selection> {
  const wanted: LineRow[] = []
  let tail: LineRow[] = []
  let totalLines = 0
  for await (const { first, lines, stream } of readLines(output)) {
    for (const [at, raw] of lines.entries()) {
      totalLines = first + at
      if (totalLines > (output.lastQuotableLine ?? Infinity)) continue
      const row: LineRow = { type: 'line', number: totalLines, text: clip(cleanLine(raw), limits.maxLineChars), why: 'tail' }
      if (stream === 'separator') wanted.unshift({ ...row, why: 'stream separator' })
      else if (wanted.length < 100 && /error|fail/i.test(raw)) wanted.push({ ...row, why: 'keyword' })
      else if (totalLines <= limits.keepHead) wanted.push({ ...row, why: 'head' })
      else tail = [row, ...tail].slice(0, limits.keepTail)
    }
  }
  const kept = [...wanted.filter((row) => row.why !== 'head'), ...tail, ...wanted.filter((row) => row.why === 'head')]
  do {
    const rows: Row[] = []
    let next = 1
    for (const row of kept.toSorted((a, b) => a.number - b.number)) {
      if (row.number > next) rows.push({ type: 'gap', first: next, last: row.number - 1 })
      rows.push(row)
      next = row.number + 1
    }
    if (next <= totalLines) rows.push({ type: 'gap', first: next, last: totalLines })
    if (renderRows(rows, output.gutter).length <= budgetChars) return { rows, totalLines }
  } while (kept.pop())
  return { rows: [], totalLines }
}
