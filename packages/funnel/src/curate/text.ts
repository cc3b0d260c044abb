import { setImmediate } from 'node:timers/promises'
import type { Text } from './types.ts'

export const SAMPLE_CHARS = 32_768
export const CHUNK_CHARS = 65_536

/** A chunk may end inside a surrogate pair; readers join chunks before they cut. */
export function textOf(whole: string): Text {
  return {
    length: whole.length,
    head: whole.slice(0, SAMPLE_CHARS),
    tail: whole.slice(-SAMPLE_CHARS),
    async *chunks(): AsyncIterable<string> {
      for (let at = 0; at < whole.length; at += CHUNK_CHARS) {
        if (at > 0) await setImmediate()
        yield whole.slice(at, at + CHUNK_CHARS)
      }
    },
  }
}
