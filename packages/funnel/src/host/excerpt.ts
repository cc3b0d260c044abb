// A stream over 8 MiB is too large to hand to other plugins' guards. They get an excerpt: each line that the view quotes, with a wide,
// unbroken margin on both sides. A rule such as BEGIN…END then matches even if the view quotes only a line from the middle of a key.
import { createReadStream } from 'node:fs'
import { open } from 'node:fs/promises'
import { text as readAll } from 'node:stream/consumers'
import { CLIP_MARK } from '@dsh-context/shared'
import type { Source } from '../spill/source.ts'
import { MAX_WHOLE_CHARS, readWhole } from '../text/text.ts'
import type { Row, Text } from '../views/types.ts'

type Stream = Text & Pick<Source, 'file'>

/** Bytes of a file, from `start` up to `end`. */
interface Span {
  start: number
  end: number
}

export interface Excerpt {
  /** One for each stream. */
  texts: string[]
  /** The view's rows, less anything that they quote from outside the excerpt. */
  rows: Row[]
  marginBytes: number
}

const CUT = '[dsh-funnel has left out a part of the output here]'
/** The widest margin with which the excerpt stays within `USUAL_BYTES` is taken, or else the narrowest. */
const MARGINS = [1024, 512, 256, 128, 64, 32, 16].map((kib) => kib * 1024)
const USUAL_BYTES = 4 * 2 ** 20
/** Of a longer line, the excerpt has only the pieces that the view shows. */
const WHOLE_LINE_BYTES = 65_536
const BLOCK_BYTES = 2 ** 18
/** A piece of a shown line lies between clip marks and the pictures of control characters. */
const PIECE = /(?:(?!\[…\])[^␀-␡])+|\[…\]/g

/** `streams` are stdout and stderr. Undefined where the view quotes from so many places that the excerpt would itself be too large. */
export async function excerptFor(viewRows: Row[], streams: Stream[]): Promise<Excerpt | undefined> {
  let rows = viewRows
  let linesBefore = 0
  const quoted: Span[][] = []
  for (const stream of streams) {
    const { spans, lineCount } = await findLines(stream, rows.flatMap(linesQuotedBy).map((number) => number - linesBefore))
    const stretches = [{ start: 0, end: 0 }, { start: stream.length, end: stream.length }]
    for (const [number, span] of spans) {
      if (span.end - span.start <= WHOLE_LINE_BYTES) stretches.push(span)
      else rows = await withPiecesFound(rows, number + linesBefore, stream.file!, span, stretches)
    }
    quoted.push(stretches)
    // The `[stderr]` line stands between the two.
    linesBefore += lineCount + 1
  }
  const windowsWith = (margin: number): Span[][] => quoted.map((stretches, at) => widened(stretches, margin, streams[at]!.length))
  const sizeWith = (margin: number): number => windowsWith(margin).flat().reduce((sum, { start, end }) => sum + end - start, 0)
  const marginBytes = MARGINS.find((margin) => sizeWith(margin) <= USUAL_BYTES) ?? MARGINS.at(-1)!
  if (sizeWith(marginBytes) > MAX_WHOLE_CHARS) return undefined
  const texts = await Promise.all(windowsWith(marginBytes).map((windows, at) => readWindows(streams[at]!, windows)))
  return { texts, rows, marginBytes }
}

/** What may be kept of an excerpt that a guard has changed. A cut may have split a secret so that no rule matched, so half of each margin goes. */
export function withoutEdges(guarded: string, marginBytes: number): string {
  const windows = guarded.split(CUT).map((window) => Buffer.from(window))
  const inner = windows.map((bytes, at) => {
    const [isFirst, isLast] = [at === 0, at === windows.length - 1]
    const text = bytes.toString('utf8', isFirst ? 0 : marginBytes / 2, isLast ? bytes.length : Math.max(0, bytes.length - marginBytes / 2))
    // The lines at the new edges are not whole.
    return text.slice(isFirst ? 0 : text.indexOf('\n') + 1, isLast || !text.includes('\n') ? undefined : text.lastIndexOf('\n'))
  })
  return inner.join(`\n${CLIP_MARK}\n`)
}

