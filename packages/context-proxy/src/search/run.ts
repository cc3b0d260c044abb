// One call of context_query: a page of exact matches, or where there are none, of ranked ones.
import { citeLines } from '@dsh-context/shared'
import type { Call } from '../call.ts'
import { describeEntry, originOf, resultStartOf } from '../history/describe.ts'
import type { Entry, Surface } from '../history/entry.ts'
import { phrase } from '../history/phrase.ts'
import { readScope, type Scope } from '../history/scope.ts'
import { compare, type Cursor, type Position } from '../paging/cursor.ts'
import { type Draft, Drafted, withMargins } from '../paging/draft.ts'
import { hasRoomForOrigins, PageLimits } from '../paging/limits.ts'
import { type Matches, pageOfMatches } from '../paging/matches.ts'
import { countBreaks, ELLIPSIS, excerpt, firstBytes, lastBytes } from '../text.ts'
import { adviceOnRanking, outsideFilters, whereElse } from './advice.ts'
import { announcesThisSearch, type ExactHit, filterOf, type Filters, findExact, onlyAsks } from './exact.ts'
import { draftForGuards } from './guards.ts'
import { bestPassage, spanToShow } from './passage.ts'
import { rank, type RankedHit } from './ranked.ts'

const DEFAULT_LIMIT = 20
const SNIPPET_CHARS = 300
/** No match takes fewer characters than this, which bounds how many a page can need. */
const MIN_MATCH_CHARS = 80

export interface QueryArguments extends Filters {
  text?: string
  session?: string
  order?: 'oldest' | 'newest' | 'best'
  limit?: number
  cursor?: string
}

export interface QueryMatch {
  citation: string
  /** Of a match in a spill, this and the next two are of the result that points at it. */
  seq: number
  type: string
  surface: Surface
  call?: string
  ago?: string
  text: string
  result?: { citation: string; text: string }
}

export type QueryAnswer = Matches<QueryMatch> & { ranked?: boolean }

interface Query {
  call: Call
  args: QueryArguments
  scope: Scope
  cursor: Cursor
}

export async function runQuery(call: Call, args: QueryArguments, cursor: Cursor): Promise<QueryAnswer | Drafted<QueryAnswer>> {
  const scope = await readScope(call, args.session, cursor.position?.[0])
  const query = { call, args, scope, cursor }
  const text = args.text?.trim()
  if (text && args.order === 'best') return rankedPage(query, text)
  const hits = await findExact(call, scope.entries, text ? phrase(text) : undefined, filterOf(args, scope.asOf))
  return text && hits.every(({ entry }) => announcesThisSearch(entry, scope.asOf)) ? rankedPage(query, text) : exactPage(query, hits)
}

/** A position is the first page's tick, and then the tick and the session of the page's first match. */
function exactPage(query: Query, all: ExactHit[]): QueryAnswer {
  const { call, args, scope, cursor } = query
  const [, ...from] = cursor.position ?? []
  const positionOf = ({ entry }: ExactHit): Position => [entry.tick, parseInt(entry.shortId, 16)]
  const direction = args.order === 'newest' ? -1 : 1
  const ordered = direction < 0 ? all.toReversed() : all
  const first = cursor.position ? ordered.findIndex((hit) => compare(positionOf(hit), from) * direction >= 0) : 0
  const pageWith = (...notes: string[]): QueryAnswer =>
    pageOfMatches(
      { hits: first < 0 ? [] : ordered.slice(first), total: all.length, partial: scope.partial, notes: [...scope.notes, ...notes] },
      {
        limit: args.limit ?? DEFAULT_LIMIT,
        maxResultChars: call.config.maxResultChars,
        hostCap: call.hostCap(),
        show: ({ entry, text, at }, room = SNIPPET_CHARS) => matchOf(query, entry, excerpt(text, at, Math.min(room, SNIPPET_CHARS))),
        cursorAt: (hit) => cursor.at([scope.asOf, ...positionOf(hit)]),
      },
    )
  if (all.length === 0) return pageWith(...whereElse(call, args))
  if (args.text && all.every(onlyAsks)) return pageWith('These only ask about it. For events with similar words, add order "best".')
  const page = pageWith()
  return page.next && !args.order && !cursor.position ? pageWith('Oldest first. For the latest, add order "newest".') : page
}

