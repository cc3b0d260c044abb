// A slice of a spill's lines.
import type { FileHandle } from 'node:fs/promises'
import { citeLines, type LineCitation } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { originOf } from '../history/describe.ts'
import type { Spill } from '../spills/access.ts'
import { undecodedIn } from '../spills/encoding.ts'
import { openSpill, readAt } from '../spills/file.ts'
import { originOfSpill } from '../spills/pointers.ts'
import { utf8Boundary } from '../text.ts'
import type { Drafted } from './draft.ts'
import { pageOfItems, type SliceItem, sliceLimits, type SlicePage, type SlicePart, type SliceWindow } from './items.ts'
import { hasRoomForOrigins } from './limits.ts'

const NEWLINE = 0x0a
const SEEK_CHUNK_BYTES = 256 * 1024
const MAX_BYTES_PER_CHAR = 3

/** A line's number, and a byte at its start or within it. */
type FilePlace = [line: number, byte: number]

/** The bytes of a file from a place on, and the slice's text before that place. */
interface FileBlock {
  start: FilePlace
  bytes: Buffer
  earlier: string
}

/** The lines before, the cited lines and the lines after are an item each. */
export async function sliceLines(call: ProxyCall, spill: Spill, cited: LineCitation, window: SliceWindow): Promise<Drafted<SlicePage>> {
  const { start: [firstLine, firstByte], bytes, earlier } = await readBlock(call, spill, cited, window)
  const origin = hasRoomForOrigins(call.config) ? await originOfSpill(call, spill) : undefined
  const facts = origin && originOf(call, origin)
  const starts = lineStarts(bytes, cited.last + window.after - firstLine + 1)
  const lineCount = starts.length - 1

  /** The first `lines`, the last of which ends at byte `end`. */
  function itemsOf(lines: number, end: number): SliceItem[] {
    const edges = [firstLine, cited.first, cited.last + 1, Infinity].map((line) => Math.min(Math.max(0, line - firstLine), lines))
    return edges.slice(1).flatMap((to, run) => {
      const from = edges[run]!
      const text = bytes.toString('utf8', starts[from], Math.min(starts[to]! - 1, end))
      return from < to ? [{ citation: citeLines(spill.file, firstLine + from, firstLine + to - 1), ...facts, text }] : []
    })
  }

  function take(lines: number, part: number): SlicePart {
    const cut = Math.max(starts[lines]!, utf8Boundary(bytes, starts[lines]! + part))
    const continues = cut > starts[lines]!
    const end = continues ? cut : cut - 1
    const items = itemsOf(lines + Number(continues), end)
    if (continues) items.at(-1)!.continues = true
    const later = bytes.toString('utf8', end, starts[lineCount]! - 1)
    // The line break after the last line is part of the evidence: in UTF-16 it has a NUL.
    const undecoded = undecodedIn(spill.file, bytes.subarray(0, utf8Boundary(bytes, end + 2)))
    return { items, later, undecoded, next: lines < lineCount ? [firstLine + lines, firstByte + cut] : undefined }
  }

  const sizeOf = (line: number): number => starts[line + 1]! - starts[line]! - 1
  return pageOfItems(call, { units: lineCount, sizeOf, take, earlier, isOpenEnded: cited.last === Number.MAX_SAFE_INTEGER }, window.cursor)
}

/** Reads more than a page can hold, so that a line that the block cuts short is never taken for a whole one. */
async function readBlock(call: ProxyCall, spill: Spill, cited: LineCitation, { before, cursor }: SliceWindow): Promise<FileBlock> {
  const { maxChars, marginBytes } = sliceLimits(call)
  const firstWanted = Math.max(1, cited.first - before)
  const file = await openSpill(spill.file)
  try {
    const [line = 1, byte = 0] = cursor.position ?? (await findStart(file, firstWanted, cited.first, call.signal))
    const above = await readAt(file, Math.max(0, byte - marginBytes), Math.min(byte, marginBytes))
    const earlier = above.toString().split('\n').slice(firstWanted - line - 1).join('\n')
    return { start: [line, byte], bytes: await readAt(file, byte, maxChars * MAX_BYTES_PER_CHAR + marginBytes), earlier }
  } finally {
    await file.close()
  }
}

/** Where each of at most `count` lines starts, and where one more would. */
function lineStarts(bytes: Buffer, count: number): number[] {
  const starts = [0]
  while (starts.length <= count && starts.at(-1)! < bytes.length) starts.push(bytes.indexOf(NEWLINE, starts.at(-1)) + 1 || bytes.length + 1)
  return starts
}

async function findStart(file: FileHandle, firstWanted: number, cited: number, signal: AbortSignal): Promise<FilePlace> {
  const { size } = await file.stat()
  const start = await seek(file, [1, 0], firstWanted, signal)
  const [line, byte] = await seek(file, start, cited, signal)
  if (line === cited && byte < size) return start
  throw new Error(`The spill has only ${byte < size ? line : line - 1} lines. Cite a line within it, or find one with context_grep.`)
}

/** The start of line `wanted`, or of the file's last line. */
async function seek(file: FileHandle, [line, byte]: FilePlace, wanted: number, signal: AbortSignal): Promise<FilePlace> {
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
