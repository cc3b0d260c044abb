// The view of an output that the model has mostly seen.
import type { Gap } from '@dsh-context/shared'
import { reportsTrouble } from '../views/file/landmarks.ts'
import { readLines } from '../text/lines.ts'
import { renderRows } from '../text/rows.ts'
import type { curate } from '../views/index.ts'
import type { Curation, Frame, Limits, Output, Row } from '../views/types.ts'

/** A smaller saving is not worth a notice and a broken text. */
const MIN_SAVED_CHARS = 500

/** As `curator`, but an output that would pass whole, or whose new text fits a view, shows all of that text around the repeats. */
export async function curateUnseen(output: Output, limits: Limits, frame: Frame, curator: typeof curate): Promise<Curation> {
  const { seen = [], stderr } = output
  if (seen.length === 0 || (stderr && stderr.length > limits.sourceMaxChars)) return curator(output, limits, frame)
  const { kind, why, thresholdChars } = await curator(output, limits, { ...frame, resultChars: 0 })
  // The view of a run folds its own repeats.
  if (kind === 'log') return curator(output, limits, frame)
  const lines = await allLines(output)
  // A failure that is still there is news.
  const rows = aroundRepeats(lines, kind === 'source' ? seen : seen.filter(({ first, last }) => !lines.slice(first - 1, last).some(reportsTrouble)))
  const viewChars = renderRows(rows, frame.resultChars > thresholdChars ? output.gutter : undefined).length + frame.reservedChars
  const maxChars = frame.resultChars > thresholdChars ? thresholdChars / 2 : frame.resultChars - MIN_SAVED_CHARS
  if (rows.length === lines.length || viewChars > maxChars) return curator(output, limits, frame)
  return { kind: kind === 'json' ? 'document' : kind, why, thresholdChars, view: { rows, totalLines: lines.length } }
}

export async function allLines(output: Pick<Output, 'text' | 'stderr'>): Promise<string[]> {
  const lines: string[] = []
  for await (const batch of readLines(output)) lines.push(...batch.lines)
  return lines
}

function aroundRepeats(lines: string[], repeats: Gap[]): Row[] {
  const rows: Row[] = lines.map((text, at) => ({ type: 'line', number: at + 1, text, why: 'new to the model' }))
  for (const gap of repeats.toReversed()) rows.splice(gap.first - 1, gap.last - gap.first + 1, { type: 'gap', ...gap })
  return rows
}
