// The view of source, a diff or prose: its beginning and the parts in question, verbatim, with an outline in the gaps.
import { yielder } from '@dsh-context/shared'
import { cleanLine } from '../../text/clean.ts'
import { clip } from '../../text/clip.ts'
import { readLines } from '../../text/lines.ts'
import type { Layout } from '../kind/index.ts'
import type { Output, Selection } from '../types.ts'
import { rankSections } from './interest.ts'
import { finderFor } from './landmarks.ts'
import { Outline, type OutlineRows, withUsedNames } from './outline.ts'
import { Page } from './page.ts'
import { type PlacedLandmark, sectionsOf } from './sections.ts'

/** The parts in question are looked for in this much of a text. The outline reaches its end. */
const HELD_CHARS = 2 ** 20
const HELD_LINES = 25_000
/** No more of a line is read for the outline, which bounds the cost of its patterns. */
const SCANNED_LINE_CHARS = 400
/** Shares of the room: for the beginning, for the outline as a rule and to be complete, and for the names in it. */
const BEGINNING_SHARE = 0.04
const OUTLINE_SHARE = 0.07
const MAX_OUTLINE_SHARE = 0.9
const NAMES_SHARE = 0.14
/** With nothing in question, the outline is all that the model has to go by. */
const BLIND_OUTLINE_SHARE = 0.4
/** A larger section is divided. */
const SECTION_SHARE = 0.25
/** Sections that only share words with the conversation fill a view of source, or of other text, up to this. Beyond it, they were seldom used. */
const FILLED_SHARE = 0.22
const FILLED_TEXT_SHARE = 0.5
/** Totals and conclusions come last in a report, and so does the complaint of a command that failed. */
const ENDING_LINES = 3
const FAILED_ENDING_LINES = 15

const IN_QUESTION = 'the conversation points at it'

interface Scanned {
  /** The first lines, up to `HELD_CHARS`, and their landmarks. */
  lines: string[]
  landmarks: PlacedLandmark[]
  outline: Outline
  totalLines: number
}

/** Lines are numbered from `offset + 1`. */
export async function selectDocument(output: Output, layout: Layout, budgetChars: number, offset: number): Promise<Selection> {
  const { lines, landmarks, outline, totalLines } = await scan(output, layout, offset, budgetChars)
  const page = new Page(lines, totalLines, offset, output, budgetChars)
  if (lines.length === totalLines && page.show({ start: 0, end: totalLines }, 'it fits', 0)) return page.finish('', [])

  const { clues = [] } = output
  const sections = sectionsOf(lines, landmarks, layout === 'source', budgetChars * SECTION_SHARE)
  const { inQuestion, related } = await rankSections(sections, lines, clues, pathOf(output), budgetChars)
  const outlineShare = inQuestion.length > 0 ? OUTLINE_SHARE : BLIND_OUTLINE_SHARE
  const outlineWithin = (maxChars: number): OutlineRows => outline.rows((line) => page.hides(line), budgetChars * outlineShare, Math.min(maxChars, page.room))
  const namesChars = layout === 'source' && inQuestion.length > 0 ? budgetChars * NAMES_SHARE : 0

  page.showBeginning(page.room * (1 - BEGINNING_SHARE))
  // A complete outline gives way to the first part in question.
  page.show(inQuestion[0] ?? { start: 0, end: 0 }, IN_QUESTION, budgetChars * OUTLINE_SHARE)
  let outlineChars = outlineWithin(budgetChars * MAX_OUTLINE_SHARE).chars
  for (const section of inQuestion) page.show(section, IN_QUESTION, Math.min(outlineChars, budgetChars / 2) + namesChars)
  outlineChars = outlineWithin(outlineChars).chars
  // New code is put in before the line that opens the next declaration.
  const nextLines = inQuestion.filter(({ end }) => end < lines.length && !page.hides(offset + end)).map(({ end }) => ({ start: end, end: end + 1 }))
  for (const line of nextLines) page.show(line, 'it follows a part in question', outlineChars + namesChars)
  const filledShare = layout === 'source' ? FILLED_SHARE : FILLED_TEXT_SHARE
  for (const section of related) page.show(section, 'it has words of the conversation', outlineChars + budgetChars * (1 - filledShare))
  if (inQuestion.length === 0) {
    // What is shown leaves the outline, which makes room for more.
    page.showBeginning(outlineChars)
    page.fill(outlineWithin(outlineChars).chars)
  }

  const { heading, entries, chars } = outlineWithin(Infinity)
  const hiddenLines = lines.map((line, at) => (page.hides(offset + at + 1) ? line : undefined))
  const known = [...clues.map(({ text }) => text), ...lines.filter((_, at) => hiddenLines[at] === undefined)]
  return page.finish(heading, await withUsedNames(entries, hiddenLines, offset, known, Math.min(namesChars, page.room - chars)))
}

/** The file whose line numbers are the output's: the one that is read, or that a plain `cat` prints. */
function pathOf({ path, command = '' }: Output): string | undefined {
  return path ?? /\bcat (?:-n )?['"]?([^\s'"|;&]+)['"]?$/.exec(command)?.[1]
}

async function scan(output: Output, layout: Layout, offset: number, budgetChars: number): Promise<Scanned> {
  const { text, command, failed, lastQuotableLine = Infinity } = output
  const find = finderFor(layout, text.head, pathOf(output), command !== undefined)
  const outline = new Outline(failed ? FAILED_ENDING_LINES : layout === 'text' && pathOf(output) === undefined ? ENDING_LINES : 0)
  const scanned: Scanned = { lines: [], landmarks: [], outline, totalLines: 0 }
  const yieldIfBusy = yielder()
  let heldChars = 0
  for await (const { lines } of readLines({ text })) {
    for (const line of lines) {
      const at = scanned.totalLines++
      if (offset + at >= lastQuotableLine) continue
      const isHeld = heldChars <= budgetChars || (heldChars <= HELD_CHARS && at < HELD_LINES)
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
