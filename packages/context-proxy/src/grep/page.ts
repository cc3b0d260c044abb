// A page of context_grep: its typed value, and the lines that the model reads, as `grep -n` would print them.
import { citeLines, groupBy, lineNumberPrefix, parseCitation } from '@dsh-context/shared'
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import { citationOf } from '../history/citations.ts'
import { originOf } from '../history/describe.ts'
import type { Position } from '../paging/cursor.ts'
import { asMargin, type Draft, Drafted, type DraftLine, draftOf, type DraftSection } from '../paging/draft.ts'
import { hasRoomForOrigins, largestFitting, PageLimits } from '../paging/limits.ts'
import { type Findings, type Matches, pageOfMatches } from '../paging/matches.ts'
import { ELLIPSIS, excerpt, firstBytes, lastBytes } from '../text.ts'
import { type CollectedHits, type CountedHit, SHARE } from './collect.ts'
import { type GrepHit, LINE_CHARS, positionOf } from './hits.ts'
import type { GrepSource } from './sources.ts'

/** A guard's rule may hang on how a line starts, as `^TOKEN=` does. */
const LINE_START_BYTES = 200

export interface GrepMatch {
  citation: string
  type?: string
  line?: number
  call?: string
  ago?: string
  text: string
  before?: string[]
  after?: string[]
}

/** The lines of one source by their numbers, in order. A match has `at`. */
type Listing = Map<number, { text: string; at?: number }>
type ListedHit = Pick<GrepMatch, 'text' | 'before' | 'after'> & { line: number; at?: number }

/** What the search found, unclipped, in and around a page: a listing for each path or event. */
interface Surroundings {
  listings: Map<string, Listing>
  marginBytes: number
  /** For each path or event that the page cuts short, how many further hits its output has. */
  more?: Map<string, number>
}

type GrepPage = Drafted<Matches<GrepMatch>>

/** `resumed` and what `cursorAt` takes are as `collect` reads them. */
export function pageOfHits(call: ProxyCall, found: Findings<CountedHit> & CollectedHits, limit: number, resumed: Position, cursorAt: (position: Position) => string): GrepPage {
  const limits = new PageLimits(call.config.maxResultChars, call.hostCap())
  const bySource = groupBy([...found.earlier, ...found.hits], ({ source }) => source)
  const listings = new Map([...bySource].map(([source, hits]) => [placeOf(source), listingOf(hits)]))
  const show = (hit: CountedHit, room?: number): GrepMatch => matchOf(call, hit, room)

  function pageOf(findings: Findings<CountedHit>, most: number, next: (hit: CountedHit) => Position, more?: Map<string, number>): GrepPage {
    const draft = (page: Matches<GrepMatch>): Draft => draftOfMatches(page, { listings, marginBytes: limits.marginBytes, more })
    const page = pageOfMatches(findings, { limit: most, limits, cursorAt: (hit) => cursorAt(next(hit)), draft, show })
    return new Drafted(page, draft(page), draftOfMatches)
  }

  /** The first `share` hits of each output, as many as fit. Undefined if no output has more. */
  function pageOfShares(share: number): { page: GrepPage; isComplete: boolean } | undefined {
    const shown = found.hits.filter(({ nth }) => nth < share)
    const leftOver = found.hits.find(({ nth }) => nth === share)
    if (!leftOver) return undefined
    const hits = [...shown, leftOver]
    const more = new Map(shown.filter(({ nth, output }) => nth === share - 1 && output.count > share).map(({ source, output }) => [placeOf(source), output.count - share]))
    const page = pageOf({ ...found, hits, notes: [...found.notes, sentence('sourcesCutShort')] }, Math.min(limit, shown.length), (hit) => [share, hits.indexOf(hit)], more)
    return { page, isComplete: page.value.matches.length === shown.length }
  }

  const [firstShare = 0, shared = 0] = resumed
  const inOrder = pageOf(found, Math.min(limit, found.stopped ? found.hits.length - 1 : Infinity), (hit) => [firstShare, shared, ...positionOf(hit)])
  const outputs = [...new Set(found.hits.map(({ output }) => output))]
  if (resumed.length > 0 || !inOrder.value.next || outputs.length < 2) return inOrder
  // Later pages count the hits again, so a share must lie within what was counted of every output.
  const most = Math.min(SHARE.most, ...outputs.flatMap(({ count, stopped }) => (stopped ? Math.max(1, count - 1) : [])))
  const share = largestFitting(most, (size) => size <= SHARE.least || (pageOfShares(size)?.isComplete ?? false))
  return pageOfShares(share)?.page ?? inOrder
}

function placeOf({ spill, origin }: GrepSource): string {
  return spill?.file ?? citationOf(origin!)
}

