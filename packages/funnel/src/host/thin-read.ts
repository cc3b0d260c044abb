// A number on every line is about a fifth of a read's tokens, so a long read keeps only the numbers that a model finds its way by.
import { parseRead, withFewNumbers } from '@dsh-context/shared/numbering'
import { textOf } from '../text/text.ts'
import { partsOf } from '../views/file/landmarks.ts'
import { languageNamedBy } from '../views/file/languages.ts'
import { planOf } from '../views/plan.ts'

/** The result of `read`, or its view, numbered on each `numberEvery`th line and each declaration or heading. Undefined where that saves nothing. */
export async function thinRead(result: string, numberEvery: number): Promise<string | undefined> {
  const read = numberEvery > 1 ? parseRead(result) : undefined
  if (!read) return undefined
  const lines = read.rows.filter((row) => typeof row === 'object')
  const texts = lines.map(({ text }) => text)
  const layout = languageNamedBy(read.path) ? 'source' : planOf({ text: textOf(texts.join('\n')), path: read.path }).layout
  const parts = layout === 'source' || layout === 'text' || layout === 'diff' ? await partsOf(texts, layout, read.path) : []
  const heads = new Set(parts.map(({ head }) => lines[head]!.number))
  const thin = withFewNumbers(read, (line) => line % numberEvery === 0 || heads.has(line))
  return thin !== undefined && thin.length < result.length ? thin : undefined
}
