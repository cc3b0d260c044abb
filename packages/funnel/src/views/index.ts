import { renderRows } from '../text/rows.ts'
import { readWhole } from '../text/text.ts'
import { respelt } from './data/respell.ts'
import { type Json, readJson } from './json/index.ts'
import { selectJson } from './json/view.ts'
import { selectPart, withStderr } from './parts.ts'
import { type Plan, planOf, sizesOf } from './plan.ts'
import type { Curation, Frame, Limits, Output, Selection } from './types.ts'
import { selectUnseen } from './unseen.ts'

const JSON_WHY = { log: 'JSON that mostly holds a log', data: 'parses as JSON', source: 'JSON that mostly holds source code' }
/** A result that is within its view's cap passes whole, unless the view is no more than this much of it. */
const WORTHWHILE_SHARE = 0.8
/** To fold what the model has seen must save this much, to be worth a notice and a broken text. */
const MIN_SAVED_CHARS = 500

/** The way from an output to its view: plan it, hold it against its threshold, then select rows within its cap. */
export async function curate(output: Output, limits: Limits, { resultChars, reservedChars }: Frame): Promise<Curation> {
  const plan = output.plan ?? planOf(output)
  const json = await readJson(output, plan, limits)
  const { thresholdChars, capChars } = sizesOf(json ? { ...plan, failed: true, hasParts: false } : plan, limits, json?.mostly)
  const whole: Curation = { kind: json ? 'json' : plan.kind, why: json ? JSON_WHY[json.mostly] : plan.why, thresholdChars }
  const fitsWhole = resultChars <= thresholdChars

  // The view of a run folds what was seen by itself.
  const unseen = whole.kind === 'log' ? undefined : await selectUnseen(fitsWhole ? { ...output, gutter: undefined } : output, plan, (fitsWhole ? resultChars - MIN_SAVED_CHARS : capChars) - reservedChars)
  if (unseen) return { ...whole, kind: json ? 'data' : plan.kind, view: unseen }
  if (fitsWhole) {
    const mayRespell = resultChars > limits.maxChars && whole.kind === 'data' && !output.gutter && !output.form && !output.stderr
    return mayRespell ? { ...whole, respelt: respelt(await readWhole(output.text), plan) } : whole
  }

  const view = await select(output, plan, json, limits, capChars - reservedChars)
  return resultChars <= capChars && renderRows(view.rows, output.gutter).length + reservedChars > WORTHWHILE_SHARE * resultChars ? whole : { ...whole, view }
}

function select(output: Output, plan: Plan, json: Json | undefined, limits: Limits, budgetChars: number): Promise<Selection> {
  // The view of a run weighs its two streams against each other.
  if (!json && plan.layout === 'lines') return selectPart(output, plan, limits, budgetChars, 0)
  const first = { ...output, stderr: undefined }
  return withStderr(output, limits, budgetChars, (chars) => (json ? selectJson(first, json, limits, chars) : selectPart(first, plan, limits, chars, 0)))
}
