import type { Ruling } from '../views/index.ts'
import { renderRow } from '../text/rows.ts'
import type { Presentation } from '../shorten.ts'

/** The kind and the sizes, then the view with each line's number and reason beside it. */
export function explain({ kind, why, thresholdChars }: Ruling, inputChars: number, shown: Presentation | undefined): string {
  const heading = `kind: ${kind} (${why})\nsize: ${inputChars} characters, threshold ${thresholdChars}`
  if (!shown) return `${heading}: it passes whole\n`
  const { rows, totalLines } = shown.view
  const margins = rows.map((row) => (row.type === 'line' ? `${String(row.number).padStart(String(totalLines).length)} ${row.why}` : ''))
  const width = margins.reduce((widest, { length }) => Math.max(widest, length), 0)
  const notice = shown.text.slice(0, shown.text.indexOf('\n'))
  const body = rows.map((row, at) => `${margins[at]!.padEnd(width)} | ${renderRow(row)}\n`)
  return `${heading}: its view has ${shown.text.length}\n\n${notice}\n${body.join('')}`
}