/** A position is the first page's tick, and then a rank. */
async function rankedPage(query: Query, text: string): Promise<Drafted<QueryAnswer>> {
  const { call, args, scope, cursor } = query
  const ranking = await rank(call, scope.entries, filterOf(args, scope.asOf), text)
  const { maxChars, marginBytes } = new PageLimits(call.config.maxResultChars, call.hostCap())
  const limit = Math.min(args.limit ?? DEFAULT_LIMIT, Math.ceil(maxChars / MIN_MATCH_CHARS))
  const [first, total] = [cursor.position?.[1] ?? 0, ranking.hits.length]
  const hits = ranking.hits.slice(first, first + limit + 1)
  for (const hit of hits) hit.passage ??= await bestPassage(hit.text, ranking.weighed, call.yieldIfBusy)

  const wasAskedFor = args.order === 'best'
  const notes = [...(total > 0 ? [`${wasAskedFor ? '' : 'No exact match. '}Ranked by words, best first.`] : []), ...scope.notes, ...ranking.notes]
  if (!cursor.position) notes.push(...(wasAskedFor ? [] : await outsideFilters(call, args, scope, text)), ...adviceOnRanking(call, args, scope, ranking))

  const passages = new Map<QueryMatch, Draft>()
  function show(hit: RankedHit, room: number = SNIPPET_CHARS): QueryMatch {
    const { match, draft } = rankedMatchOf(query, hit, Math.min(room, SNIPPET_CHARS), marginBytes)
    if (draft) passages.set(match, draft)
    return match
  }
  const answerOf = (page: Matches<QueryMatch>): QueryAnswer => (total > 0 ? { ranked: true, ...page } : page)
  // The model gets only the JSON, but the passages' own lines count towards the host's cap.
  const measured = (page: Matches<QueryMatch>): Draft => [
    { text: JSON.stringify(answerOf(page)) },
    ...page.matches.flatMap((match) => passages.get(match) ?? []).map((line) => ({ ...line, isMargin: true })),
  ]
  const page = pageOfMatches(
    { hits, total, partial: ranking.partial || scope.partial, notes },
    { limit, maxResultChars: maxChars, hostCap: call.hostCap(), show, draft: measured, cursorAt: (hit) => cursor.at([scope.asOf, first + hits.indexOf(hit)]) },
  )
  return new Drafted(answerOf(page), draftForGuards(answerOf(page), page.matches.map((match) => passages.get(match))))
}

function matchOf({ call, scope }: Query, entry: Entry, text: string): QueryMatch {
  const event = describeEntry(entry, scope.asOf)
  return hasRoomForOrigins(call.config) ? { ...event, ...originOf(call, entry), text, ...resultStartOf(entry) } : { ...event, text }
}

/** A match in a spill also has a draft, for guards. */
function rankedMatchOf(query: Query, hit: RankedHit, room: number, marginBytes: number): { match: QueryMatch; draft?: Draft } {
  const { entry, text, passage = { start: 0, end: 0 }, file, firstLine = 1 } = hit
  const { start, end } = spanToShow(text, passage, room)
  const [prefix, shown, suffix] = [start > 0 ? ELLIPSIS : '', text.slice(start, end), end < text.length ? ELLIPSIS : '']
  const match = matchOf(query, entry, prefix + shown + suffix)
  if (!file) return { match }
  const draft = withMargins(shown, lastBytes(text.slice(0, start), marginBytes), firstBytes(text.slice(end), marginBytes))
  const shownLines = draft.filter(({ isMargin }) => !isMargin)
  shownLines[0]!.prefix = prefix
  shownLines.at(-1)!.suffix = suffix
  const line = firstLine + countBreaks(text, start)
  return { match: { ...match, citation: citeLines(file, line, line + countBreaks(shown.trimEnd())) }, draft }
}
