// One call of context_query: a page of exact matches, or where there are none, of ranked ones.
import { sentence } from '@dsh-context/shared/notes'
import { parseRead } from '@dsh-context/shared/numbering'
import type { ProxyCall } from '../call.ts'
import { citationOf } from '../history/citations.ts'
import { describeEntry, originOf, resultOf, surfaceForModel } from '../history/describe.ts'
import { type HistoryEntry, isRequest, readableText } from '../history/entry.ts'
import { readScope, type Scope } from '../history/scope.ts'
import { compare, type Cursor, type Position } from '../paging/cursor.ts'
import type { Drafted } from '../paging/draft.ts'
import { hasRoomForOrigins, PageLimits } from '../paging/limits.ts'
import { type Findings, type Matches, pageOfMatches } from '../paging/matches.ts'
import { phrase, spanAround, withoutNotice } from '../text.ts'
import { adviceOnRanking, explainUnreadable, isBeyondAscii, outsideFilters, whereElse } from './advice.ts'
import type { QueryAnswer, QueryArguments, QueryMatch } from './answer.ts'
import { announcesSearch, type ExactHit, filterOf, findExact, onlyAsks } from './exact.ts'
import { Passages } from './guards.ts'
import { bestPassage } from './passage.ts'
import { exactQuote, listedQuote, plainCall, type Quote, rankedQuote } from './quote.ts'
import { countStrong, rank } from './ranked.ts'

const DEFAULT_LIMIT = 20
/** How much of a call's result comes with it, in a search and in a listing. */
const RESULT_START_CHARS = { searched: 200, listed: 60 }
/** No match takes fewer characters than this, which bounds how many a page can need. */
const MIN_MATCH_CHARS = 80

interface Query {
  call: ProxyCall
  args: QueryArguments
  scope: Scope
  cursor: Cursor
  limits: PageLimits
  /** The most matches that a page can have. */
  limit: number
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
  return text && hits.every(({ entry }) => announcesSearch(entry, wanted!, scope.asOf)) ? rankedPage(query, text) : exactPage(query, hits, wanted)
}

async function exactPage(query: Query, found: ExactHit[], wanted: RegExp | undefined): Promise<Drafted<QueryAnswer>> {
  const { call, args, scope, cursor } = query
  const [, ...from] = cursor.position ?? []
  const layout: HitLayout<ExactHit> = {
    quoteOf: (hit, room) => (wanted ? exactQuote(hit, wanted, room) : listedQuote(hit, room)),
    positionOf: ({ entry }) => [entry.tick, parseInt(entry.shortId, 16)],
  }
  // What the host sends in the user's role would crowd the user's own messages out of a listing.
  const all = wanted ? found : found.filter(({ entry }) => !entry.sender || isRequest(entry))
  const leftOut = all.length < found.length && !cursor.position ? [sentence('hostMessagesLeftOut')] : []
  const direction = args.order === 'newest' ? -1 : 1
  const ordered = direction < 0 ? all.toReversed() : all
  const first = cursor.position ? ordered.findIndex((hit) => compare(layout.positionOf(hit), from) * direction >= 0) : 0
  const hits = first < 0 ? [] : ordered.slice(first, first + query.limit + 1)
  const unreadable = wanted && !cursor.position ? await explainUnreadable(call, args.text!, hits, scope.entries) : []
  const pageWith = (...notes: string[]): Drafted<QueryAnswer> => pageOf(query, { hits, total: all.length, partial: scope.partial, notes: [...scope.notes, ...leftOut, ...unreadable, ...notes] }, layout)
  if (all.length === 0) return pageWith(...whereElse(call, args))
  if (args.text && all.every(onlyAsks)) return pageWith(sentence('onlyQuestions'), sentence('addOrderBest'))
  const page = pageWith()
  return page.value.next && !args.order && !cursor.position ? pageWith(sentence('oldestFirst'), sentence('addOrderNewest')) : page
}

