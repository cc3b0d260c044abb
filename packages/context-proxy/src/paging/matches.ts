// One page of a search.
import type { Draft } from './draft.ts'
import { largestFitting, noRoom, noteOf, type PageLimits } from './limits.ts'

export interface Matches<Match> {
  matches: Match[]
  total: number
  totalIsLowerBound?: boolean
  next?: string
  note?: string
}

export interface Findings<Hit> {
  /** From the cursor on. */
  hits: Hit[]
  total: number
  /** Some matches may not have been counted. */
  partial: boolean
  notes: string[]
}

export interface MatchLayout<Hit, Match> {
  limit: number
  limits: PageLimits
  /** A hit in at most about `room` characters of text, or at its usual length. */
  show(hit: Hit, room?: number): Match
  cursorAt(hit: Hit): string
  /** What a page is measured as. */
  draft(page: Matches<Match>): Draft
}

/** As many hits as fit. A first one that is too large alone is shortened, so every page makes progress. */
export function pageOfMatches<Hit, Match extends object>(findings: Findings<Hit>, layout: MatchLayout<Hit, Match>): Matches<Match> {
  const { hits, total, partial, notes } = findings
  const { limit, limits, show, cursorAt, draft } = layout
  const note = noteOf(notes, limits)
  const pageOf = (matches: Match[]): Matches<Match> => ({
    matches,
    total,
    ...(partial && { totalIsLowerBound: true }),
    ...(matches.length < hits.length && { next: cursorAt(hits[matches.length]!) }),
    ...(note && { note }),
  })
  const fits = (matches: Match[]): boolean => limits.fits(draft(pageOf(matches)))
  const shown: Match[] = []
  const first = (count: number): Match[] => hits.slice(0, count).map((hit, index) => (shown[index] ??= show(hit)))

  const count = largestFitting(Math.min(limit, hits.length), (size) => fits(first(size)))
  if (count > 0 || hits.length === 0) return pageOf(first(count))
  const shortened = (room: number): Match[] => [show(hits[0]!, room)]
  const room = largestFitting(limits.maxChars, (size) => fits(shortened(size)))
  if (room === 0) throw noRoom()
  return pageOf(shortened(room))
}
