// Divides a file into the sections that a view shows or hides whole.
import type { Part } from './declarations.ts'
import type { LineSpan } from './statements.ts'

export interface FileSection extends LineSpan {
  /** The parts that it lies in, the outermost first. */
  within: Part[]
}

export interface DividedFile {
  lines: readonly string[]
  parts: readonly Part[]
  sections: FileSection[]
  charsOf(span: LineSpan): number
  spanText(span: LineSpan): string
}

/** A part is one section if it has at most `maxChars`. A longer one is divided into its members, and what lies between them at blank lines. */
export function divide(lines: readonly string[], parts: readonly Part[], maxChars: number): DividedFile {
  const offsets = [0]
  for (const line of lines) offsets.push(offsets.at(-1)! + line.length + 1)
  const charsOf = ({ start, end }: LineSpan): number => offsets[end]! - offsets[start]!
  const sections: FileSection[] = []
  const open: Part[] = []
  let done = 0

  function add(end: number, within: Part[]): void {
    const start = done
    // The blank lines after a section go with it.
    for (done = end; lines[done]?.trim() === ''; ) done++
    sections.push({ start, end: done, within })
  }

  function addParagraphsUpTo(end: number): void {
    for (let at = done + 1; at <= end; at++) {
      const isFull = charsOf({ start: done, end: at }) >= (lines[at - 1]!.trim() === '' ? maxChars / 2 : maxChars)
      if (at > done && (isFull || at === end)) add(at, [...open])
    }
  }

  for (const part of [...parts, undefined]) {
    if (part && part.head < done) continue
    const start = part?.start ?? lines.length
    for (; open.length > 0 && open.at(-1)!.end <= start; open.pop()) addParagraphsUpTo(open.at(-1)!.end)
    addParagraphsUpTo(start)
    if (part && charsOf(part) > maxChars) open.push(part)
    else if (part) add(part.end, [...open, part])
  }
  return { lines, parts, sections, charsOf, spanText: ({ start, end }) => lines.slice(start, end).join('\n') }
}
