// Lists the parts of a text that a view does not show whole, each with the lines to ask for.
import { clip } from '../../text/clip.ts'
import { charsOf, ownRow } from '../../text/notes.ts'
import type { Pack } from '../pack.ts'
import type { NoteRow } from '../types.ts'
import type { Part } from './declarations.ts'
import { COMMIT } from './landmarks.ts'
import type { DividedFile } from './sections.ts'

const HEADING = 'outline: lines, then what they hold'
const PARTIAL = ownRow(`partial ${HEADING}`)
const LABEL_CHARS = 80
/** A text that has no parts is outlined by about this many runs of lines. */
const MILESTONES = 8
/** Of a changelog's versions, the first few are listed, and then every tenth. */
const VERSION = /^#* ?\W?(?:[Vv]ersion |Release |v)?\d+\.\d+(?:\.\d|\W* (?:[-(]|\d{4})|\W*$)/
const FIRST_VERSIONS = 5
const VERSION_STRIDE = 10

export interface Outline {
  /** The room that it would take as the view stands. */
  chars(): number
  /** Adds as much of it to the view as fits. */
  write(): void
}

/** Members are listed only where their part is too long to be one section. `isWhole` is false where the text goes on after `file`. */
export function outlineOf(file: DividedFile, isWhole: boolean, pack: Pack, offset: number): Outline {
  // A part of one line, such as a setting, is listed even inside a short section.
  const nestings = [...file.sections.map(({ within }) => within), ...file.parts.filter(({ isOneLine }) => isOneLine).map((part) => [part])]
  const all = [...new Set(nestings.flat())]
  const skipped = new Set(all.filter(({ label }) => VERSION.test(label)).filter((_, at) => at >= FIRST_VERSIONS && at % VERSION_STRIDE !== 0))
  const listed = nestings.filter((within) => !within.some((part) => skipped.has(part))).flat()
  // Where a text goes on, the end of its last parts is not known.
  const parts = all.length === 0 ? milestonesOf(file.lines) : byUse([...new Set(listed)].filter(({ end }) => isWhole || end < file.lines.length))

  // An entry stands below the first gap in its part.
  const entries = (): NoteRow[] => parts.flatMap(({ start, head, end, depth, label }) => {
    let at = offset + head + 1
    while (at <= offset + end && pack.has(at)) at++
    const range = `${offset + start + 1}${end - start > 1 ? `-${offset + end}` : ''}`
    return at > offset + end ? [] : { ...ownRow(`${range} ${' '.repeat(depth)}${clip(label, LABEL_CHARS)}`), at, quotes: [offset + head + 1] }
  })

  function write(): void {
    const wanted = entries()
    let room = pack.room - charsOf([PARTIAL.text])
    const fitting = wanted.filter(({ text }) => (room -= text.length + 1) >= 0).toSorted((a, b) => a.at! - b.at! || a.quotes![0]! - b.quotes![0]!)
    const heading = isWhole && parts.length === all.length && fitting.length === wanted.length ? ownRow(HEADING) : PARTIAL
    if (fitting.length > 0) pack.take([{ ...heading, at: fitting[0]!.at }, ...fitting])
  }
  return { chars: () => charsOf([PARTIAL, ...entries()].map(({ text }) => text)), write }
}

/** Outer parts come before their members. Commits come newest first, and other parts so that any number of them is spread over the text. */
function byUse(parts: Part[]): Part[] {
  // `n & -n` is the highest power of two that divides n.
  const ranks = new Map(parts.map((part, at) => [part, COMMIT.test(part.label) ? -at : (at + 1) & -(at + 1)]))
  return parts.toSorted((a, b) => a.depth - b.depth || ranks.get(b)! - ranks.get(a)!)
}

function milestonesOf(lines: readonly string[]): Part[] {
  const filled = [...lines.keys()].filter((at) => lines[at]!.trim() !== '')
  const starts = filled.filter((_, index) => index % Math.ceil(filled.length / MILESTONES) === 0)
  return starts.map((start, index) => ({ start, head: start, end: starts[index + 1] ?? lines.length, depth: 0, label: lines[start]!.trim() }))
}
