import type { Row } from '../types.ts'

/** Gathers, in bounded memory, what to say about the lines that a document's view leaves out. */
export interface Outline {
  add(number: number, line: string): void
  /** Rows about the lines after `shownLines`. They never exceed `maxChars`, and `wantedChars` only for what must not be left out. */
  rows(shownLines: number, wantedChars: number, maxChars: number): Row[]
}

/** An outline reads no more of a line than this, which bounds the cost of its patterns. */
export const OUTLINE_LINE_CHARS = 400
