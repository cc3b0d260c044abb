import { selectData } from './data/index.ts'
import { selectDocument } from './file/index.ts'
import { classify, type Classification } from './kind/index.ts'
import { STDERR_LINE } from '../text/lines.ts'
import { selectRun } from './run/index.ts'
import { renderRows } from '../text/rows.ts'
import type { Limits, Output, Row, Selection } from './types.ts'

/** What a short stream needs beyond its own length: its line break, or else one gap. */
const SLACK_CHARS = 40

/** The view of one part of a result, such as a stream or a string in JSON, by that part's own kind. */
export function selectPart(part: Output, { kind, layout, wantsEnd }: Classification, limits: Limits, budgetChars: number, offset: number): Promise<Selection> {
  if (layout === 'log') return selectRun(part, limits, budgetChars, offset, kind === 'log' ? undefined : wantsEnd ? 'ending' : 'beginning')
  if (layout !== 'search' && layout !== 'listing') return selectDocument(part, layout, budgetChars, offset)
  // A file that is read keeps its lines as they are, each behind its number.
  if (part.gutter) return selectRun(part, limits, budgetChars, offset, 'beginning')
  return selectData(part, layout, limits, budgetChars, offset)
}

/** Shares a budget between the view of the main text, which `selectText` makes, and stderr, so that neither starves. */
export async function withStderr(
  output: Output,
  limits: Limits,
  budgetChars: number,
  selectText: (budgetChars: number) => Promise<Selection>,
): Promise<Selection> {
  const { text, stderr, failed, lastQuotableLine } = output
  if (!stderr) return selectText(budgetChars)
  const room = budgetChars - `\n${STDERR_LINE}\n`.length
  const allowance = Math.min(stderr.length + SLACK_CHARS, Math.max(room / (failed ? 2 : 4), room - text.length - SLACK_CHARS))
  const main = await selectText(Math.floor(room - allowance))
  const offset = main.totalLines + 1
  const separator: Row = { type: 'line', number: offset, text: STDERR_LINE, why: 'stream separator' }
  const part: Output = { text: stderr, failed, lastQuotableLine }
  // Beside a longer text, stderr is commentary: what matters in it is what went wrong.
  const classification = classify({ ...part, failed: failed || stderr.length < text.length })
  const second = await selectPart(part, classification, limits, room - renderRows(main.rows).length, offset)
  return { ...main, rows: [...main.rows, separator, ...second.rows], totalLines: offset + second.totalLines }
}
