// The view of search hits or a listing: its beginning, the lines that stand out, its ending, and counts of the rest by path.
import { CLIP_MARK, groupBy } from '@dsh-context/shared'
import { type Reading, readLine } from '../../lines/read.ts'
import { withoutColours } from '../../text/clean.ts'
import { counted, ownRow } from '../../text/notes.ts'
import { renderRows } from '../../text/rows.ts'
import { Values } from '../outliers.ts'
import type { Plan } from '../plan.ts'
import { LineBuffer } from '../records/buffer.ts'
import type { Line } from '../records/line.ts'
import { Page } from '../records/page.ts'
import { offerStandouts } from '../records/standouts.ts'
import type { Limits, LineRow, NoteRow, Output, Selection } from '../types.ts'
import { PathCounts } from './counts.ts'
import { entryLocator, UNDERLINE } from './entries.ts'
import { hitLocator } from './hits.ts'
import { type Located, NO_PATH } from './paths.ts'
import { matchFinderFor } from './pattern.ts'
import { MIN_SAID_ONCE_CHARS } from './respell.ts'

/** Its text lacks the opening that spells the path. */
type LocatedReading = Reading & { located?: Located }

/** The shares of the budget for the beginning, for the lines that stand out, and for the counts. */
const SHARES = { beginning: 0.2, standouts: 0.25, counts: 0.6 }
const BEGINNING_LINES = 600
const ENDING_LINES = 2
/** A heading or a folder may come into the counts as they change. */
const COUNTS_SLACK_CHARS = 60
const HEADER_LINES = 5
const NEAR_LINES = 3
const NARROW_CHARS = 240
/** A path and a line number lie within this much of a line. */
const OPENING_CHARS = 1000
/** In this many hits, the words around the match are compared. */
const MAX_MATCHED_LINES = 2000
const PRIORITIES = { trouble: 12, match: 9 }
const MAX_TROUBLES = 8
const BEGINNING = 'the beginning'
const UNITS = { search: ['hit', 'hits'], listing: ['entry', 'entries'] } as const

const locatedOf = (line: Line | undefined): Located | undefined => (line?.reading as LocatedReading | undefined)?.located

/** Beside the hits, a mere hint such as "Permission denied" is the tool's own complaint. */
const isTrouble = ({ rule, located }: LocatedReading): boolean => rule?.role === 'error' || rule?.role === 'warning' || rule?.role === 'test' || (rule?.role === 'hint' && !located)

