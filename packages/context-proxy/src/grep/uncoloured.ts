// Copies of a spill without its escape codes, line for line, on which any regex can be run.
import { stat } from 'node:fs/promises'
import { text } from 'node:stream/consumers'
import { hasTelltale, stripEscapes, TELLTALES } from '../escapes.ts'
import { escapeRegex } from '../history/phrase.ts'
import { openSpill, readAt } from '../spills/file.ts'
import { regexFlags } from './pattern.ts'
import type { Ripgrep } from './ripgrep.ts'

const HEAD_BYTES = 64 * 1024
const CHUNK_BYTES = 256 * 1024
const MAX_SEQUENCE_BYTES = 4096
/** A smaller file is stripped whole in the time that another ripgrep takes to start. */
const MIN_SIFTED_BYTES = 2 ** 20
const MAX_CANDIDATE_BYTES = 256 * 1024
const NUMBERED_LINE = /(\d+)[:-]([^\n]*\n)/g

/** Most files are told by their beginning, which saves starting ripgrep. */
export async function findColoured(ripgrep: Ripgrep, files: string[]): Promise<string[]> {
  const coloured: string[] = []
  const undecided: string[] = []
  for (const file of files) {
    const handle = await openSpill(file)
    const head = await readAt(handle, 0, HEAD_BYTES).finally(() => handle.close())
    if (hasTelltale(head)) coloured.push(file)
    else if (head.length === HEAD_BYTES) undecided.push(file)
  }
  if (undecided.length === 0) return coloured
  const listed = await text(ripgrep(['--files-with-matches', '--null', ...regexFlags(TELLTALES.map(escapeRegex).join('|')), '--', ...undecided]))
  return [...coloured, ...listed.split('\0').slice(0, -1)]
}

/** Only the lines that `flags` select, with every other line left empty. Undefined where that would save no time. */
export async function siftedCopy(ripgrep: Ripgrep, file: string, flags: string[]): Promise<Buffer[] | undefined> {
  if ((await stat(file)).size < MIN_SIFTED_BYTES) return undefined
  let candidates = ''
  for await (const chunk of ripgrep(['--line-number', '--no-filename', '--no-context-separator', ...flags, '--', file])) {
    candidates += chunk.toString('latin1')
    if (candidates.length > MAX_CANDIDATE_BYTES) return undefined
  }
  let previous = 0
  const copy = candidates.replace(NUMBERED_LINE, (_, number: string, line: string) => {
    const skipped = Number(number) - previous - 1
    previous = Number(number)
    return '\n'.repeat(skipped) + stripEscapes(line)
  })
  return [Buffer.from(copy, 'latin1')]
}

export async function* wholeCopy(file: string): AsyncGenerator<Buffer> {
  const handle = await openSpill(file)
  try {
    for (let offset = 0, bytes; (bytes = await readAt(handle, offset, CHUNK_BYTES)).length > 0; ) {
      // A sequence that the chunk may have cut is read again with the next.
      const tail = Math.max(bytes.lastIndexOf('\n') + 1, CHUNK_BYTES - MAX_SEQUENCE_BYTES)
      const escape = bytes.indexOf('\x1b', tail)
      const whole = escape < 0 ? bytes : bytes.subarray(0, escape)
      offset += whole.length
      yield strip(whole)
    }
  } finally {
    await handle.close()
  }
}

/** Latin-1 maps each byte to one character and back, so all other bytes pass as they are. */
function strip(bytes: Buffer): Buffer {
  return hasTelltale(bytes) ? Buffer.from(stripEscapes(bytes.toString('latin1')), 'latin1') : bytes
}
