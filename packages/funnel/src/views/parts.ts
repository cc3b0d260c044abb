import { STDERR_LINE } from '../text/lines.ts'
import { renderRows } from '../text/rows.ts'
import { selectData } from './data/index.ts'
import { selectFile } from './file/index.ts'
import { shareOf } from './pack.ts'
import { type Plan, planOf } from './plan.ts'
import { selectRun } from './run/index.ts'
import type { Limits, Output, Row, Selection } from './types.ts'

/** The view of one part of a result, such as a stream or a string in JSON, by that part's own plan. */
export function selectPart(part: Output, plan: Plan, limits: Limits, budgetChars: number, offset: number): Promise<Selection> {
  const { layout } = plan
  const isData = layout === 'search' || layout === 'listing'
  // A file that is read keeps its lines as they are, each behind its number.
  if (layout === 'lines' || (isData && part.gutter) || (plan.isUniform && !part.gutter)) return selectRun(part, plan, limits, budgetChars, offset)
  return isData ? selectData(part, plan, limits, budgetChars, offset) : selectFile({ ...part, path: plan.path }, layout, budgetChars, offset)
}

/** Shares a budget between the view of the main text, which `selectText` makes, and stderr, so that neither starves. */
export async function withStderr(output: Output, limits: Limits, budgetChars: number, selectText: (budgetChars: number) => Promise<Selection>): Promise<Selection> {
  const { text, stderr, failed, lastQuotableLine } = output
  if (!stderr) return selectText(budgetChars)
  // Beside a longer text, stderr is commentary: what matters in it is what went wrong.
  const part: Output = { text: stderr, failed: failed || stderr.length < text.length, lastQuotableLine }
  const room = budgetChars - `\n${STDERR_LINE}\n`.length
  // Its line numbers follow from the main text's view, so that comes first, and leaves this much.
  const main = await selectText(room - shareOf(room, stderr.length, text.length, failed ? 1 / 2 : 1 / 4))
  const offset = main.totalLines + 1
  const separator: Row = { type: 'line', number: offset, text: STDERR_LINE, why: 'stream separator' }
  const second = await selectPart(part, planOf(part), limits, room - renderRows(main.rows, output.gutter).length, offset)
  return { ...main, rows: [...main.rows, separator, ...second.rows], totalLines: offset + second.totalLines }
}
