import { createReadStream } from 'node:fs'
import { text as collect } from 'node:stream/consumers'
import { stripEscapes, TELLTALES } from '../escapes.ts'
import { escapeRegex } from '../history/phrase.ts'
import type { LineHit } from './hit.ts'
import { type Pattern, regexFlags } from './pattern.ts'
import type { Input, Ripgrep } from './ripgrep.ts'
import { parseRows, type Row, ROW_FLAGS } from './rows.ts'

/** Keeps a command line within what Windows allows. */
const MAX_FILES_PER_RUN = 64
const CHUNK_BYTES = 256 * 1024
const MAX_SEQUENCE_BYTES = 4096

type Search = (flags: string[], paths: string[], input?: Input) => AsyncIterable<Row[]>

export interface FileHit extends LineHit {
  file: string
}

/** The hits in each file, in order. Colour codes never split a phrase. */
export async function* searchFiles(ripgrep: Ripgrep, files: string[], pattern: Pattern, context: number): AsyncGenerator<FileHit> {
  const search: Search = (flags, paths, input) => parseRows(ripgrep([...ROW_FLAGS, `--context=${context}`, ...flags, '--', ...paths], input))
  for (let start = 0; start < files.length; start += MAX_FILES_PER_RUN) {
    const batch = files.slice(start, start + MAX_FILES_PER_RUN)
    const coloured = pattern.raw ? [] : await findColoured(ripgrep, batch)
    yield* hitsOf(rowsOf(search, batch, coloured, pattern), context)
  }
}

/** Any regex can be run on a copy of the file without its codes, but plain words are found faster in the file itself. */
async function* rowsOf(search: Search, files: string[], coloured: string[], { flags, throughEscapes }: Pattern): AsyncGenerator<Row[]> {
  if (coloured.length > 0 && throughEscapes) {
    for await (const rows of search(throughEscapes.flags, files)) yield rows.map((row) => checked(row, throughEscapes.check))
    return
  }
  const plain: string[] = []
  for (const file of files) {
    if (!coloured.includes(file)) {
      plain.push(file)
      continue
    }
    if (plain.length > 0) yield* search(flags, plain.splice(0))
    for await (const rows of search(flags, ['-'], stripped(file))) yield rows.map((row) => ({ ...row, file }))
  }
  if (plain.length > 0) yield* search(flags, plain)
}

/** A match that lay inside a code, such as a link's address, is no match. */
function checked(row: Row, check: RegExp): Row {
  const text = stripEscapes(row.text)
  const at = text.search(check)
  return { ...row, text, at: at < 0 ? undefined : at }
}

async function findColoured(ripgrep: Ripgrep, files: string[]): Promise<string[]> {
  const listed = await collect(ripgrep(['--files-with-matches', '--null', ...regexFlags(TELLTALES.map(escapeRegex).join('|')), '--', ...files]))
  return listed.split('\0').slice(0, -1)
}

/** Holds a hit back until the lines after it have arrived. */
async function* hitsOf(batches: AsyncIterable<Row[]>, context: number): AsyncGenerator<FileHit> {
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
      if (row.at !== undefined) waiting.push({ file: row.file, line: row.line, text: row.text, at: row.at, before: recent, after: [] })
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
  return TELLTALES.some((telltale) => bytes.includes(telltale)) ? Buffer.from(stripEscapes(bytes.toString('latin1')), 'latin1') : bytes
}
