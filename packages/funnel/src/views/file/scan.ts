// Reads a text of any size in bounded memory: its first lines whole, and of the rest what a view must not miss.
import { yielder } from '@dsh-context/shared'
import { cleanLine } from '../../text/clean.ts'
import { clip } from '../../text/clip.ts'
import { detach, readLines } from '../../text/lines.ts'
import type { LineRow, Output } from '../types.ts'
import { COMMIT, LINE_CHARS, reportsTrouble } from './landmarks.ts'

export interface Scanned {
  lines: string[]
  totalLines: number
  commits: number
  /** The first lines that report a failure or a warning, and how many do. */
  troubles: LineRow[]
  troubleCount: number
  ending: LineRow[]
}

/** The outline and the parts in question come from this much of a text. */
const HELD_CHARS = 4 * 2 ** 20
const HELD_LINES = 100_000
/** Totals and conclusions come last in a report, and so does the complaint of a command that failed. */
const ENDING_LINES = 3
const FAILED_ENDING_LINES = 15
const MAX_TROUBLES = 20

/** A report is prose that is no file's content, such as a page or what a program printed. */
export async function scan({ text, command, failed, lastQuotableLine = Infinity }: Output, offset: number, isReport: boolean): Promise<Scanned> {
  const scanned: Scanned = { lines: [], totalLines: 0, commits: 0, troubles: [], troubleCount: 0, ending: [] }
  const isHistory = COMMIT.test(cleanLine(text.head.slice(0, 40)))
  const endingLines = failed ? FAILED_ENDING_LINES : isReport && !isHistory ? ENDING_LINES : 0
  const yieldIfBusy = yielder()
  let heldChars = 0
  for await (const { first, lines } of readLines({ text }, undefined, { offset })) {
    scanned.totalLines += lines.length
    for (let at = 0; at < lines.length && first + at <= lastQuotableLine; at++) {
      const line = lines[at]!
      if (heldChars <= HELD_CHARS && scanned.lines.length < HELD_LINES && scanned.lines.push(line)) heldChars += line.length + 1
      if (isHistory && COMMIT.test(line.startsWith('\x1b') ? cleanLine(line) : line)) scanned.commits++
      const isTrouble = isReport && command !== undefined && !isHistory && reportsTrouble(clip(line, LINE_CHARS))
      if (isTrouble && scanned.troubleCount++ < MAX_TROUBLES) scanned.troubles.push(rowOf(first + at, line, 'it reports trouble'))
      const isEnding = at >= lines.length - endingLines && (failed || line.length <= LINE_CHARS)
      if (isEnding && scanned.ending.push(rowOf(first + at, line, 'the ending')) > endingLines) scanned.ending.shift()
    }
    await yieldIfBusy()
  }
  return scanned
}

function rowOf(number: number, line: string, why: string): LineRow {
  return { type: 'line', number, text: detach(clip(line, LINE_CHARS)), why, clipped: line.length > LINE_CHARS }
}
