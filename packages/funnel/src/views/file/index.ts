// The view of source, a diff or prose: its beginning and the parts in question, verbatim, with an outline in the gaps.
import { yielder } from '@dsh-context/shared'
import { cleanLine } from '../../text/clean.ts'
import { clip } from '../../text/clip.ts'
import { readLines } from '../../text/lines.ts'
import type { Layout } from '../kind/index.ts'
import type { Limits, Output, Selection } from '../types.ts'
import { rankSections } from './interest.ts'
import { finderFor } from './landmarks.ts'
import { Outline, type OutlineRows } from './outline.ts'
import { Page } from './page.ts'
import { type Placed, sectionsOf } from './sections.ts'

/** The parts in question are looked for in this much of a text. The outline reaches its end. */
const HELD_CHARS = 2 ** 20
/** No more of a line is read for the outline, which bounds the cost of its patterns. */
const SCANNED_LINE_CHARS = 400
/** Shares of the room: for the beginning at least, for the outline as a rule and to be complete, and for a section that is not divided. */
const BEGINNING_SHARE = 0.08
const OUTLINE_SHARE = 0.3
const MAX_OUTLINE_SHARE = 0.9
const SECTION_SHARE = 0.4
/** Totals and conclusions come last in a text, and so does the complaint of a command that failed. */
const ENDING_LINES = 3
const FAILED_ENDING_LINES = 15

interface Scanned {
  /** The first lines, up to `HELD_CHARS`, and their landmarks. */
  lines: string[]
  landmarks: Placed[]
  outline: Outline
  totalLines: number
}

/** Lines are numbered from `offset + 1`. */
export async function selectDocument(output: Output, layout: Layout, _limits: Limits, budgetChars: number, offset: number): Promise<Selection> {
  const { lines, landmarks, outline, totalLines } = await scan(output, layout, offset, Math.max(HELD_CHARS, budgetChars))
  const page = new Page(lines, totalLines, offset, output, budgetChars)
  if (lines.length === totalLines && page.show({ start: 0, end: totalLines }, 'it fits', 0)) return page.finish()

  const outlineWithin = (maxChars: number): OutlineRows => outline.rows((line) => page.hides(line), budgetChars * OUTLINE_SHARE, Math.min(maxChars, page.room))
  page.showBeginning(page.room * (1 - BEGINNING_SHARE))
  const sections = sectionsOf(lines, landmarks, layout === 'source', budgetChars * SECTION_SHARE)
  const wanted = await rankSections(sections, lines, output.clues ?? [], pathsOf(output), budgetChars)
  // What is shown leaves the outline, which makes room for more.
  let outlineChars = budgetChars * MAX_OUTLINE_SHARE
  for (let round = 0; round < 2; round++) {
    outlineChars = outlineWithin(outlineChars).chars
    for (const section of wanted) page.show(section, 'the conversation points at it', outlineChars)
  }
  page.fill(outlineWithin(outlineChars).chars)
  return page.finish(outlineWithin(Infinity))
}

/** The file whose line numbers are the output's: the one that is read, or that a plain `cat` prints. */
function pathsOf({ path, command = '' }: Output): string[] {
  return [path ?? /\bcat (?:-n )?['"]?([^\s'"|;&]+)['"]?$/.exec(command)?.[1] ?? []].flat()
}

async function scan({ text, command, failed, lastQuotableLine = Infinity }: Output, layout: Layout, offset: number, maxHeldChars: number): Promise<Scanned> {
  const find = finderFor(layout, text.head, command !== undefined)
  const outline = new Outline(failed ? FAILED_ENDING_LINES : layout === 'text' ? ENDING_LINES : 0)
  const scanned: Scanned = { lines: [], landmarks: [], outline, totalLines: 0 }
  const yieldIfBusy = yielder()
  let heldChars = 0
  for await (const { lines } of readLines({ text })) {
    for (const line of lines) {
      const at = scanned.totalLines++
      if (offset + at >= lastQuotableLine) continue
      const isHeld = heldChars <= maxHeldChars
      if (isHeld) heldChars += scanned.lines[scanned.lines.push(line) - 1]!.length + 1
      const clean = cleanLine(clip(line, SCANNED_LINE_CHARS))
      if (clean === '') continue
      const landmark = find(clean, at)
      outline.add(offset + at + 1, clean, landmark)
      if (landmark && isHeld) scanned.landmarks.push({ ...landmark, at: at - (landmark.above ?? 0) })
    }
    await yieldIfBusy()
  }
  return scanned
}