/** Its lines are numbered from `offset + 1`. PowerShell's tables get more room, but only to show every name. */
export async function selectData(output: Output, plan: Plan, limits: Limits, fullChars: number, offset: number): Promise<Selection> {
  const budgetChars = plan.hasColumns ? Math.min(fullChars, Math.max(limits.maxChars, fullChars - limits.documentMaxChars / 2)) : fullChars
  const isSearch = plan.layout === 'search'
  const buffer = new LineBuffer({ ...output, stderr: undefined }, limits, offset)
  const head = withoutColours(output.text.head)
  const locate = isSearch ? hitLocator(head, plan.hits) : entryLocator(head)
  const findMatch = matchFinderFor(output.pattern ?? plan.pattern)
  const counts = new PathCounts(output.lastQuotableLine)
  const matches = new Values<number, string>()
  let troubles = 0
  let hasRanked = false
  let skimmed: { located: Located | undefined } | undefined

  /** Past the first few thousand hits, the rest are only counted, unless they report trouble. */
  function skim(raw: string, number: number): boolean {
    if (!hasRanked || raw.length > OPENING_CHARS || raw.includes('\x1b')) return false
    const located = locate(raw.trimEnd())
    if (!located || (mayReport(raw, located) && isTrouble({ ...readLine(raw, {}, located.textAt), located }))) return !(skimmed = { located })
    if (located.role === 'item') counts.add(located.path, number)
    return true
  }

  function read(text: string, number: number): LocatedReading {
    const located = skimmed ? skimmed.located : locate(text.slice(0, OPENING_CHARS))
    skimmed = undefined
    const { textAt = 0, opening = '', role } = located ?? {}
    if (role === 'item') counts.add(located!.path, number)
    const match = isSearch && role === 'item' && (matches.count < MAX_MATCHED_LINES || text.length > NARROW_CHARS) ? findMatch(text, textAt) : undefined
    if (match && matches.count < MAX_MATCHED_LINES) matches.add(wordsAround(text, textAt, match), number)
    const said = !located || (isSearch && mayReport(text, located)) ? readLine(text, {}, textAt) : undefined
    const body = role && role !== 'item' ? '' : (said?.body ?? (isSearch ? text.slice(textAt, textAt + NARROW_CHARS) : traitsOf(text, textAt)))
    const reading = { text: text.slice(opening.length), body, indent: 0, hasPrefix: false, stream: '', rule: said?.rule, focus: (match?.start ?? textAt) - opening.length, located }
    if (!isTrouble(reading)) reading.rule = undefined
    else if (number <= (output.lastQuotableLine ?? Infinity)) troubles++
    return reading
  }

  function rank(): void {
    const { lines } = buffer
    for (const line of lines) line.priority = 0
    buffer.learn(lines)
    offerStandouts(buffer, false, true)
    hasRanked = isSearch
    for (const { member, surprise } of matches.standouts()) lines[buffer.indexOf('number', member)]?.offer(PRIORITIES.match + surprise / 10, 'its match stands out')
    const byPattern = groupBy(lines.filter(({ report }) => report), ({ pattern }) => pattern)
    for (const [line] of [...byPattern.values()].slice(0, MAX_TROUBLES)) line!.offer(PRIORITIES.trouble, line!.report!.name)
  }

  await buffer.readAll({ budgetChars, endLines: BEGINNING_LINES, focus: (text) => findMatch(text, OPENING_CHARS)?.start ?? -1, read, skim, rank })
  const totalLines = buffer.lastNumber - offset
  const { lines } = buffer
  const newPage = (chars: number, respell = withPath, note = ''): Page => new Page(buffer, chars, { respell: (row, line) => respell(row, line, lines), gapNote: (first) => (lines.slice(first - offset - 1, first - offset + NEAR_LINES).some((line) => isHeader(line, undefined)) ? note : '') })
  for (const respell of !buffer.isComplete ? [] : plan.hasColumns ? [withPath, nameAlone] : [withPath]) {
    const whole = newPage(fullChars, respell, 'the same column names')
    // A table under each folder's heading repeats the names of its columns.
    const told = plan.hasColumns ? lines.filter((line, at) => locatedOf(line) || at < HEADER_LINES || at >= lines.length - ENDING_LINES || (line.reading.text !== '' && !isHeader(line, lines[at + 1]))) : lines
    const notes = respell === nameAlone ? [ownRow('every entry is named, without its other columns; d marks a folder')] : []
    if (whole.pack.take([...notes, ...told.map((line) => whole.row(line, BEGINNING))])) return { rows: whole.rows(), totalLines }
  }

  rank()
  const page = newPage(budgetChars)
  const take = (some: readonly Line[], why: string, keepFree: number): boolean => page.takeEach(some, why, keepFree, NARROW_CHARS)
  const beginning = lines.filter(({ index, ordinal }) => index === ordinal)
  take(beginning.slice(0, 1), BEGINNING, 0)
  take(beginning, BEGINNING, budgetChars * (1 - SHARES.beginning))
  take(lines.filter(({ reading }) => reading.text !== '').slice(-ENDING_LINES), 'the ending', 0)
  const keepFree = page.pack.room - budgetChars * SHARES.standouts
  for (const line of lines.filter(({ priority }) => priority > 0).toSorted((a, b) => b.priority - a.priority).slice(0, BEGINNING_LINES)) {
    const rest = lines.slice(line.index + 1, line.index + 4)
    if (!take([line, ...rest.slice(0, Math.max(0, rest.findIndex((other) => locatedOf(other)?.role !== 'rest')))], line.why, keepFree)) break
  }

  const countRows = (chars: number): NoteRow[] => {
    const shown = lines.filter(({ number }) => page.pack.has(number))
    const rest = counts.without(shown.flatMap((line) => (locatedOf(line)?.role === 'item' ? locatedOf(line)!.path : [])))
    const hidden = troubles - shown.filter(({ report }) => report).length
    const remark = hidden > 0 ? `; ${counted(hidden, 'hidden line reads', 'hidden lines read')} as a failure or warning` : ''
    const [one, many] = UNITS[isSearch ? 'search' : 'listing']
    const top = [...(isSearch ? ['gaps count lines of this output, not of a file'] : []), `${counted(rest.total, one, many)} not shown${remark}`].map(ownRow)
    return rest.total + hidden === 0 ? [] : [...top, ...rest.rows(chars - renderRows(top).length - 2)].map((row) => ({ ...row, at: Infinity }))
  }
  // The counts are sized once to learn their room, and again when it is known what they must count.
  take(beginning, BEGINNING, renderRows(countRows(Math.min(page.pack.room, budgetChars * SHARES.counts))).length + COUNTS_SLACK_CHARS)
  page.pack.takeWhileRoom(countRows(page.pack.room).map((row) => [row]))
  return { rows: page.rows(), totalLines }
}

