import { reportOf } from '../lines/read.ts'
import { allLines } from '../text/lines.ts'
import { Pack } from './pack.ts'
import type { Plan } from './plan.ts'
import type { Output, Row, Selection } from './types.ts'

/** All the text that is new to the model, around gaps for what it has seen. Undefined where nothing was seen, or that does not fit. */
export async function selectUnseen(output: Output, { kind }: Plan, budgetChars: number): Promise<Selection | undefined> {
  const { seen = [], stderr, gutter, lastQuotableLine = Infinity } = output
  if (seen.length === 0 || (stderr?.length ?? 0) > budgetChars) return undefined
  const lines = await allLines(output)
  // A failure that is still there is news.
  const isNews = (line: string): boolean => ['test', 'error', 'warning'].includes(reportOf(line)?.role ?? '')
  const gaps = seen.filter(({ first, last }) => kind === 'source' || !lines.slice(first - 1, last).some(isNews))
  if (gaps.length === 0 || lines.length > lastQuotableLine) return undefined
  const pack = new Pack({ first: 1, last: lines.length, budgetChars, gutter })
  const rows = [...gaps.map((gap): Row => ({ type: 'gap', ...gap })), ...lines.map((text, at): Row => ({ type: 'line', number: at + 1, text, why: 'new to the model' }))]
  return pack.take(rows) ? { rows: pack.rows(), totalLines: lines.length } : undefined
}
