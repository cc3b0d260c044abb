import { STDERR_LINE } from './lines.ts'
import type { Output, Text } from './types.ts'

/** The most text that is ever held in one piece. Larger output gets a plainer view that streams. */
export const MAX_WHOLE_CHARS = 8 * 2 ** 20

export async function readWhole(text: Text): Promise<string> {
  const chunks: string[] = []
  for await (const chunk of text.chunks()) chunks.push(chunk)
  return chunks.join('')
}

/** What to spill when `rewritten` stands in for an output's main text. */
export async function spillTextOf(rewritten: string, { stderr }: Output): Promise<string> {
  if (!stderr) return rewritten
  return `${rewritten}${rewritten === '' || rewritten.endsWith('\n') ? '' : '\n'}${STDERR_LINE}\n${await readWhole(stderr)}`
}
