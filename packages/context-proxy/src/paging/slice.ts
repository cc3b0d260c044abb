// One call of context_slice, and a slice of a session's events.
import { type Citation, parseCitation } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { findCited } from '../history/citations.ts'
import { describeEntry, originOf, resultOf, resultStartOf } from '../history/describe.ts'
import type { HistoryEntry } from '../history/entry.ts'
import type { History } from '../history/history.ts'
import { requireSpill } from '../spills/access.ts'
import { isGarbled, type Undecoded } from '../spills/encoding.ts'
import { charBoundary } from '../text.ts'
import type { Cursor } from './cursor.ts'
import type { Drafted } from './draft.ts'
import { pageOfItems, type SliceItem, sliceLimits, type SlicePage, type SlicePart, type SliceWindow } from './items.ts'
import { hasRoomForOrigins } from './limits.ts'
import { sliceLines } from './lines.ts'

const RESULT_START_CHARS = 500

export interface SliceArguments {
  citation?: string
  seq?: number
  before?: number
  after?: number
  cursor?: string
}

export async function runSlice(call: ProxyCall, args: SliceArguments, cursor: Cursor): Promise<Drafted<SlicePage>> {
  const { readWindowDefault } = call.config
  const window = { before: args.before ?? readWindowDefault, after: args.after ?? readWindowDefault, cursor }
  const cited = citationIn(args)
  if ('seq' in cited) {
    const { history, seq } = await findCited(call, cited)
    return sliceEvents(call, history, seq, window)
  }
  const first = Math.max(1, cited.first)
  if (cited.last < first) throw new Error('Lines count from 1, and a range runs forwards. Cite path:first-last.')
  return sliceLines(call, await requireSpill(call, cited.path), { ...cited, first }, window)
}

function citationIn({ citation, seq }: SliceArguments): Citation {
  const cited = citation ? parseCitation(citation) : seq === undefined ? undefined : { seq }
  if (cited && ('seq' in cited || /[\\/.]/.test(cited.path))) return cited
  throw new Error('Give a citation (session:ID:SEQ, PATH:LINE or PATH:FIRST-LAST) or a seq. context_query and context_grep find them.')
}

/** A position is an entry's index, an offset in its text, and the window's end, which stays put while the session grows. */
function sliceEvents(call: ProxyCall, history: History, seq: number, window: SliceWindow): Promise<Drafted<SlicePage>> {
  const [first = 0, offset = 0, end = 0] = window.cursor.position ?? windowAround(history, seq, window)
  const entries = history.entries.slice(first, end)
  const { maxChars } = sliceLimits(call)
  const unitText = (unit: number): string => entries[unit]!.text.slice(unit === 0 ? offset : 0)
  const wholeItems: SliceItem[] = []

  function itemOf(entry: HistoryEntry, text: string): SliceItem {
    return { ...describeEntry(entry, Infinity), ...(hasRoomForOrigins(call.config) && originOf(call, entry)), text }
  }

  /** A very long text is cut just past what a page holds, which is enough to find that it does not fit. */
  function wholeItem(entry: HistoryEntry, unit: number): SliceItem {
    const lacksResult = hasRoomForOrigins(call.config) && (resultOf(entry)?.seq ?? 0) > entries.at(-1)!.seq
    return { ...itemOf(entry, unitText(unit).slice(0, maxChars)), ...(lacksResult && resultStartOf(entry, Math.min(RESULT_START_CHARS, maxChars / 8))) }
  }

  function take(units: number, part: number): SlicePart {
    const items = entries.slice(0, units).map((entry, unit) => (wholeItems[unit] ??= wholeItem(entry, unit)))
    if (units === entries.length) return { items, later: '', undecoded: undecodedOf(items) }
    const text = unitText(units)
    const cut = charBoundary(text, part)
    if (cut > 0) items.push({ ...itemOf(entries[units]!, text.slice(0, cut)), continues: true })
    return { items, undecoded: undecodedOf(items), later: cut > 0 ? text.slice(cut) : '', next: [first + units, (units === 0 ? offset : 0) + cut, end] }
  }

  const earlier = entries[0]?.text.slice(0, offset) ?? ''
  return pageOfItems(call, { units: entries.length, sizeOf: (unit) => unitText(unit).length, take, earlier }, window.cursor)
}

function undecodedOf(items: SliceItem[]): Undecoded[] {
  return items.filter(({ type, text }) => type !== 'tool/call' && type!.startsWith('tool/') && isGarbled(text)).map(({ citation }) => ({ place: citation, hasBytes: false }))
}

function windowAround(history: History, seq: number, { before, after }: SliceWindow): number[] {
  const { entries, nextSeq } = history
  if (seq >= nextSeq) throw new Error(`There is no event ${seq}: the session ends at ${nextSeq - 1}. Find a citation with context_query.`)
  const index = history.indexOf(seq)
  const cited = entries[index]?.seq === seq ? 1 : 0
  const [first, end] = [Math.max(0, index - before), Math.min(entries.length, index + cited + after)]
  if (first < end) return [first, 0, end]
  const nearest = entries.slice(Math.max(0, index - 1), index + 1).map((entry) => entry.seq)
  throw new Error(`Event ${seq} has no text. Try ${nearest.length > 0 ? `seq ${nearest.join(' or ')}` : 'context_query'}.`)
}
