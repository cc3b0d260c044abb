import { createReadStream } from 'node:fs'
import { text as collect } from 'node:stream/consumers'
import { stripEscapes, TELLTALE_BYTES } from '../escapes.ts'
import type { LineHit } from './hit.ts'
import type { Pattern } from './pattern.ts'
import type { Ripgrep } from './ripgrep.ts'
import { parseRows, type Row, ROW_FLAGS } from './rows.ts'

/** Keeps a command line within what Windows allows. */
const MAX_FILES_PER_RUN = 64
const CHUNK_BYTES = 256 * 1024
const MAX_SEQUENCE_BYTES = 4096
const TELLTALES = `[${TELLTALE_BYTES.map((byte) => `\\x{${byte.toString(16)}}`).join('')}]`

export interface FileHit extends LineHit {
  file: string
}

/** The hits in each file, in order. A file with colour codes is searched without them, so that they cannot split a phrase. */
export async function* searchFiles(ripgrep: Ripgrep, files: string[], pattern: Pattern, context: number): AsyncGenerator<FileHit> {
  const flags = [...ROW_FLAGS, `--context=${context}`, ...pattern.flags, '--']
  for (let start = 0; start < files.length; start += MAX_FILES_PER_RUN) {
    const batch = files.slice(start, start + MAX_FILES_PER_RUN)
    const coloured = pattern.raw ? [] : await findColoured(ripgrep, batch)
    while (batch.length > 0) {
      const nextColoured = batch.findIndex((file) => coloured.includes(file))
      const piped = nextColoured === 0 ? batch.shift() : undefined
      const output = piped ? ripgrep([...flags, '-'], stripped(piped)) : ripgrep([...flags, ...batch.splice(0, nextColoured < 0 ? batch.length : nextColoured)])
      yield* hitsOf(parseRows(output), context, piped)
    }
  }
}

async function findColoured(ripgrep: Ripgrep, files: string[]): Promise<string[]> {
  return (await collect(ripgrep(['--files-with-matches', '--null', '--regexp', TELLTALES, '--', ...files]))).split('\0')
}

/** Holds a hit back until the lines after it have arrived. */
async function* hitsOf(batches: AsyncIterable<Row[]>, context: number, piped: string | undefined): AsyncGenerator<FileHit> {
  const waiting: FileHit[] = []
  let recent: string[] = []
  let previous: Row | undefined
  for await (const rows of batches) {
    for (const row of rows) {
      if (row.file !== previous?.file || row.line !== previous.line + 1) {
        for (const hit of waiting.splice(0)) yield hit
        recent = []
      }
      previous = row
      for (const hit of waiting) hit.after.push(row.text)
      if (row.at !== undefined) waiting.push({ file: piped ?? row.file, line: row.line, text: row.text, at: row.at, before: recent, after: [] })
      if (waiting[0]?.after.length === context) yield waiting.shift()!
      if (context > 0) recent = [...recent, row.text].slice(-context)
    }
  }
  yield* waiting
}

async function* stripped(file: string): AsyncGenerator<Buffer> {
  let carried: Buffer = Buffer.alloc(0)
  for await (const chunk of createReadStream(file, { highWaterMark: CHUNK_BYTES })) {
    const bytes: Buffer = carried.length > 0 ? Buffer.concat([carried, chunk]) : chunk
    // A sequence that the chunk may have cut waits for its end.
    const tail = Math.max(bytes.lastIndexOf('\n') + 1, bytes.length - MAX_SEQUENCE_BYTES)
    const escape = bytes.indexOf('\x1b', tail)
    carried = bytes.subarray(escape < 0 ? bytes.length : escape)
    yield strip(bytes.subarray(0, bytes.length - carried.length))
  }
  yield strip(carried)
}

/** Latin-1 maps each byte to one character and back, so all other bytes pass as they are. */
function strip(bytes: Buffer): Buffer {
  return TELLTALE_BYTES.some((byte) => bytes.includes(byte)) ? Buffer.from(stripEscapes(bytes.toString('latin1')), 'latin1') : bytes
}
