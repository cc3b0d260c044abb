import type { FileHandle } from 'node:fs/promises'
import { citeLines, type LineCitation } from '@dsh-context/shared'
import { type Item, ItemPage, type Items, type Window } from '../paging/items.ts'
import type { Spill } from './access.ts'
import { openSpill, readAt } from './file.ts'

const NEWLINE = 0x0a
const SEEK_CHUNK_BYTES = 256 * 1024
const MAX_BYTES_PER_CHAR = 3

/** A place in a file: a line's number, and a byte at its start or within it. */
type Place = [line: number, byte: number]

/** The lines before, the cited lines and the lines after are an item each. A line longer than a page comes in pieces. */
export async function sliceLines(spill: Spill, cited: LineCitation, window: Window, signal: AbortSignal): Promise<Items> {
  const file = await openSpill(spill.file)
  try {
    const { size } = await file.stat()
    const [line = 1, byte = 0] = window.cursor.position ?? (await findStart(file, size, cited.first, window.before, signal))
    const page = new ItemPage(window.maxResultChars, window.cursor, [size + 1, size])
    // More than a page can hold, so a line that the block cuts short is never taken for a whole one.
    const block = await readAt(file, byte, page.budget.maxChars * MAX_BYTES_PER_CHAR)
    const stop = fill(page, spill.file, block, line, [cited.first - 1, cited.last, cited.last + window.after])
    return page.finish(stop && [stop[0], byte + stop[1]])
  } finally {
    await file.close()
  }
}

/** Adds runs of lines that end at each of `lastLines`. Returns where in the block the page ran out, if it did. */
function fill(page: ItemPage, path: string, block: Buffer, firstLine: number, lastLines: number[]): Place | undefined {
  const starts = lineStarts(block)
  let index = 0
  const run = (count: number, end: number = starts[index + count]! - 1): Item => ({
    citation: citeLines(path, firstLine + index, firstLine + index + count - 1),
    text: block.toString('utf8', starts[index], end),
  })
  for (const lastLine of lastLines) {
    const wanted = Math.min(lastLine - firstLine + 1, starts.length - 1) - index
    if (wanted <= 0) continue
    const count = page.budget.largest(wanted, run)
    if (count > 0) page.add(run(count))
    index += count
    if (count === wanted) continue
    const start = starts[index]!
    if (count > 0 || page.budget.fitsAlone(run(1))) return [firstLine + index, start]
    const stop = (size: number): number => Math.max(start, utf8Boundary(block, start + size))
    const taken = page.addBeginning(starts[index + 1]! - start - 2, (size) => run(1, stop(size)))
    return [firstLine + index, stop(taken)]
  }
  return undefined
}

/** Where each line starts, and where one more would. */
function lineStarts(block: Buffer): number[] {
  const starts = [0]
  for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, at + 1)) starts.push(at + 1)
  if (starts.at(-1)! < block.length) starts.push(block.length + 1)
  return starts
}

/** Steps back to the first byte of a character. */
function utf8Boundary(block: Buffer, at: number): number {
  return [at, at - 1, at - 2, at - 3].find((byte) => ((block[byte] ?? 0) & 0xc0) !== 0x80) ?? at
}

async function findStart(file: FileHandle, size: number, cited: number, before: number, signal: AbortSignal): Promise<Place> {
  const start = await seek(file, [1, 0], Math.max(1, cited - before), signal)
  const [line, byte] = await seek(file, start, cited, signal)
  if (line === cited && byte < size) return start
  throw new Error(`The spill has only ${byte < size ? line : line - 1} lines. Cite a line within it, or find one with context_grep.`)
}

/** The start of line `wanted`, or of the file's last line. */
async function seek(file: FileHandle, [line, byte]: Place, wanted: number, signal: AbortSignal): Promise<Place> {
  for (let offset = byte; line < wanted; offset += SEEK_CHUNK_BYTES) {
    signal.throwIfAborted()
    const chunk = await readAt(file, offset, SEEK_CHUNK_BYTES)
    if (chunk.length === 0) break
    for (let at = chunk.indexOf(NEWLINE); at >= 0 && line < wanted; at = chunk.indexOf(NEWLINE, at + 1)) {
      line++
      byte = offset + at + 1
    }
  }
  return [line, byte]
}
