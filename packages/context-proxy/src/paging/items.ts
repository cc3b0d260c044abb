// One page of a slice, whether of events or of a spill's lines.
import { citeLines, parseCitation, type QuotedSource } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { surfaceForModel } from '../history/describe.ts'
import { encodingNotes, type Undecoded } from '../spills/encoding.ts'
import { firstBytes, lastBytes } from '../text.ts'
import type { Cursor, Position } from './cursor.ts'
import { type Draft, Drafted, draftOf, withMargins } from './draft.ts'
import { DEFAULT_RESULT_CHARS, largestFitting, noRoom, noteOf, PageLimits } from './limits.ts'

/** What the model names comes in one call up to this size, unless the user has set a limit. */
const NAMED_CHARS = 32_000
/** What the sources' own lines may add to that. */
const FACTS_CHARS = 1000

export interface SliceItem extends QuotedSource {
  seq?: number
  /** Of a call: the start of its result. */
  result?: { citation: string; text: string }
}

export interface SlicePage {
  items: SliceItem[]
  next?: string
  note?: string
}

/** The neighbours wanted on each side, and the page of them to return. */
export interface SliceWindow {
  before: number
  after: number
  cursor: Cursor
}

/** What is left to give of a slice, as units: lines or events. */
export interface SliceRest {
  units: number
  /** In bytes for a line and in characters for an event, as `take` counts its `part`. */
  sizeOf(unit: number): number
  /** The first `units`, and that much of the next one. */
  take(units: number, part: number): SlicePart
  /** The text of the slice that comes before this page, in its first source. */
  earlier: string
  /** It runs to the end of a file, whose size the model may not know. */
  isOpenEnded?: boolean
}

export interface SlicePart {
  items: SliceItem[]
  /** The text of the slice that comes after these items, in their last source. */
  later: string
  next?: Position
  /** Those of the items' sources that are not UTF-8. */
  undecoded: Undecoded[]
}

export function sliceLimits({ config, hostCap }: ProxyCall): PageLimits {
  return new PageLimits(config.maxResultChars ?? NAMED_CHARS + FACTS_CHARS, hostCap())
}

/** As many whole units as fit. One that is longer than any page comes in pieces. */
export async function pageOfItems(call: ProxyCall, rest: SliceRest, cursor: Cursor): Promise<Drafted<SlicePage>> {
  const widest = sliceLimits(call)
  const earlier = lastBytes(rest.earlier, widest.marginBytes)
  function pageOf(units: number, part: number = 0): Drafted<SlicePage> {
    const { items, later, next, undecoded } = rest.take(units, part)
    const note = noteOf(encodingNotes(call, undecoded), widest)
    const page = { items, ...(next && { next: cursor.at(next) }), ...(note && { note }) }
    return new Drafted(page, draftOfItems(page, earlier, firstBytes(later, widest.marginBytes)), draftOfItems)
  }
  const unitsWithin = (limits: PageLimits): number => largestFitting(rest.units, (units) => limits.fits(pageOf(units).draft))
  await call.yieldIfBusy()
  if (!cursor.position && unitsWithin(widest) === rest.units) return pageOf(rest.units)

  await call.yieldIfBusy()
  const limits = new PageLimits(call.config.maxResultChars ?? (rest.isOpenEnded ? DEFAULT_RESULT_CHARS : NAMED_CHARS), call.hostCap())
  const units = unitsWithin(limits)
  if (units === rest.units || (units > 0 && rest.sizeOf(units) <= limits.maxChars)) return pageOf(units)
  const part = largestFitting(rest.sizeOf(units) - 1, (size) => limits.fits(pageOf(units, size).draft))
  const page = pageOf(units, part)
  if (page.value.items.length === 0) throw noRoom()
  return page
}

/** A spill's items follow each other, so they are one source. The start of a call's result is a source of its own. */
function draftOfItems({ items, next, note }: SlicePage, earlier: string = '', later: string = ''): Draft {
  const sources = joinLines(items).flatMap(({ citation, type, surface, call, ago, continues, text, result }): QuotedSource[] => [
    { citation, type, surface: surfaceForModel(surface), call, ago, continues, text },
    ...(result ? [{ ...result, type: 'tool/result' }] : []),
  ])
  const sections = sources.map(({ text, ...facts }, index) => {
    const isLast = index === sources.length - 1
    return { facts: { ...facts, ...(isLast && { next, note }) }, lines: withMargins(text, index === 0 ? earlier : '', isLast ? later : '') }
  })
  return draftOf(sections)
}

function joinLines(items: SliceItem[]): SliceItem[] {
  const [start, end] = [items[0], items.at(-1)].map((each) => each && parseCitation(each.citation))
  if (!start || !end || !('path' in start && 'path' in end)) return items
  return [{ ...items.at(-1)!, citation: citeLines(start.path, start.first, end.last), text: items.map(({ text }) => text).join('\n') }]
}
