import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { text as readAll } from 'node:stream/consumers'
import { STDERR_LINE } from '../text/lines.ts'
import { CHUNK_CHARS, SAMPLE_CHARS, textOf } from '../text/text.ts'
import type { Output, Text } from '../views/types.ts'

export type Pieces = AsyncIterable<string | Uint8Array>

/** A text whose spill holds something more exact than its chunks, such as bytes that are not UTF-8. */
export interface Source extends Text {
  original(): Pieces
  originalBytes: number
  /** Set where it is a file's first `originalBytes`. */
  file?: string
}

/** What goes into one spill. */
export interface SpillContent {
  bytes: number
  pieces(): Pieces
}

const COPY_CHUNK_BYTES = 1 << 18

/** The file as far as it is written now, or its first `bytes`. It is opened anew for each read, so nothing has to be closed. */
export async function fileText(path: string, { signal, bytes }: { signal?: AbortSignal; bytes?: number } = {}): Promise<Text | Source> {
  const size = bytes ?? (await stat(path)).size
  if (size === 0) return textOf('')
  const decode = (start: number, end: number): AsyncIterable<string> =>
    createReadStream(path, { start, end: end - 1, encoding: 'utf8', highWaterMark: CHUNK_CHARS, signal })
  return {
    length: size,
    head: await readAll(decode(0, Math.min(size, SAMPLE_CHARS))),
    tail: await readAll(decode(Math.max(0, size - SAMPLE_CHARS), size)),
    chunks: () => decode(0, size),
    original: () => createReadStream(path, { end: size - 1, highWaterMark: COPY_CHUNK_BYTES }),
    originalBytes: size,
    file: path,
  }
}

/** The complete original: the text, then for a shell a `[stderr]` line and its second stream. */
export async function spillContent({ text, stderr }: Pick<Output, 'text' | 'stderr'>): Promise<SpillContent> {
  const parts = stderr ? [text, textOf(stderrSeparator(text.tail)), stderr] : [text]
  let bytes = 0
  for (const part of parts) bytes += await byteLength(part)
  return {
    bytes,
    async *pieces(): Pieces {
      for (const part of parts) yield* isSource(part) ? part.original() : part.chunks()
    },
  }
}

export function stderrSeparator(stdout: string): string {
  return `${stdout === '' || stdout.endsWith('\n') ? '' : '\n'}${STDERR_LINE}\n`
}

function isSource(text: Text): text is Source {
  return 'original' in text
}

async function byteLength(text: Text): Promise<number> {
  if (isSource(text)) return text.originalBytes
  let bytes = 0
  for await (const chunk of text.chunks()) bytes += Buffer.byteLength(chunk)
  return bytes
}
