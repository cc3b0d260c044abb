// Ranks the lines whose pattern has few others. Where they do not all fit, those come first that say most.
import { OUTCOME_WORD, SUMMING_UP, TROUBLE_WORD } from '../../lines/report-rules.ts'
import type { Pattern } from '../patterns.ts'
import { amountOf, VALUE, wordingOf } from '../words.ts'
import type { LineBuffer } from './buffer.ts'
import { neighbours } from './heads.ts'
import type { Line } from './line.ts'

/** A failure need not use any word of failure, so a lone line in a failed run ranks high. */
const PRIORITIES = { lone: 11.5, summary: 9, rare: 7, rareAfterFailure: 3.5 }
/** What a line gains for words that no line above it in rank has, for where it stands, and for what it says. */
const GAINS = { newWords: 2, shortStretch: 0.5, opening: 1.5, opensRows: 2, trouble: 2, outcome: 0.7, capitals: 0.5, figure: 0.5 }
/**
 * What it loses for each line further into its stretch, for a pattern that has shown, for holding no word,
 * for each line that it stands under, and for each doubling of its length.
 */
const LOSSES = { further: 0.6, again: 1.2, noWord: 2.5, indented: 0.4, long: 0.8, inSection: 0.04 }
/** A line loses these each time a count doubles: that of the rare stretches, of the lines with its first word, and of the summaries before it. */
const CROWD_LOSSES = { stretches: 3.5, opening: 0.6, summaries: 1 }
const FREE_STRETCHES = 3
const SHORT_STRETCH_LINES = 8
const OPENING_LINES = 40
const USUAL_CHARS = 110
/** Where data has rows of every shape, such as a list of descriptions, a rare shape says nothing by itself. */
const MAX_DATA_STRETCHES = 30
/** No view gets further than this into a stretch of lines that all differ. */
const MAX_DEPTH = 200
const MAX_HEADINGS = 200
const MAX_HEADING_CHARS = 130
/** How many lines a heading brings with it, how many that of a summary does, and how many the head of a sorted table do. */
const FIRST_LINES = 3
const SUMMARY_LINES = 36
const TOP_ROWS = 10
/** In capitals, between signs, or with a colon at its end. */
const HEADING = /^[A-Z][A-Z ]{7,}$|^[-=*#.]{2,} .* [-=*#.]{2,}$|:(?: \(.*\))?$/
const WORD = /[g-wyzG-WYZ][A-Za-z]{2}|[A-Za-z]{2}[g-wyzG-WYZ]|[^\0-\u02ff\u2000-\u2e7f]/
const CAPITALS = /\b[A-Z]{4,} [A-Z]{3}|\*\*\* \w|!!/
/** A name and its value. */
const FIGURE = /[A-Za-z)\]] *[:=] +[-+$]?\d/

export const doublings = (count: number): number => Math.log2(1 + count)

/** How far a line is from the end of its stream, in doublings of a hundred lines. */
export const distanceFromEnd = (buffer: LineBuffer, line: Line): number => doublings(Math.min(buffer.linesAfter(line), 3000) / 100)

/** What a line gains or loses by its own words. A dump of numbers says little to a reader who has not asked for it. */
export function tellingOf({ keep }: LineBuffer, { body, head }: Line): number {
  if (!WORD.test(body)) return -LOSSES.noWord
  if (TROUBLE_WORD.test(body)) return GAINS.trouble
  const loss = LOSSES.indented * (Number(head !== undefined) + Number(head?.head !== undefined)) + LOSSES.long * Math.max(0, Math.log2(body.replace(/ {2,}/g, ' ').length / USUAL_CHARS))
  return (OUTCOME_WORD.test(body) || keep.hasDefault(body) ? GAINS.outcome : 0) - loss + (CAPITALS.test(body) ? GAINS.capitals : FIGURE.test(body) ? GAINS.figure : 0)
}

/** `lone` is what a stretch of rare lines is worth after a failure, and `leaders` open the stretches. */
export function offerRare(buffer: LineBuffer, rare: readonly Line[], failed: boolean, isData: boolean): { lone: number; leaders: Line[] } {
  const found = stretchesOf(rare)
  const crowd = Math.max(found.length, rare.length / SHORT_STRETCH_LINES)
  const stretches = isData && crowd > MAX_DATA_STRETCHES ? stretchesOf(rare.filter(({ body }) => TROUBLE_WORD.test(body))).slice(0, MAX_DATA_STRETCHES) : found
  const lone = PRIORITIES.lone - CROWD_LOSSES.stretches * doublings(Math.max(0, crowd - FREE_STRETCHES))
  const ranked = stretches.flatMap((stretch) => stretch.flatMap((line, at) => {
    if (failed) line.offer(lone - LOSSES.further * at, 'rare line', true)
    // Of a long stretch, both ends come before its middle.
    const depth = Math.min(at, stretch.length - 1 - at)
    if (depth > MAX_DEPTH && !buffer.keep.hasDefault(line.body)) return []
    const byPlace = (stretch.length <= SHORT_STRETCH_LINES ? GAINS.shortStretch : 0) - (line.isLogged ? 0 : doublings(depth) / 8 + distanceFromEnd(buffer, line) / 5)
    const opening = failed || line.isLogged ? 0 : GAINS.opening * Math.max(0, 1 - line.ordinal / OPENING_LINES)
    return { line, priority: (failed ? PRIORITIES.rareAfterFailure : PRIORITIES.rare) + byPlace + opening + (opensRows(buffer.lines, line) ? GAINS.opensRows : 0) + tellingOf(buffer, line) }
  }))
  const told = new Map<Pattern | number, number>()
  const openings = new Map<number | undefined, number>()
  const preamble = commonOpening(ranked.map(({ line }) => line.pattern!.wording))
  for (const { line, priority } of ranked.toSorted((a, b) => b.priority - a.priority)) {
    const { all, wording } = line.pattern!
    const words = (line.ordinal === all.members[0] ? wording : wordingOf(line.body)).filter((word, at) => at >= preamble && word !== VALUE)
    const newWords = words.filter((word) => timesBefore(told, word) === 0).length
    const loss = (timesBefore(told, line.pattern!) > 0 && newWords === 0 ? LOSSES.again : 0) + CROWD_LOSSES.opening * doublings(timesBefore(openings, words[0]))
    line.offer(Math.max(0.1, priority - loss - GAINS.newWords / (1 + newWords)), 'rare line', true)
  }
  offerSections(buffer, ranked.flatMap(({ line }) => (failed && !SUMMING_UP.test(line.body) ? [] : line)), failed ? FIRST_LINES : SUMMARY_LINES)
  return { lone, leaders: stretches.map(([first]) => first!) }
}

