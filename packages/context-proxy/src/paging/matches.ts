import * as z from 'zod/mini'
import { Budget, noRoom } from './budget.ts'
import { excerpt } from './excerpt.ts'

export interface Matches<Match> {
  matches: Match[]
  total: number
  totalIsLowerBound?: boolean
  next?: string
  note?: string
}

export function matchesSchema<Match>(match: z.ZodMiniType<Match>): z.ZodMiniType<Matches<Match>> {
  return z.object({
    matches: z.array(match),
    total: z.int(),
    totalIsLowerBound: z.optional(z.boolean()),
    next: z.optional(z.string()),
    note: z.optional(z.string()),
  })
}

export interface Findings<Hit> {
  /** From the cursor on. */
  hits: Hit[]
  total: number
  /** Some matches may not have been counted. */
  partial: boolean
  notes: string[]
}

export interface Layout<Hit, Match> {
  limit: number
  maxResultChars: number
  /** A hit in at most about `room` characters of text, or at its usual length. */
  show(hit: Hit, room?: number): Match
  cursorAt(hit: Hit): string
}

/** As many hits as fit. A first one that is too large alone is shortened, so every page makes progress. */
export function pageOfMatches<Hit, Match extends object>(findings: Findings<Hit>, layout: Layout<Hit, Match>): Matches<Match> {
  const { hits, total, partial, notes } = findings
  const { limit, maxResultChars, show, cursorAt } = layout
  const note = excerpt(notes.join(' '), 0, Math.floor(maxResultChars / 4))
  const matches: Match[] = []
  const page = (): Matches<Match> => ({
    matches,
    total,
    ...(partial && { totalIsLowerBound: true }),
    ...(matches.length < hits.length && { next: cursorAt(hits[matches.length]!) }),
    ...(note && { note }),
  })
  const candidates = hits.slice(0, Math.min(limit, maxResultChars) + 1)
  const longestNext = candidates.map(cursorAt).reduce((a, b) => (a.length > b.length ? a : b), '')
  const budget = new Budget(maxResultChars, { ...page(), next: longestNext })
  for (const hit of candidates.slice(0, limit)) {
    let match = show(hit)
    if (!budget.fits(match)) {
      if (matches.length > 0) break
      match = show(hit, budget.largest(Infinity, (room) => show(hit, room)))
      if (!budget.fits(match)) throw noRoom()
    }
    budget.spend(match)
    matches.push(match)
  }
  return page()
}
