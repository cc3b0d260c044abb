import { createReadStream, mkdtempSync, rmSync } from 'node:fs'
import { stat, writeFile } from 'node:fs/promises'
import { constants, tmpdir } from 'node:os'
import { join } from 'node:path'
import { getSystemErrorMap } from 'node:util'
import { MAX_WHOLE_CHARS, textOf } from '../text/text.ts'
import type { Text } from '../views/types.ts'
import { fileText, type Source } from '../spill/source.ts'
import { UsageError } from './subcommand.ts'

const MAX_STREAM_BYTES = 2 ** 32

/** The text of a file, or else of standard input. */
export async function readInput(path: string | undefined): Promise<Text | Source> {
  if (path === undefined && process.stdin.isTTY) throw new UsageError('give a file, or pipe text in; try dsh-funnel view --help')
  try {
    if (path === undefined) return await collect(process.stdin)
    // Only a regular file has a size; a named pipe is read as standard input is.
    return (await stat(path)).size > MAX_WHOLE_CHARS ? await fileText(path) : await collect(createReadStream(path))
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException
    throw new UsageError(`cannot read ${path ?? 'standard input'}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`)
  }
}

/** A stream can be read only once, so it is held: in memory, or past a point in a temporary file. */
async function collect(stream: AsyncIterable<Buffer>): Promise<Text | Source> {
  const pieces = stream[Symbol.asyncIterator]()
  const held: Buffer[] = []
  for (let bytes = 0; bytes <= MAX_WHOLE_CHARS; ) {
    const { done, value } = await pieces.next()
    if (done) return bufferText(Buffer.concat(held))
    held.push(value)
    bytes += value.length
  }
  const path = temporaryFile()
  await writeFile(path, continued(held, pieces))
  return fileText(path)
}

async function* continued(held: Buffer[], rest: AsyncIterator<Buffer>): AsyncIterable<Buffer> {
  yield* held.splice(0)
  let bytes = MAX_WHOLE_CHARS
  for await (const piece of { [Symbol.asyncIterator]: () => rest }) {
    bytes += piece.length
    if (bytes > MAX_STREAM_BYTES) throw new Error('it is longer than 4 GiB')
    yield piece
  }
}

function bufferText(bytes: Buffer): Source {
  return {
    ...textOf(bytes.toString()),
    originalBytes: bytes.length,
    async *original(): AsyncIterable<Buffer> {
      yield bytes
    },
  }
}

function temporaryFile(): string {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-funnel-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => process.exit(128 + constants.signals[signal]))
  return join(folder, 'input')
}
