// A number on every line is about a fifth of a read's tokens, so a long read keeps only the numbers that a model finds its way by.
import { groupBy } from '@dsh-context/shared'
import { parseRead, withFewNumbers } from '@dsh-context/shared/numbering'
import { textOf } from '../text/text.ts'
import { partsOf } from '../views/file/landmarks.ts'
import { languageNamedBy } from '../views/file/languages.ts'
import { planOf } from '../views/plan.ts'

const HAS_PARTS: ReadonlySet<string> = new Set(['source', 'text', 'diff'])

/** The result of `read`, or its view, numbered on each `numberEvery`th line and each declaration or heading. Undefined where that saves nothing. */
export async function thinRead(result: string, numberEvery: number): Promise<string | undefined> {
  const read = numberEvery > 1 ? parseRead(result) : undefined
  if (!read) return undefined
  const lines = read.rows.filter((row) => typeof row === 'object')
  const layout = languageNamedBy(read.path) ? 'source' : planOf({ text: textOf(lines.map(({ text }) => text).join('\n')), path: read.path }).layout
  const heads = new Set<number>()
  // Each unbroken run of lines is read by itself, or a bracket that closes in a gap would hide the declarations after it.
  let index = 0
  for (const run of HAS_PARTS.has(layout) ? groupBy(lines, ({ number }) => number - index++).values() : []) {
    for (const part of await partsOf(run.map(({ text }) => text), layout, read.path)) if (!part.isOneLine) heads.add(run[part.head]!.number)
  }
  const thin = withFewNumbers(read, (line) => line % numberEvery === 0 || heads.has(line))
  return thin !== undefined && thin.length < result.length ? thin : undefined
}