function linesQuotedBy(row: Row): number[] {
  return row.type === 'line' ? [row.number] : (row.type === 'note' && row.quotes) || []
}

/** Where the lines with these numbers are in a stream's file. A stream with no file is short, and goes into the excerpt whole. */
async function findLines(stream: Stream, numbers: number[]): Promise<{ spans: Map<number, Span>; lineCount: number }> {
  const spans = new Map<number, Span>()
  if (stream.file === undefined) return { spans, lineCount: (await readWhole(stream)).replace(/[^\n]$/, '\n').split('\n').length - 1 }
  const wanted = [...new Set(numbers)].filter((number) => number > 0).toSorted((a, b) => b - a)
  const line = { number: 1, start: 0 }
  await eachBlock(stream.file, { start: 0, end: stream.length }, 0, (block, offset) => {
    // Local copies, since this loop may see 60 million lines.
    let { number, start } = line
    let next = wanted.at(-1) ?? 0
    for (let at = 0; at < block.length; at++) {
      if (block[at] !== 0x0a) continue
      if (number++ === next) {
        spans.set(wanted.pop()!, { start, end: offset + at })
        next = wanted.at(-1) ?? 0
      }
      start = offset + at + 1
    }
    Object.assign(line, { number, start })
  })
  const endsInLine = line.start < stream.length
  if (endsInLine && wanted.at(-1) === line.number) spans.set(line.number, { start: line.start, end: stream.length })
  return { spans, lineCount: endsInLine ? line.number : line.number - 1 }
}

/** Adds to `stretches` where the shown pieces of one very long line stand. What cannot be found word for word is taken out of the rows. */
async function withPiecesFound(rows: Row[], number: number, file: string, line: Span, stretches: Span[]): Promise<Row[]> {
  const isShown = (row: Row): row is Extract<Row, { type: 'line' }> => row.type === 'line' && row.number === number
  const missing = new Set(rows.filter(isShown).flatMap(({ text }) => text.match(PIECE) ?? []).filter((piece) => piece !== CLIP_MARK))
  await eachBlock(file, line, Math.min(BLOCK_BYTES / 2, Buffer.byteLength([...missing].join(''))), (block, offset) => {
    for (const piece of missing) {
      const at = block.indexOf(piece)
      if (at >= 0 && missing.delete(piece)) stretches.push({ start: offset + at, end: offset + at + Buffer.byteLength(piece) })
    }
  })
  return rows.flatMap((row) => {
    if (isShown(row)) return { ...row, text: row.text.replace(PIECE, (piece) => (missing.has(piece) ? CLIP_MARK : piece)), clipped: true }
    return linesQuotedBy(row).includes(number) ? [] : row
  })
}

/** Reads a span through one buffer. Each block repeats the last `overlap` bytes of the one before. */
async function eachBlock(file: string, { start, end }: Span, overlap: number, use: (block: Buffer, offset: number) => void): Promise<void> {
  const buffer = Buffer.alloc(BLOCK_BYTES)
  const handle = await open(file)
  try {
    for (let offset = start; offset < end; offset += BLOCK_BYTES - overlap) {
      const { bytesRead } = await handle.read(buffer, 0, Math.min(BLOCK_BYTES, end - offset), offset)
      use(buffer.subarray(0, bytesRead), offset)
    }
  } finally {
    await handle.close()
  }
}

/** The stretches with their margins, in order, and joined where they meet. */
function widened(stretches: Span[], margin: number, size: number): Span[] {
  const windows: Span[] = []
  for (const stretch of stretches.toSorted((a, b) => a.start - b.start)) {
    const [start, end] = [Math.max(0, stretch.start - margin), Math.min(size, stretch.end + margin)]
    const last = windows.at(-1)
    if (last && start <= last.end) last.end = Math.max(last.end, end)
    else windows.push({ start, end })
  }
  return windows
}

async function readWindows(stream: Stream, windows: Span[]): Promise<string> {
  if (stream.file === undefined) return readWhole(stream)
  const texts: string[] = []
  for (const { start, end } of windows) texts.push(await readAll(createReadStream(stream.file, { start, end: end - 1, encoding: 'utf8' })))
  return texts.join(`\n${CUT}\n`)
}
