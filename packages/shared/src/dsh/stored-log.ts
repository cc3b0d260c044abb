// Reads a stored session's log from its file, a piece at a time. The host would parse it on the event loop, for up to half a second at a go.
import { createReadStream, existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { StringDecoder } from 'node:string_decoder'
import zlib from 'node:zlib'
import type { RawEvent } from './events.ts'
import { serviceLookup, type ServiceSource } from './services.ts'

const PIECE_BYTES = 131_072
/** The log formats of DSH 0.1.0, 0.1.5 and 0.2, in which a row with a `seq` is an event as the host would give it. */
const KNOWN_FORMATS = [0, 3, 4]

interface StorageServices {
  sessionPersistence: { locate?(header: object): { kind: string; path: string } | undefined }
}

/** It throws for a log that only the host can read: one that needs an upgrade or a repair, or is kept in another way. */
export async function* streamStoredEvents(ctx: ServiceSource, header: object): AsyncGenerator<RawEvent[]> {
  yield* eventsIn(logFileOf(ctx, header))
}

/** The log as DSH 0.1.0 left it. DSH 0.2 refuses to upgrade a subagent's. */
export async function* streamFirstFormatEvents(ctx: ServiceSource, header: object): AsyncGenerator<RawEvent[]> {
  const current = logFileOf(ctx, header)
  if (existsSync(current)) throw new Error('The log has been upgraded since.')
  yield* eventsIn(current.replace(/\.v\d+(?=\.jsonl[.\w]*$)/, ''))
}

function logFileOf(ctx: ServiceSource, header: object): string {
  const place = serviceLookup<StorageServices>(ctx)('sessionPersistence')?.locate?.(header)
  if (place?.kind !== 'jsonl') throw new Error('The log is not a file.')
  return place.path
}

/** In order, without the streamed tokens that DSH 0.1.0 packs into rows of their own. */
async function* eventsIn(file: string): AsyncGenerator<RawEvent[]> {
  const decoder = new StringDecoder()
  let unfinished = ''
  for await (const piece of file.endsWith('.jsonl') ? createReadStream(file) : decompress(await readFile(file))) {
    const lines = decoder.write(piece).split('\n')
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop()!
    const rows = lines.map((line) => JSON.parse(line))
    if (rows.some(({ type, version }) => type === 'session' && !KNOWN_FORMATS.includes(version))) throw new Error('The log has a newer format.')
    yield rows.filter(({ seq }) => seq !== undefined)
  }
}

/** Each batch of events is a Zstandard frame, and some versions of Node stop at the end of one. */
async function* decompress(frames: Buffer): AsyncGenerator<Buffer> {
  for (let offset = 0; offset < frames.length; ) {
    const stream = zlib.createZstdDecompress({ chunkSize: PIECE_BYTES }).end(frames.subarray(offset))
    yield* stream
    offset += stream.bytesWritten || frames.length
  }
}
