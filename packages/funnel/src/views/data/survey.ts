import { setImmediate } from 'node:timers/promises'
import { reportOf } from '../../lines/read.ts'
import { cleanLine } from '../../text/clean.ts'
import { clip } from '../../text/clip.ts'
import { detach, readLines } from '../../text/lines.ts'
import type { Limits, Output } from '../types.ts'
import { PlaceCounts } from './counts.ts'
import { type MatchFinder, matchFinderFor } from './pattern.ts'
import { depthOf, entryReader, folderOf, hitReader, NO_PLACE, type Placed } from './places.ts'

export type DataLayout = 'search' | 'listing'

/** A line that the view may show. */
export interface DataLine {
  number: number
  placed?: Placed
  /** The line within `maxLineChars`, and cut shorter for a view that has no room for every line. */
  wide: string
  narrow: string
  chars: number
  isTrouble: boolean
}

/** What one pass over a search or listing has found. */
export interface Survey {
  totalLines: number
  counts: PlaceCounts
  /** How many lines report a failure or a warning. */
  troubles: number
  beginning: DataLine[]
  ending: DataLine[]
  standouts: DataLine[]
}

/** For each value of one trait, how many lines have it, and the first of them. */
type TraitTally = Map<string, { count: number; first: DataLine }>

const MAX_BEGINNING_LINES = 2000
const ENDING_LINES = 2
const NARROW_CHARS = 240
/** A path and a line number lie within this much of a line. */
const OPENING_CHARS = 1000
const MAX_TRAIT_VALUES = 2000
const STANDOUTS_PER_TRAIT = 8
const RARE_SHARE = 0.05
const TURN_LINES = 512

export async function survey(output: Output, layout: DataLayout, { maxLineChars }: Limits, offset: number): Promise<Survey> {
  const { lastQuotableLine = Infinity } = output
  const readPlace = layout === 'search' ? hitReader() : entryReader()
  const findMatch = matchFinderFor(output)
  const found: Survey = { totalLines: 0, counts: new PlaceCounts(), troubles: 0, beginning: [], ending: [], standouts: [] }
  const tallies: TraitTally[] = [new Map(), new Map(), new Map()]
  const quotable = new Set<string>()

  for await (const { lines } of readLines({ text: output.text }, (text) => findMatch(text, OPENING_CHARS)?.start ?? -1)) {
    for (const raw of lines) {
      const number = offset + ++found.totalLines
      if (number % TURN_LINES === 0) await setImmediate()
      const text = cleanLine(raw)
      const placed = readPlace(text.slice(0, OPENING_CHARS))
      const isQuotable = number <= lastQuotableLine
      if (placed && isQuotable && lastQuotableLine < Infinity) for (const place of lineage(placed.place)) quotable.add(place)
      // A name that no guard has seen may not be shown, so its line counts towards the nearest folder that was seen.
      if (placed?.role === 'item') found.counts.add(isQuotable ? placed.place : (lineage(placed.place).findLast((place) => quotable.has(place)) ?? NO_PLACE))
      if (!isQuotable) continue

      const isEarly = found.beginning.length < MAX_BEGINNING_LINES
      const textAt = placed?.textAt ?? 0
      const match = layout === 'search' && (isEarly || text.length > NARROW_CHARS) ? findMatch(text, textAt) : undefined
      const clipped = (chars: number): string =>
        text.length <= chars ? text : text.slice(0, textAt) + clip(text.slice(textAt), chars, (match?.start ?? textAt) - textAt)
      const isTrouble = (layout === 'search' || !placed) && reportsTrouble(text.slice(textAt, textAt + NARROW_CHARS), placed)
      const line = { number, placed, wide: clipped(maxLineChars), narrow: clipped(Math.min(maxLineChars, NARROW_CHARS)), chars: text.length, isTrouble }
      if (isTrouble) found.troubles++
      if (isEarly) found.beginning.push(detached(line))
      if (found.ending.push(line) > ENDING_LINES) found.ending.shift()
      for (const [at, value] of traitsOf(text, line, layout, match).entries()) if (value !== undefined) tally(tallies[at]!, value, line)
    }
  }
  return { ...found, standouts: rarestOf(tallies, found.totalLines) }
}

/** An indented hit is source code. Beside the hits, a mere hint such as "Permission denied" is the tool's own complaint. */
function reportsTrouble(text: string, placed: Placed | undefined): boolean {
  const role = /^ ?\S/.test(text) ? reportOf(text)?.role : undefined
  return role === 'error' || role === 'warning' || role === 'test' || (role === 'hint' && !placed)
}

/** Three things by which a line may differ from the rest: the failure that it reports, what it matched or names, and its shape. */
function traitsOf(text: string, { placed, isTrouble }: DataLine, layout: DataLayout, match: ReturnType<MatchFinder>): (string | undefined)[] {
  const textAt = placed?.textAt ?? 0
  const shape = shapeOf(text.slice(textAt, textAt + NARROW_CHARS))
  if (isTrouble) return [shape]
  if (placed?.role !== 'item') return !placed && layout === 'search' && text.includes(' ') ? [undefined, undefined, shape] : []
  if (layout === 'search') return [undefined, match && wordsAt(text, textAt, match), shape]
  // An entry's extension, and the permissions or the size's number of digits before it.
  return [undefined, /\.\w+$/.exec(text.slice(-12))?.[0], /^[-\w.,]*/.exec(text.slice(0, textAt))![0].replace(/\d/g, '0')]
}

/** Numbers are alike, but for what may be an HTTP error's status, and 0. */
function shapeOf(text: string): string {
  return text.replace(/(?<=[ =])([45])\d\d\b|[1-9]\d*/g, '#$1')
}

/** The word that holds a match and the one before it, which tells `func parse` from the many `= parse`. */
function wordsAt(text: string, textAt: number, { start, end }: { start: number; end: number }): string {
  const before = /(?:\w+ +|\W)?\w*$/.exec(text.slice(Math.max(textAt, start - 40), start))![0]
  return (before + text.slice(start, Math.min(end, start + 60))).trim().replace(/\d+/g, '0')
}

function tally(values: TraitTally, value: string, line: DataLine): void {
  const known = values.get(value)
  if (known) known.count++
  else if (values.size < MAX_TRAIT_VALUES) values.set(detach(value), { count: 1, first: detached(line) })
}

/** The first line of each different failure, and of the other traits' rare values, the rarest first. */
function rarestOf([failures, ...others]: TraitTally[], totalLines: number): DataLine[] {
  const rarest = (values: TraitTally, most: number): DataLine[] =>
    [...values.values()].filter(({ count }) => count <= most).toSorted((a, b) => a.count - b.count).slice(0, STANDOUTS_PER_TRAIT).map(({ first }) => first)
  return [...rarest(failures!, Infinity), ...others.flatMap((values) => rarest(values, Math.max(1, totalLines * RARE_SHARE)))]
}

function detached(line: DataLine): DataLine {
  const { placed, wide, narrow } = line
  return { ...line, placed: placed && { ...placed, place: detach(placed.place) }, wide: detach(wide), narrow: detach(narrow) }
}

/** The folders that lead to a place, then the place itself. */
function lineage(place: string): string[] {
  return [...Array.from({ length: depthOf(place) }, (_, depth) => folderOf(place, depth + 1)), place]
}
