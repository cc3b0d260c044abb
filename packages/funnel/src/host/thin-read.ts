// A number on every line is about a fifth of a read's tokens, so a long read keeps only the numbers that a model finds its way by.
import { parseRead, withFewNumbers } from '@dsh-context/shared/numbering'
import { textOf } from '../text/text.ts'
import { finderFor } from '../views/file/landmarks.ts'
import { planOf } from '../views/plan.ts'

/** The result of `read`, or its view, numbered on each `numberEvery`th line and each declaration or heading. Undefined where that saves nothing. */
export async function thinRead(result: string, numberEvery: number): Promise<string | undefined> {
  const read = numberEvery > 1 ? parseRead(result) : undefined
  if (!read) return undefined
  const lines = read.rows.filter((row) => typeof row === 'object')
  const text = textOf(lines.map((line) => line.text).join('\n'))
  const find = finderFor(planOf({ text, path: read.path }).layout, text.head, read.path, false)
  const starts = new Set(lines.flatMap((line) => {
    const landmark = line.text.trim() === '' ? undefined : find(line.text.slice(0, 400).trimEnd(), line.number)
    return landmark ? line.number - (landmark.above ?? 0) : []
  }))
  const thin = withFewNumbers(read, (line) => line % numberEvery === 0 || starts.has(line))
  return thin !== undefined && thin.length < result.length ? thin : undefined
}
