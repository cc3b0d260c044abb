// The lines of a file of any size, fetched a part at a time. Only a line feed ends a line, which is how gaps and citations count.
import { escapeRegex } from '../text.ts'
import { CONTROL_CHARACTER, ESCAPE_SEQUENCE, pictureOf } from '../view.ts'

export interface FileLine {
  number: number
  text: string
}

/** The two ways in which the host reads a file. */
export interface FileReader {
  bytes(offset: number, length: number): Promise<Uint8Array>
  /** Undefined where the host refuses, as it does for a NUL, a byte that is not UTF-8, or over 2 MiB of lines. */
  lines(first: number, count: number): Promise<string[] | undefined>
}

/** The host gives at most 2 MiB at a time. */
const CHUNK_BYTES = 2 ** 21
/** So many chunks are asked for at once, and so many are kept. */
const CHUNKS_AT_A_TIME = 4
const LINE_FEED = 10
export const MAX_MATCHES = 10_000

const NOT_SHOWN = new RegExp(`${ESCAPE_SEQUENCE.source}|\r+(?![^\r\n])`, 'g')
const CONTROLS = new RegExp(`${CONTROL_CHARACTER.source}|\r`, 'g')

/** Text without its escape codes and the CR of a CRLF. Any other control character shows as its picture, such as ␀. */
export function readable(text: string): string {
  return text.replace(NOT_SHOWN, '').replace(CONTROLS, pictureOf)
}

/** Finds `text` as it is written, in any letter case. */
export function patternFor(text: string): RegExp {
  return new RegExp(`(${escapeRegex(text)})`, 'i')
}

/** One version of a file. It remembers how many lines end in each chunk, so a chunk is counted only once. */
export class TextFile {
  readonly #read: FileReader
  readonly #chunkBytes: number
  readonly #chunkCount: number
  readonly #recent = new Map<number, Promise<Uint8Array>>()
  readonly #lineFeeds: number[] = []

  constructor(bytes: number, read: FileReader, chunkBytes: number = CHUNK_BYTES) {
    this.#read = read
    this.#chunkBytes = chunkBytes
    this.#chunkCount = Math.ceil(bytes / chunkBytes)
  }

  /** Fewer lines come back where the file ends before `last`. */
  async lines(first: number, last: number): Promise<FileLine[]> {
    // Far down a large file, the host finds a line several times sooner than it can send all the bytes before it.
    const isFar = this.#chunkCount - this.#lineFeeds.length > CHUNKS_AT_A_TIME && last > this.#lineFeeds.reduce((sum, each) => sum + each, 0)
    const texts = (isFar && (await this.#read.lines(first, last - first + 1))) || (await this.#linesFromBytes(first, last))
    return texts.map((text, at) => ({ number: first + at, text: readable(text) }))
  }

  async #linesFromBytes(first: number, last: number): Promise<string[]> {
    const { chunk, linesBefore } = await this.#chunkWithLineFeed(first - 1)
    const decoder = new TextDecoder()
    let [text, line] = ['', linesBefore + 1]
    for (let index = chunk; index < this.#chunkCount && line <= last; index++) {
      const bytes = await this.#chunk(index)
      const start = passLines(bytes, 0, first - line)
      const end = passLines(bytes, start.offset, last + 1 - line - start.lines)
      text += decoder.decode(bytes.subarray(start.offset, end.offset), { stream: true })
      line += start.lines + end.lines
    }
    const texts = (text + decoder.decode()).split('\n')
    if (texts.at(-1) === '') texts.pop()
    return texts
  }

  async countLines(): Promise<number> {
    const { linesBefore } = await this.#chunkWithLineFeed(Infinity)
    const endsOpen = this.#chunkCount > 0 && (await this.#chunk(this.#chunkCount - 1)).at(-1) !== LINE_FEED
    return linesBefore + Number(endsOpen)
  }

  /** The numbers of the lines in which `text` can be seen, up to `MAX_MATCHES` of them. */
  async search(text: string, signal: AbortSignal): Promise<number[]> {
    const [pattern, decoder] = [patternFor(text), new TextDecoder()]
    const found: number[] = []
    let [openLine, linesBefore] = ['', 0]
    for (let index = 0; index < this.#chunkCount && found.length < MAX_MATCHES && !signal.aborted; index++) {
      const isLast = index === this.#chunkCount - 1
      const piece = decoder.decode(await this.#chunkInScan(index), { stream: !isLast })
      const end = isLast ? piece.length : piece.lastIndexOf('\n')
      if (end >= 0) {
        for (const line of readable(openLine + piece.slice(0, end)).split('\n')) {
          linesBefore++
          if (pattern.test(line)) found.push(linesBefore)
        }
        openLine = ''
      }
      openLine += piece.slice(end + 1)
    }
    return found.slice(0, MAX_MATCHES)
  }

  /** The chunk that holds the file's `nth` line feed, or else the end of the file, and how many lines end before it. */
  async #chunkWithLineFeed(nth: number): Promise<{ chunk: number; linesBefore: number }> {
    let [chunk, linesBefore] = [0, 0]
    for (; chunk < this.#chunkCount; chunk++) {
      const lineFeeds = (this.#lineFeeds[chunk] ??= passLines(await this.#chunkInScan(chunk), 0, Infinity).lines)
      if (linesBefore + lineFeeds >= nth) break
      linesBefore += lineFeeds
    }
    return { chunk, linesBefore }
  }

  /** A scan that has got past the first chunk is likely to go on, so the next few are asked for as well. */
  #chunkInScan(index: number): Promise<Uint8Array> {
    const chunk = this.#chunk(index)
    const end = index === 0 ? 0 : Math.min(index + CHUNKS_AT_A_TIME, this.#chunkCount)
    for (let next = index + 1; next < end; next++) void this.#chunk(next)
    return chunk
  }

  #chunk(index: number): Promise<Uint8Array> {
    const chunk = this.#recent.get(index) ?? this.#read.bytes(index * this.#chunkBytes, this.#chunkBytes)
    // A chunk that could not be had is asked for again next time.
    chunk.catch(() => this.#recent.delete(index))
    this.#recent.delete(index)
    this.#recent.set(index, chunk)
    if (this.#recent.size > 2 * CHUNKS_AT_A_TIME) this.#recent.delete(this.#recent.keys().next().value!)
    return chunk
  }
}

/** Goes past `count` line feeds, or to the end of `bytes` if it has fewer. Says where it stopped, and how many it passed. */
function passLines(bytes: Uint8Array, from: number, count: number): { offset: number; lines: number } {
  let [offset, lines] = [from, 0]
  for (; lines < count; lines++) {
    offset = bytes.indexOf(LINE_FEED, offset) + 1
    if (offset === 0) return { offset: bytes.length, lines }
  }
  return { offset, lines }
}