function draftOfMatches({ matches, ...facts }: Matches<GrepMatch>, { listings, marginBytes, more }: Surroundings = { listings: new Map(), marginBytes: 0 }): Draft {
  const bySource = groupBy(matches.map(placed), ({ place }) => place)
  const sections = [...bySource].map(([place, hits]): DraftSection => {
    const { citation, type, call, ago } = hits[0]!
    return { facts: { citation, type, call, ago, more: more?.get(place) }, lines: linesOf(listingOf(hits), listings.get(place) ?? new Map(), marginBytes) }
  })
  return draftOf([{ facts, lines: [] }, ...sections])
}

/** A hit in at most about `room` characters of text. The furthest lines of context go first, and the match last. */
function matchOf(call: ProxyCall, { source: { spill, origin }, line, text, at, before, after }: GrepHit, room: number = Infinity): GrepMatch {
  const shown = excerpt(text, at, Math.min(room, LINE_CHARS))
  function nearest(lines: string[]): string[] {
    let left = (room - shown.length) / 2
    return lines.map((each) => excerpt(each, 0, LINE_CHARS)).filter((each) => (left -= each.length + 1) >= 0)
  }
  const [above, below] = [nearest(before.toReversed()).toReversed(), nearest(after)]
  return {
    ...(spill ? { citation: citeLines(spill.file, line) } : { citation: citationOf(origin!), type: origin!.type, line }),
    ...(origin && hasRoomForOrigins(call.config) && originOf(call, origin)),
    text: shown,
    ...(above.length > 0 && { before: above }),
    ...(below.length > 0 && { after: below }),
  }
}

function placed(match: GrepMatch): GrepMatch & { place: string; line: number } {
  const cited = parseCitation(match.citation)
  return 'path' in cited ? { ...match, place: cited.path, line: cited.first } : { ...match, place: match.citation, line: match.line ?? 1 }
}

/** Each line once, though the contexts of two hits overlap. A phrase that is broken across lines has them all in its text. */
function listingOf(hits: ListedHit[]): Listing {
  const listing: Listing = new Map()
  for (const { line, text, at = 0, before = [], after = [] } of hits) {
    for (const [index, each] of [...before, text, ...after].entries()) {
      const number = line - before.length + index
      if (!listing.has(number)) listing.set(number, { text: each })
    }
    for (const [index, each] of text.split(/\r?\n/).entries()) listing.set(line + index, { text: each, at: index === 0 ? at : 0 })
  }
  return listing
}

/** The page's lines of one source, between the lines that the search found before and after them. */
function linesOf(shown: Listing, found: Listing, marginBytes: number): DraftLine[] {
  const numbers = [...shown.keys()]
  const lines = [...shown].map(([number, { text, at }]) => {
    const line = unclipped(text, found.get(number), marginBytes / 2)
    return { ...line, prefix: lineNumberPrefix(number, at !== undefined) + (line.prefix ?? '') }
  })
  const beyond = (isBeyond: (number: number) => boolean): string[] => [...found].filter(([number]) => isBeyond(number)).map(([, { text }]) => text)
  const above = marginOf(beyond((number) => number < numbers[0]!).toReversed(), marginBytes).toReversed()
  return [...above, ...lines, ...marginOf(beyond((number) => number > numbers.at(-1)!), marginBytes)]
}

/** As many of the lines as fit, the nearest first. */
function marginOf(lines: string[], marginBytes: number): DraftLine[] {
  let left = marginBytes
  const end = lines.findIndex((line) => (left -= Buffer.byteLength(line) + 1) < 0)
  return lines.slice(0, end < 0 ? undefined : end).map(asMargin)
}

/** An excerpt, with what its line has on each side of it. */
function unclipped(shown: string, whole: { text: string; at?: number } | undefined, marginBytes: number): DraftLine {
  if (!whole || whole.text === shown) return { text: shown }
  const [prefix, suffix] = [shown.startsWith(ELLIPSIS) ? ELLIPSIS : '', shown.endsWith(ELLIPSIS) ? ELLIPSIS : '']
  const text = shown.slice(prefix.length, shown.length - suffix.length)
  const start = whole.text.indexOf(text, !prefix ? 0 : suffix ? (whole.at ?? 0) - text.length : whole.text.length - text.length)
  if (start < 0) return { text: shown }
  const left = whole.text.slice(0, start)
  const near = lastBytes(left, marginBytes)
  const before = firstBytes(left.slice(0, left.length - near.length), LINE_START_BYTES) + near
  return { prefix, before, text, after: firstBytes(whole.text.slice(start + text.length), marginBytes), suffix }
}