/** A heading says little without what stands under it. Most sections put their largest entry first, and a summary counts as a whole. */
function offerSections(buffer: LineBuffer, rare: readonly Line[], summaryLines: number): void {
  const { lines } = buffer
  const isBorder = (line: Line | undefined): boolean => !line || line.pattern === null
  const namesColumns = (line: Line): boolean => !/\d/.test(line.body) && isSorted([...neighbours(lines, line, 1, TOP_ROWS)].filter((row) => !isBorder(row)))
  const headings = rare.filter((line) => {
    const { index, body, isLogged } = line
    const isUnderlined = isBorder(lines[index + 1]) && lines[index + 1]?.body !== ''
    return !isLogged && body.length < MAX_HEADING_CHARS && (namesColumns(line) || ((isUnderlined || HEADING.test(body)) && (isBorder(lines[index - 1]) || SUMMING_UP.test(body))))
  })
  const sums = headings.filter(({ body }) => SUMMING_UP.test(body))
  for (const heading of headings.slice(0, MAX_HEADINGS)) {
    const earlierSums = sums.indexOf(heading)
    const priority = earlierSums < 0 ? heading.priority : PRIORITIES.summary - CROWD_LOSSES.summaries * doublings(earlierSums)
    const section = [...neighbours(lines, heading, 1, earlierSums >= 0 ? summaryLines : namesColumns(heading) ? TOP_ROWS : FIRST_LINES)].filter((line) => line.pattern && !line.alwaysFolds)
    // Where records of several lines repeat under it, the heading sums nothing up.
    const again = section.findIndex(({ pattern }, at) => pattern!.all.count > SUMMARY_LINES && section.slice(0, at).some((other) => other.pattern === pattern) && !section.slice(Math.max(0, at - 2), at).some((other) => other.pattern === pattern))
    heading.offer(priority, 'heading of a section')
    for (const [at, line] of section.slice(0, again < 0 ? Infinity : again).entries()) line.offer(priority - LOSSES.inSection * (at + 1) + Math.min(0, tellingOf(buffer, line)), 'opens a section', true)
  }
}

/** Whether a short line that ends in a count or a colon has rows below it, as `Unused files (17)` does. */
function opensRows(lines: readonly Line[], { body, index, pattern }: Line): boolean {
  return body.length < USUAL_CHARS / 2 && /(?:\(\d+\)|:)$/.test(body) && lines.slice(index + 1, index + 1 + FIRST_LINES).some((row) => row.isRepeat && row.pattern !== pattern)
}

/** Whether the figures in some column of these rows keep falling. */
function isSorted(rows: readonly Line[]): boolean {
  if (rows.length < TOP_ROWS - 1 || !rows.every(({ body }) => /\d/.test(body))) return false
  const figures = rows.map(({ body }) => body.split(/[\s|│]+/).map(amountOf).filter((amount, at) => at === 0 || !Number.isNaN(amount)))
  return figures[0]!.some((top, column) => top > figures.at(-1)![column]! && figures.every((row, at) => at === 0 || row[column]! <= figures[at - 1]![column]!))
}

/** Counts a key, and returns how often it had been counted. */
export function timesBefore<Key>(counts: Map<Key, number>, key: Key): number {
  const times = counts.get(key) ?? 0
  counts.set(key, times + 1)
  return times
}

/** How many words most of these lines open with alike, as the records of one log do. */
function commonOpening(wordings: readonly number[][]): number {
  const middle = wordings[wordings.length >> 1] ?? []
  return Math.max(0, middle.findIndex((word, at) => wordings.filter((other) => other[at] === word).length <= 0.7 * wordings.length))
}

/** Runs of neighbouring lines, with at most one blank or other line between any two. */
function stretchesOf(lines: readonly Line[]): Line[][] {
  const stretches: Line[][] = []
  for (const [at, line] of lines.entries()) {
    if (at === 0 || line.ordinal - lines[at - 1]!.ordinal > 2) stretches.push([])
    stretches.at(-1)!.push(line)
  }
  return stretches
}
