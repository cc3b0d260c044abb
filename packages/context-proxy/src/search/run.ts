// One call of context_query: a page of exact matches, or where there are none, of ranked ones.
import { citeLines } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { citationOf } from '../history/citations.ts'
import { describeEntry, originOf, resultOf } from '../history/describe.ts'
import { type HistoryEntry, readableText, type Surface } from '../history/entry.ts'
import { readScope, type Scope } from '../history/scope.ts'
import { compare, type Cursor, type Position } from '../paging/cursor.ts'
import type { Drafted } from '../paging/draft.ts'
import { hasRoomForOrigins, PageLimits } from '../paging/limits.ts'
import { type Findings, type Matches, pageOfMatches } from '../paging/matches.ts'
import { countBreaks, phrase, type Span, spanAround, withoutNotice } from '../text.ts'
import { adviceOnRanking, outsideFilters, whereElse } from './advice.ts'
import { announcesSearch, type ExactHit, filterOf, type Filters, findExact, onlyAsks } from './exact.ts'
import { Passages } from './guards.ts'
import { bestPassage, spanToShow } from './passage.ts'
import { rank, type RankedHit } from './ranked.ts'

const DEFAULT_LIMIT = 20
const SNIPPET_CHARS = 300
const RESULT_START_CHARS = 200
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
  call: ProxyCall
  args: QueryArguments
  scope: Scope
  cursor: Cursor
  limits: PageLimits
  /** The most matches that a page can have. */
  limit: number
}

/** What a match shows: a part of an event, or of the spill that the event points at. */
interface Quote {
  entry: HistoryEntry
  text: string
  span: Span
  /** Of a spill's lines. */
  citation?: string
}

interface HitLayout<Hit> {
  isRanked?: boolean
  quoteOf(hit: Hit, room: number): Quote
  /** It follows the first page's tick in a cursor. */
  positionOf(hit: Hit): Position
}

export async function runQuery(call: ProxyCall, args: QueryArguments, cursor: Cursor): Promise<Drafted<QueryAnswer>> {
  const scope = await readScope(call, args.session, cursor.position?.[0])
  const limits = new PageLimits(call.config.maxResultChars, call.hostCap())
  const limit = Math.min(args.limit ?? DEFAULT_LIMIT, Math.ceil(limits.maxChars / MIN_MATCH_CHARS))
  const query = { call, args, scope, cursor, limits, limit }
  const text = args.text?.trim()
  if (text && args.order === 'best') return rankedPage(query, text)
  const wanted = text ? phrase(text) : undefined
  const hits = await findExact(call, scope.entries, wanted, filterOf(args, scope.asOf))
  return text && hits.every(({ entry }) => announcesSearch(entry, wanted!, scope.asOf)) ? rankedPage(query, text) : exactPage(query, hits)
}

function exactPage(query: Query, all: ExactHit[]): Drafted<QueryAnswer> {
  const { call, args, scope, cursor } = query
  const [, ...from] = cursor.position ?? []
  const layout: HitLayout<ExactHit> = {
    quoteOf: ({ entry, text, at }, room) => ({ entry, text, span: spanAround(text, at, room) }),
    positionOf: ({ entry }) => [entry.tick, parseInt(entry.shortId, 16)],
  }
  const direction = args.order === 'newest' ? -1 : 1
  const ordered = direction < 0 ? all.toReversed() : all
  const first = cursor.position ? ordered.findIndex((hit) => compare(layout.positionOf(hit), from) * direction >= 0) : 0
  const hits = first < 0 ? [] : ordered.slice(first, first + query.limit + 1)
  const pageWith = (...notes: string[]): Drafted<QueryAnswer> => pageOf(query, { hits, total: all.length, partial: scope.partial, notes: [...scope.notes, ...notes] }, layout)
  if (all.length === 0) return pageWith(...whereElse(call, args))
  if (args.text && all.every(onlyAsks)) return pageWith('These only ask about it. For events with similar words, add order "best".')
  const page = pageWith()
  return page.value.next && !args.order && !cursor.position ? pageWith('Oldest first. For the latest, add order "newest".') : page
}

async function rankedPage(query: Query, text: string): Promise<Drafted<QueryAnswer>> {
  const { call, args, scope, cursor } = query
  const ranking = await rank(call, scope.entries, filterOf(args, scope.asOf), text)
  const [first, total] = [cursor.position?.[1] ?? 0, ranking.hits.length]
  const hits = ranking.hits.slice(first, first + query.limit + 1)
  for (const hit of hits) hit.passage ??= await bestPassage(hit.text, ranking.weighed, call.yieldIfBusy)

  const wasAskedFor = args.order === 'best'
  const noExactMatch = ranking.isPhraseInSpill ? 'No exact match in events, but a spill has the phrase. ' : 'No exact match. '
  const notes = [...(total > 0 ? [`${wasAskedFor ? '' : noExactMatch}Ranked by words, best first.`] : []), ...scope.notes, ...ranking.notes]
  if (!cursor.position) notes.push(...(wasAskedFor ? [] : await outsideFilters(call, args, scope, text)), ...adviceOnRanking(call, args, scope, ranking))
  const findings = { hits, total, partial: ranking.partial || scope.partial, notes }
  return pageOf(query, findings, { isRanked: total > 0, quoteOf: bestQuoteOf, positionOf: (hit) => [first + hits.indexOf(hit)] })
}

function bestQuoteOf({ entry, text, passage, file, firstLine = 1 }: RankedHit, room: number): Quote {
  const span = spanToShow(text, passage ?? { start: 0, end: 0 }, room)
  if (!file) return { entry, text, span }
  const line = firstLine + countBreaks(text, span.start)
  return { entry, text, span, citation: citeLines(file, line, line + countBreaks(text.slice(span.start, span.end).trimEnd())) }
}

function pageOf<Hit>({ call, scope, cursor, limits, limit }: Query, findings: Findings<Hit>, layout: HitLayout<Hit>): Drafted<QueryAnswer> {
  const passages = new Passages()
  // A spill may hold text that no guard has seen, so each passage of one gets whole margins. Events share theirs.
  const sharedMargin = Math.floor(limits.marginBytes / Math.min(limit, findings.hits.length))

  function show(hit: Hit, room: number = SNIPPET_CHARS): QueryMatch {
    const { entry, text, span, citation } = layout.quoteOf(hit, Math.min(room, SNIPPET_CHARS))
    const hasRoom = hasRoomForOrigins(call.config)
    const facts = { ...describeEntry(entry, scope.asOf), ...(citation && { citation }), ...(hasRoom && originOf(call, entry)) }
    const match: QueryMatch = passages.quote(facts, text, span, citation ? limits.marginBytes : sharedMargin)
    const result = hasRoom && resultOf(entry)
    if (!result) return match
    const output = withoutNotice(readableText(result))
    return Object.assign(match, { result: passages.quote({ citation: citationOf(result) }, output, spanAround(output, 0, RESULT_START_CHARS), sharedMargin) })
  }

  const answerOf = (page: Matches<QueryMatch>): QueryAnswer => (layout.isRanked ? { ranked: true, ...page } : page)
  const cursorAt = (hit: Hit): string => cursor.at([scope.asOf, ...layout.positionOf(hit)])
  return passages.drafted(answerOf(pageOfMatches(findings, { limit, limits, show, cursorAt, draft: (page) => passages.measured(answerOf(page)) })))
}
