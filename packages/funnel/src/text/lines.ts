import { CLIP_MARK } from '@dsh-context/shared'
import { cut } from './clip.ts'
import type { Output, Text } from '../views/types.ts'

export const STDERR_LINE = '[stderr]'

/** Of a line longer than twice this, only this much of each end is held, with `CLIP_MARK` between. */
export const LINE_END_CHARS = 65_536
const FOCUS_CHARS = 2048
/** A chunk of very short lines comes in several batches, so that a reader can let go of them sooner. */
const MAX_BATCH_LINES = 2048

/** Consecutive raw lines, without their `\n`. They share memory with their chunk: `detach` any that are kept. */
export interface LineBatch {
  /** The number of `lines[0]`, as ripgrep counts in the spill file. */
  first: number
  lines: string[]
  /** `separator` is the `[stderr]` line, in a batch of its own. */
  stream: 'text' | 'separator' | 'stderr'
  /** Its one line goes on in the next batch. */
  isPart: boolean
}

/** Where in a text the part that matters begins, or -1. */
export type Focus = (text: string) => number

export interface ReadOptions {
  /** The number of the line before the first. */
  offset?: number
  /** Lets an enormous line with carriage returns in it come in parts, so that none of it is lost. */
  inParts?: boolean
}

/** Reads an output's lines in bounded memory. `focus` saves one stretch from the middle of an enormous line. */
export async function* readLines(output: Pick<Output, 'text' | 'stderr'>, focus?: Focus, options: ReadOptions = {}): AsyncIterable<LineBatch> {
  let first = (options.offset ?? 0) + 1
  for (const stream of ['text', 'stderr'] as const) {
    const text = output[stream]
    if (!text) return
    if (stream === 'stderr') yield { first: first++, lines: [STDERR_LINE], stream: 'separator', isPart: false }
    for await (const { lines, isPart } of splitLines(text, focus, options)) {
      yield { first, lines, stream, isPart }
      if (!isPart) first += lines.length
    }
  }
}

export async function allLines(output: Pick<Output, 'text' | 'stderr'>): Promise<string[]> {
  const lines: string[] = []
  for await (const batch of readLines(output)) lines.push(...batch.lines)
  return lines
}

/** A copy that does not keep alive the chunk that `text` was sliced from. */
export function detach(text: string): string {
  // Slicing a concatenation makes V8 flatten it into a new string. `structuredClone` returns the same one.
  return ` ${text}`.slice(1)
}

async function* splitLines(text: Text, focus: Focus | undefined, { inParts }: ReadOptions): AsyncIterable<Pick<LineBatch, 'lines' | 'isPart'>> {
  let open = new OpenLine(focus)
  for await (const chunk of text.chunks()) {
    const lines = chunk.split('\n')
    let rest = lines.pop()!
    const partEnd = inParts && lines.length === 0 && rest.length > LINE_END_CHARS / 2 ? rest.trimEnd().lastIndexOf('\r') : -1
    if (partEnd >= 0) {
      lines.push(rest.slice(0, partEnd))
      rest = rest.slice(partEnd + 1)
    }
    if (lines.length > 0) {
      lines[0] = open.add(lines[0]!).text()
      open = new OpenLine(focus)
      for (let at = 0; at < lines.length; at += MAX_BATCH_LINES) yield { lines: lines.slice(at, at + MAX_BATCH_LINES), isPart: partEnd >= 0 }
    }
    open.add(rest)
  }
  const last = open.text()
  if (last) yield { lines: [last], isPart: false }
}

/** A line that spans chunks. */
class OpenLine {
  #head = ''
  #middle = ''
  #tail = ''
  #focus?: Focus

  constructor(focus?: Focus) {
    this.#focus = focus
  }

  add(piece: string): this {
    const all = this.#tail + piece
    if (!this.#head && all.length <= 2 * LINE_END_CHARS) {
      this.#tail = all
      return this
    }
    const at = this.#middle ? -1 : (this.#focus?.(all) ?? -1)
    if (at >= 0) this.#middle = cut(all, at - FOCUS_CHARS, at + FOCUS_CHARS) + CLIP_MARK
    this.#head ||= cut(all, 0, LINE_END_CHARS) + CLIP_MARK
    this.#tail = cut(all, all.length - LINE_END_CHARS, all.length)
    return this
  }

  text(): string {
    return this.#head + this.#middle + this.#tail
  }
}
