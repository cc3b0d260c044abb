// Outputs with model-labelled answers, which lie beside the repository and are no part of it.
import { existsSync, readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { Config } from '../../packages/funnel/src/config.ts'
import { settingsFor } from '../../packages/funnel/src/settings.ts'
import { renderRows } from '../../packages/funnel/src/text/rows.ts'
import { textOf } from '../../packages/funnel/src/text/text.ts'
import { curate } from '../../packages/funnel/src/views/index.ts'
import { RESERVED_CHARS } from './labelled-logs.ts'

export interface AnswerRow {
  id: string
  kind: string
  command: string
  exitCode: number
  output: string
  /** Absent where every line must show. */
  mustShow?: string[]
}

export const MAX_VIEW_CHARS = 8000
const FILE = new URL('../../../shared/answers/dev-answers.jsonl.gz', import.meta.url)
const limits = settingsFor(Config.parse({}))

const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Says so and returns undefined if the data is absent. */
export function readAnswers(): AnswerRow[] | undefined {
  if (existsSync(FILE)) return gunzipSync(readFileSync(FILE)).toString().trim().split('\n').map((line) => JSON.parse(line) as AnswerRow)
  console.log('The labelled answers are not in ../shared/answers, so nothing is measured on them.')
  return undefined
}

/** What the model gets of a command's output by the default config, without the notice. */
export async function shownOf({ command, exitCode, output }: Pick<AnswerRow, 'command' | 'exitCode' | 'output'>): Promise<string> {
  const { view, respelt } = await curate({ text: textOf(output), command, failed: exitCode !== 0 }, limits, { resultChars: output.length, reservedChars: RESERVED_CHARS })
  return view ? renderRows(view.rows) : (respelt ?? output)
}

/** What is wrong with a row's view, if anything. */
export async function shortcomingOf(row: AnswerRow): Promise<string | undefined> {
  const { mustShow = row.output.split('\n') } = row
  const shown = await shownOf(row)
  const text = squeezed(shown)
  const missing = mustShow.find((wanted) => !text.includes(squeezed(wanted)))
  if (missing !== undefined) return `lacks ${JSON.stringify(missing)}`
  return shown.length > MAX_VIEW_CHARS ? `has ${shown.length} characters` : undefined
}
