import { selectDocument } from './file/index.ts'
import { withoutOwnSpills } from './data/own-spills.ts'
import { type Json, readJson } from './json/index.ts'
import { selectJson } from './json/view.ts'
import { classify, type Layout, type Verdict } from './kind/index.ts'
import { selectLog } from './run/index.ts'
import { note } from '../text/notes.ts'
import { withStderr } from './parts.ts'
import { renderRows } from '../text/rows.ts'
import type { Curation, Frame, Kind, Limits, Output, Row, Selection } from './types.ts'

/** What an output is taken for, and what follows from that. */
interface Ruling {
  kind: Kind
  why: string
  /** A result this long or shorter passes whole. */
  thresholdChars: number
  layout: Layout
  json?: Json
}

const THRESHOLDS = { log: 'maxChars', document: 'documentMaxChars', source: 'sourceMaxChars' } as const satisfies Record<Verdict['kind'], keyof Limits>
const JSON_WHY = { log: 'JSON that mostly holds a log', document: 'parses as JSON', source: 'JSON that mostly holds source code' }

export async function curate(output: Output, limits: Limits, frame: Frame): Promise<Curation> {
  const ruling = await rule(output, limits)
  const { kind, why, thresholdChars } = ruling
  if (frame.resultChars <= thresholdChars) return { kind, why, thresholdChars }
  const budgetChars = Math.max(limits.maxChars, Math.floor(ruling.thresholdChars / 2)) - frame.reservedChars
  const selection = await select(output, ruling, limits, budgetChars)
  const rows = renderRows(selection.rows, output.gutter).length <= budgetChars ? selection.rows : oneGap(selection.totalLines, budgetChars)
  return { kind, why, thresholdChars, view: { ...selection, rows } }
}

async function rule(output: Output, limits: Limits): Promise<Ruling> {
  const verdict = classify(output)
  const json = await readJson(output, verdict)
  const thresholdChars = limits[THRESHOLDS[json?.mostly ?? verdict.kind]]
  return json ? { ...verdict, kind: 'json', why: JSON_WHY[json.mostly], thresholdChars, json } : { ...verdict, thresholdChars }
}

function select(output: Output, { kind, layout, json }: Ruling, limits: Limits, budgetChars: number): Promise<Selection> {
  if (kind === 'log') return selectLog(output, limits, budgetChars)
  return withStderr(output, limits, budgetChars, (chars) =>
    json ? selectJson(output, json, limits, chars) : selectReadable(output, layout, limits, chars),
  )
}

async function selectReadable(output: Output, layout: Layout, limits: Limits, budgetChars: number): Promise<Selection> {
  const sifted = layout === 'search' || layout === 'listing' ? await withoutOwnSpills(output, layout) : undefined
  if (!sifted) return selectDocument(output, layout, limits, budgetChars, 0)
  const { remark, rewritten } = sifted
  const { rows, totalLines } = await selectDocument(sifted.output, layout, limits, budgetChars - remark.length - 1, 0)
  if (rewritten === undefined) return { rows: [...rows, note(remark)], totalLines }
  const count: Row = { type: 'line', number: totalLines + 1, text: remark, why: 'counts the lines from spills' }
  return { rows: [...rows, count], totalLines: totalLines + 1, spillText: rewritten }
}

/** All that can be said within a budget too small for a view. */
function oneGap(totalLines: number, budgetChars: number): Row[] {
  const rows: Row[] = [{ type: 'gap', first: 1, last: totalLines }]
  return totalLines > 0 && renderRows(rows).length <= budgetChars ? rows : []
}
