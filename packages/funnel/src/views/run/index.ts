import { setImmediate } from 'node:timers/promises'
import { readLines } from '../../text/lines.ts'
import { renderRows } from '../../text/rows.ts'
import type { Limits, LineRow, Output, Selection } from '../types.ts'
import { findFailureWord } from './cues.ts'
import { fill } from './fill.ts'
import { Held } from './held.ts'
import { rank } from './rank.ts'

/** The lines of a log that best explain it, in rows that render to at most `budgetChars`. */
export async function selectLog(output: Output, limits: Limits, budgetChars: number): Promise<Selection> {
  const failed = output.failed === true
  const held = new Held(limits, budgetChars, output.lastQuotableLine)
  const focus = (text: string): number => {
    const match = held.keep.findOwn(text)
    return match < 0 ? findFailureWord(text) : match
  }
  for await (const batch of readLines(output, focus)) {
    held.add(batch)
    if (!held.isFull) continue
    await setImmediate()
    held.thin(rank(held, limits, budgetChars, failed), limits.keepTail)
  }
  const rows = wholeLog(held, output, budgetChars) ?? fill(held, rank(held, limits, budgetChars, failed), output, limits, budgetChars)
  return { rows, totalLines: held.totalLines }
}

function wholeLog({ lines, totalLines, mayFitWhole }: Held, output: Output, budgetChars: number): LineRow[] | undefined {
  if (!mayFitWhole || lines.length < totalLines) return undefined
  const rows = lines.map(({ number, text }): LineRow => ({ type: 'line', number, text, why: 'fits once cleaned' }))
  return renderRows(rows, output.gutter).length <= budgetChars ? rows : undefined
}
