// The view of source, a diff or prose: its beginning and the parts in question, verbatim, with an outline in the gaps.
import { clip } from '../../text/clip.ts'
import { counted, ownRow } from '../../text/notes.ts'
import type { Layout } from '../kind/index.ts'
import { Pack } from '../pack.ts'
import type { LineRow, Output, Selection } from '../types.ts'
import { pointersIn } from './clues.ts'
import { wantedIn } from './interest.ts'
import { partsOf } from './landmarks.ts'
import { outlineOf } from './outline.ts'
import { scan } from './scan.ts'
import { divide, type FileSection } from './sections.ts'
import type { LineSpan } from './statements.ts'

/** Shares of the budget: for the beginning, for the imports, and for an ending or for failures. */
const BEGINNING_SHARE = 0.04
const IMPORTS_SHARE = 0.12
const REMARKS_SHARE = 0.2
/** For one section, for one declaration in question, and for the outline while such declarations still need room. */
const SECTION_SHARE = 0.25
const WHOLE_SHARE = 0.6
const OUTLINE_SHARE = 0.25
/** What is merely related fills all the room in a file, which may be edited next, but only this much in a diff or a page. */
const FILLED_SHARE = 0.5
/** Enough for the gaps on both sides of a line. */
const GAPS_CHARS = 64

/** Lines are numbered from `offset + 1`. */
export async function selectFile(output: Output, layout: Layout, budgetChars: number, offset: number): Promise<Selection> {
  const { path, clues = [], seen = [], gutter } = output
  const { lines, totalLines, commits, troubles, troubleCount, ending } = await scan(output, offset, layout === 'text' && path === undefined)
  const pack = new Pack({ first: offset + 1, last: offset + totalLines, budgetChars, gutter })
  const file = divide(lines, await partsOf(lines, layout, path), budgetChars * SECTION_SHARE)
  const gutterChars = gutter?.(offset + 1).length ?? 0
  const rowAt = (at: number, why: string): LineRow => ({ type: 'line', number: offset + at + 1, text: lines[at]!, why })

  /** Shows all of a span if that leaves `keepFree` characters, or else none of it. */
  function show({ start, end }: LineSpan, why: string, keepFree: number): boolean {
    const rows: LineRow[] = []
    let room = pack.room - keepFree + GAPS_CHARS
    for (let at = start; at < end && room >= 0; at++) if (!pack.has(offset + at + 1) && rows.push(rowAt(at, why))) room -= lines[at]!.length + gutterChars + 1
    return rows.length === 0 || (room >= 0 && pack.take(rows, keepFree))
  }

  /** Returns the first line that is still hidden. */
  function showBeginning(keepFree: number): number {
    let at = 0
    while (at < lines.length && show({ start: at, end: at + 1 }, 'the beginning', keepFree)) at++
    return at
  }

  for (const gap of offset === 0 ? seen : []) pack.take([{ type: 'gap', ...gap }], budgetChars / 2)
  if (lines.length === totalLines && show({ start: 0, end: totalLines }, 'it fits', 0)) return { rows: pack.rows(), totalLines }
  if (commits > 1) pack.take([ownRow(`${commits} commits in all`)])
  pack.takeWhileRoom(ending.toReversed().map((row) => [row]), pack.room * (1 - REMARKS_SHARE))
  const shownTroubles = pack.takeWhileRoom(troubles.map((row) => [row]), pack.room * (1 - REMARKS_SHARE))
  if (shownTroubles < troubleCount) pack.take([ownRow(`${counted(troubleCount, 'line')} in all with a failure or a warning`)])
  const roomAtFirst = pack.room
  // An edit often has to add to the imports, which stand before the first declaration.
  if (layout === 'source') show({ start: 0, end: file.parts[0]?.start ?? 0 }, 'the beginning', pack.room * (1 - IMPORTS_SHARE))
  showBeginning(roomAtFirst * (1 - BEGINNING_SHARE))

  const { inQuestion, called, related } = await wantedIn(file, await pointersIn(clues, lines, path), budgetChars)
  const outline = outlineOf(file, lines.length === totalLines, pack, offset)
  const outlineShare = Math.min(outline.chars(), budgetChars * OUTLINE_SHARE)
  // Where a section is only a piece of a long function, all of the function is better.
  const wholeOf = ({ within }: FileSection): LineSpan[] => within.slice(-1).filter((part) => file.charsOf(part) <= budgetChars * WHOLE_SHARE)
  const shown = inQuestion.flatMap((section) => [...wholeOf(section), section]).filter((span) => show(span, 'the conversation points at it', outlineShare))
  for (const section of called) show(section, 'a part in question calls it', outlineShare)
  const outlineChars = outline.chars()
  // An edit that adds code after a part quotes the line that follows it.
  for (const { end } of shown) if (end < lines.length) show({ start: end, end: end + 1 }, 'it follows a part in question', outlineChars)
  const unfilled = layout === 'source' || path !== undefined ? 0 : budgetChars * (1 - FILLED_SHARE)
  for (const section of related) show(section, 'it has words of the conversation', outlineChars + unfilled)
  if (shown.length === 0) {
    // What is shown leaves the outline, which makes room for more. Only a line that could never be shown whole is clipped.
    showBeginning(outlineChars)
    const at = showBeginning(outline.chars())
    const width = Math.floor(pack.room - outline.chars() - GAPS_CHARS)
    if (width > 0 && (lines[at]?.length ?? 0) > (at === 0 ? 0 : budgetChars / 2)) pack.take([{ ...rowAt(at, 'the beginning'), text: clip(lines[at]!, width), clipped: true }])
  }
  outline.write()
  return { rows: pack.rows(), totalLines }
}
