import { setImmediate } from 'node:timers/promises'
import { splitsPair } from '@dsh-context/shared'
import type { Text } from '../views/types.ts'

export const SAMPLE_CHARS = 32_768
export const CHUNK_CHARS = 65_536
/** The most text that is ever held in one piece. Larger output gets a plainer view that streams. */
export const MAX_WHOLE_CHARS = 8 * 2 ** 20

export function textOf(whole: string): Text {
  return {
    length: whole.length,
    head: whole.slice(0, SAMPLE_CHARS),
    tail: whole.slice(-SAMPLE_CHARS),
    async *chunks(): AsyncIterable<string> {
      for (let at = 0, end = 0; at < whole.length; at = end) {
        if (at > 0) await setImmediate()
        // Chunks are encoded one by one for the spill, so none may end inside a surrogate pair.
        end = at + CHUNK_CHARS + (splitsPair(whole, at + CHUNK_CHARS) ? 1 : 0)
        yield whole.slice(at, end)
      }
    },
  }
}

export async function readWhole(text: Text): Promise<string> {
  const chunks: string[] = []
  for await (const chunk of text.chunks()) chunks.push(chunk)
  return chunks.join('')
}
