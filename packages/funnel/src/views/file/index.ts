import { setImmediate } from 'node:timers/promises'
import { clip } from '../../text/clip.ts'
import type { Layout } from '../kind/index.ts'
import { readLines } from '../../text/lines.ts'
import { selectLogPart } from '../log-part.ts'
import { renderRow, renderRows } from '../../text/rows.ts'
import type { Limits, LineRow, Output, Row, Selection } from '../types.ts'
import { CountOutline } from '../data/count-outline.ts'
import { EvidenceOutline } from './evidence-outline.ts'
import { LandmarkOutline } from './landmark-outline.ts'
import { finderFor } from './landmarks.ts'
import { type Outline, OUTLINE_LINE_CHARS } from './outline.ts'

/** The shares of the budget that an outline normally takes, and that it may take to be complete. */
const OUTLINE_SHARE = 0.4
const MAX_OUTLINE_SHARE = 0.9
const SPARE_CHARS = 10
/** One chunk of very short lines is too much work for one turn of the event loop. */
const TURN_LINES = 2048
/** Totals and conclusions come last in a text, and so does the complaint of a command that failed. */
const ENDING_LINES = 3
const FAILED_ENDING_LINES = 15

/** An unbroken, verbatim beginning of `output.text`, then an outline of the rest. Lines are numbered from `offset + 1`. */
export async function selectDocument(output: Output, layout: Layout, limits: Limits, budgetChars: number, offset: number): Promise<Selection> {
  const { text, gutter, lastQuotableLine = Infinity } = output
  const costOf = (row: Row): number => renderRow(row, gutter).length + 1
  const beginning: LineRow[] = []
  let beginningChars = 0
  const outline = await outlineFor(output, layout, limits, budgetChars * OUTLINE_SHARE, offset, () => offset + beginning.length)
  let number = offset
  for await (const { lines } of readLines({ text })) {
    for (const line of lines) {
      number++
      if (beginningChars <= budgetChars && number <= lastQuotableLine) {
        beginning.push({ type: 'line', number, text: line, why: 'the beginning' })
        beginningChars += costOf(beginning.at(-1)!)
      }
      if (line !== '') outline.add(number, clip(line, OUTLINE_LINE_CHARS))
      if (number % TURN_LINES === 0) await setImmediate()
    }
  }
  const totalLines = number - offset
  if (beginning.length === totalLines && beginningChars - 1 <= budgetChars) return { rows: beginning, totalLines }

  const gapAfter = (shown: number): Row[] => (shown < totalLines ? [{ type: 'gap', first: offset + shown + 1, last: number }] : [])
  const room = budgetChars - costOf({ type: 'gap', first: number, last: number + 1 })
  const outlineAfter = (shown: number, maxChars: number): Row[] => outline.rows(offset + shown, room * OUTLINE_SHARE, maxChars)
  const begin = (chars: number): LineRow[] => firstLines(beginning, chars, room, costOf)
  // The outline after the shortest beginning is the longest that can be needed, but for a few digits.
  const longest = outlineAfter(begin(room * (1 - MAX_OUTLINE_SHARE)).length, room * MAX_OUTLINE_SHARE)
  const shown = begin(room - renderRows(longest).length - SPARE_CHARS)
  const left = room - shown.reduce((sum, row) => sum + costOf(row), 0)
  return { rows: [...shown, ...gapAfter(shown.length), ...outlineAfter(shown.length, left)], totalLines }
}

/** Whole lines, as many as fit `chars`. Only a line that leaves no other way to begin is clipped. */
function firstLines(lines: LineRow[], chars: number, roomChars: number, costOf: (row: Row) => number): LineRow[] {
  const shown: LineRow[] = []
  let left = Math.floor(chars)
  for (const row of lines) {
    const cost = costOf(row)
    if (cost > left) {
      const width = left - (cost - row.text.length)
      if ((cost > roomChars || shown.length === 0) && width > 20) shown.push({ ...row, text: clip(row.text, width) })
      break
    }
    shown.push(row)
    left -= cost
  }
  return shown
}

async function outlineFor(output: Output, layout: Layout, limits: Limits, chars: number, offset: number, held: () => number): Promise<Outline> {
  const { failed, lastQuotableLine = Infinity } = output
  if (layout === 'search' || layout === 'listing') return new CountOutline(layout, held, lastQuotableLine)
  if (layout === 'log') return new EvidenceOutline(await selectLogPart(output, limits, Math.floor(chars * 0.8), offset))
  const endingLines = failed ? FAILED_ENDING_LINES : layout === 'text' ? ENDING_LINES : 0
  return new LandmarkOutline(finderFor(layout), endingLines, lastQuotableLine)
}