async function rankedPage(query: Query, text: string): Promise<Drafted<QueryAnswer>> {
  const { call, args, scope, cursor } = query
  const ranking = await rank(call, scope.entries, filterOf(args, scope.asOf), text)
  const [first, total] = [cursor.position?.[1] ?? 0, ranking.hits.length]
  const strong = countStrong(ranking)
  const limit = cursor.position || args.limit ? query.limit : Math.min(query.limit, strong)
  const hits = ranking.hits.slice(first, first + limit + 1)
  for (const hit of hits.filter(({ file }) => !file)) {
    const plain = plainCall(hit.entry)
    const passage = plain && (await bestPassage(plain, ranking.weighed, call.yieldIfBusy))
    if (passage) Object.assign(hit, { text: plain, passage })
    hit.passage ??= await bestPassage(hit.text, ranking.weighed, call.yieldIfBusy)
  }

  const wasAskedFor = args.order === 'best'
  const noExactMatch = wasAskedFor ? [] : [sentence(ranking.isPhraseInSpill ? 'phraseInSpill' : 'noExactMatch')]
  const notes = total > 0 ? [...noExactMatch, sentence('ranked'), ...(limit === strong && strong < total ? [sentence('weakerFollow')] : [])] : []
  const unreadable = cursor.position ? [] : await explainUnreadable(call, text, hits.slice(0, limit), scope.entries, ranking.undecodedFiles)
  notes.push(...unreadable, ...scope.notes, ...ranking.notes)
  if (!cursor.position) notes.push(...(wasAskedFor ? [] : await outsideFilters(call, args, scope, text)), ...adviceOnRanking(call, args, scope, ranking))
  const findings = { hits, total, partial: ranking.partial || scope.partial || (unreadable.length > 0 && isBeyondAscii(text)), notes }
  return pageOf({ ...query, limit }, findings, { isRanked: total > 0, quoteOf: rankedQuote, positionOf: (hit) => [first + hits.indexOf(hit)] })
}

/** Who sent a message in the user's role, if it was not the user. */
function senderToName({ sender }: HistoryEntry): string | undefined {
  return sender === 'user' || sender === 'reply' ? undefined : sender
}

function pageOf<Hit>({ call, args, scope, cursor, limits, limit }: Query, findings: Findings<Hit>, layout: HitLayout<Hit>): Drafted<QueryAnswer> {
  const isListing = !args.text?.trim()
  // A listing is in order of time, so the model is spared each age.
  const passages = new Passages(({ surface, ago }) => ({ surface: surfaceForModel(surface), ago: isListing ? undefined : ago }))
  // A spill may hold text that no guard has seen, so each passage of one gets whole margins. Events share theirs.
  const sharedMargin = Math.floor(limits.marginBytes / Math.min(limit, findings.hits.length))

  function show(hit: Hit, room: number = Infinity): QueryMatch {
    const { entry, text, span, citation } = layout.quoteOf(hit, room)
    const hasRoom = hasRoomForOrigins(call.config)
    const from = senderToName(entry)
    const facts = { ...describeEntry(entry, scope.asOf), ...(from && { from }), ...(citation && { citation }), ...(hasRoom && originOf(call, entry)) }
    const match: QueryMatch = passages.quote(facts, text, span, citation ? limits.marginBytes : sharedMargin)
    const result = hasRoom && resultOf(entry)
    if (!result) return match
    const whole = readableText(result)
    // The opening of a file read repeats the call's path.
    const output = withoutNotice(whole.slice(parseRead(whole)?.opening.length))
    const start = spanAround(output, 0, RESULT_START_CHARS[isListing ? 'listed' : 'searched'])
    return Object.assign(match, { result: passages.quote({ citation: citationOf(result) }, output, start, sharedMargin) })
  }

  const answerOf = (page: Matches<QueryMatch>): QueryAnswer => (layout.isRanked ? { ranked: true, ...page } : page)
  const cursorAt = (hit: Hit): string => cursor.at([scope.asOf, ...layout.positionOf(hit)])
  return passages.drafted(answerOf(pageOfMatches(findings, { limit, limits, show, cursorAt, draft: (page) => passages.measured(answerOf(page)) })))
}
