import { type Json, readJson } from './json/index.ts'
import { selectJson } from './json/view.ts'
import { classify, type Classification } from './kind/index.ts'
import { selectPart, withStderr } from './parts.ts'
import { renderRows } from '../text/rows.ts'
import type { Curation, Frame, Limits, Output, Row, Selection } from './types.ts'

const THRESHOLDS = { log: 'maxChars', document: 'documentMaxChars', source: 'sourceMaxChars' } as const satisfies Record<Classification['kind'], keyof Limits>
const JSON_WHY = { log: 'JSON that mostly holds a log', document: 'parses as JSON', source: 'JSON that mostly holds source code' }
/** A result that is within its view's cap passes whole, unless the view is no more than this much of it. */
const WORTHWHILE_SHARE = 0.8

/** The way from an output to its view: classify it, hold it against its threshold, then select rows within its cap. */
export async function curate(output: Output, limits: Limits, { resultChars, reservedChars }: Frame): Promise<Curation> {
  const classification = classify(output)
  const json = await readJson(output, classification)
  const measuredAs = json?.mostly ?? classification.kind
  const thresholdChars = limits[THRESHOLDS[measuredAs]]
  const whole: Curation = { kind: json ? 'json' : measuredAs, why: json ? JSON_WHY[measuredAs] : classification.why, thresholdChars }
  if (resultChars <= thresholdChars) return whole

  // What a run that passed printed beside its routine is what it was run for.
  const isPassedRun = whole.kind === 'log' && (!output.failed || classification.asksForReport)
  const capChars = isPassedRun ? 2 * limits.maxChars : Math.max(limits.maxChars, Math.floor(thresholdChars / 2))
  const budgetChars = capChars - reservedChars
  const view = await select(output, classification, json, limits, budgetChars)
  const viewChars = renderRows(view.rows, output.gutter).length
  if (resultChars <= capChars && viewChars + reservedChars > WORTHWHILE_SHARE * resultChars) return whole
  return { ...whole, view: viewChars <= budgetChars ? view : { ...view, rows: oneGap(view.totalLines, budgetChars) } }
}

function select(output: Output, classification: Classification, json: Json | undefined, limits: Limits, budgetChars: number): Promise<Selection> {
  // The view of a run weighs its two streams against each other.
  if (!json && classification.layout === 'log') return selectPart(output, classification, limits, budgetChars, 0)
  return withStderr(output, limits, budgetChars, (chars) =>
    json ? selectJson(output, json, limits, chars) : selectPart(output, classification, limits, chars, 0),
  )
}

/** All that can be said within a budget too small for a view. */
function oneGap(totalLines: number, budgetChars: number): Row[] {
  const rows: Row[] = [{ type: 'gap', first: 1, last: totalLines }]
  return totalLines > 0 && renderRows(rows).length <= budgetChars ? rows : []
}
