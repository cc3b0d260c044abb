import { renderRow } from '../text/rows.ts'
import type { Curation } from '../views/types.ts'

/** The kind and the sizes, then the view with each line's number and reason beside it. */
export function explain({ kind, why, thresholdChars, view }: Curation, inputChars: number, shown: string | undefined): string {
  const heading = `kind: ${kind} (${why})\nsize: ${inputChars} characters, threshold ${thresholdChars}`
  if (!view || !shown) return `${heading}: it passes whole\n`
  const { rows, totalLines } = view
  const margins = rows.map((row) => (row.type === 'line' ? `${String(row.number).padStart(String(totalLines).length)} ${row.why}` : ''))
  const width = margins.reduce((widest, { length }) => Math.max(widest, length), 0)
  const notice = shown.slice(0, shown.indexOf('\n'))
  const body = rows.map((row, at) => `${margins[at]!.padEnd(width)} | ${renderRow(row)}\n`)
  return `${heading}: its view has ${shown.length}\n\n${notice}\n${body.join('')}`
}