/** Neighbours in one file or folder stand indented under a heading. A line that is picked from elsewhere has its path, or else a heading. */
function withPath(row: LineRow, line: Line, lines: readonly Line[]): LineRow {
  const { path = NO_PATH, opening = '', role, isPadded } = locatedOf(line) ?? {}
  const under = row.why === BEGINNING ? headingOver(line, lines) : opening === '' && path !== NO_PATH && !row.text.includes(path) ? path : undefined
  // The path of a context line was found after the line was read, so its text still has it.
  const own = role === 'context' && row.text.startsWith(opening) ? row.text.slice(opening.length) : row.text
  return { ...row, text: (under && opening ? ' ' : opening) + (isPadded ? own.replace(/ {2,}/g, ' ') : own), under }
}

/** A line's path, if a line nearby has it too. What the console wrapped, and grep's `--`, go with the line above. */
function headingOver(line: Line, lines: readonly Line[]): string | undefined {
  const { path, opening = '', role } = locatedOf(line) ?? {}
  if (role === 'rest' || line.reading.text === '--') return lines.slice(Math.max(0, line.index - NEAR_LINES), line.index).flatMap((each) => (locatedOf(each)?.opening ? [headingOver(each, lines)] : [])).at(-1)
  const near = lines.slice(Math.max(0, line.index - NEAR_LINES), line.index + NEAR_LINES + 1)
  return opening.length >= MIN_SAID_ONCE_CHARS && near.some((other) => other !== line && locatedOf(other)?.path === path) ? path : undefined
}

/** An entry of a table without its other columns, but for the `d` of a folder. */
function nameAlone(row: LineRow, line: Line, lines: readonly Line[]): LineRow {
  const textAt = locatedOf(line)?.textAt
  return textAt ? { ...row, text: `${row.text.startsWith('d') ? 'd' : ''}${CLIP_MARK}${row.text.slice(textAt)}`, clipped: true } : withPath(row, line, lines)
}

const isHeader = (line: Line, below: Line | undefined): boolean => [line, below].some((each) => UNDERLINE.test(each?.reading.text ?? ''))

/** An indented hit is source code, which reports nothing. */
const mayReport = (text: string, { role, textAt }: Located): boolean => role === 'item' && text[textAt] !== '\t' && (text[textAt] !== ' ' || text.charCodeAt(textAt + 1) > 32)

/** Of an entry, only its first column and its extension can stand out. */
function traitsOf(text: string, textAt: number): string {
  return `an entry ${/^ *\S*/.exec(text.slice(0, textAt))![0]} ${/\.[A-Za-z]\w*$/.exec(text.slice(-12))?.[0] ?? 'other'}`
}

/** The word that holds a match and the one before it, which tells `func parse` from the many `= parse`. */
function wordsAround(text: string, textAt: number, { start, end }: { start: number; end: number }): string {
  const before = /(?:\w+ +|\W)?\w*$/.exec(text.slice(Math.max(textAt, start - 40), start))![0]
  return (before + text.slice(start, Math.min(end, start + 60))).trim().replace(/\d+/g, '0')
}
