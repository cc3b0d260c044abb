import { citeLines } from '@dsh-context/shared'
import * as z from 'zod/mini'
import type { Call } from '../call.ts'
import { describeEntry, originOf, originShape, resultStartOf, resultStartShape } from '../history/describe.ts'
import { type Entry, SURFACES } from '../history/entry.ts'
import { phrase } from '../history/phrase.ts'
import { readScope, type Scope } from '../history/scope.ts'
import { compare, type Cursor, type Position } from '../paging/cursor.ts'
import { excerpt } from '../paging/excerpt.ts'
import { type Matches, matchesSchema, pageOfMatches } from '../paging/matches.ts'
import { announcesThisSearch, type ExactHit, findExact, onlyAsks } from '../search/exact.ts'
import { filterOf, hasFilter } from '../search/filter.ts'
import { afterGuards, keepForGuards, renderForGuards, withinGuardsReach } from '../search/guards.ts'
import { bestPassage, countBreaks, excerptOf } from '../search/passage.ts'
import { rank, type RankedHit } from '../search/ranked.ts'
import { integer, listOf, needle, nextPage, optional, word } from './arguments.ts'
import { searchCard } from './cards.ts'
import type { Tool } from './define.ts'
import { fileReadHint, parentHint } from './hints.ts'

const DEFAULT_LIMIT = 20
const DEFAULT_RESULT_CHARS = 8000
const SNIPPET_CHARS = 300
/** No match takes fewer characters than this, which bounds how many a page can need. */
const MIN_MATCH_CHARS = 100
const MAX_ABSENT_WORDS = 5
const RANKED = { ranked: true }

const parameters = z.strictObject({
  text: optional(needle, 'Phrase or question'),
  types: optional(listOf(z.string()), 'e.g. user/message, tool/call, tool/result'),
  surface: optional(listOf(anyCase(SURFACES))).check(z.meta({ type: 'string', enum: [...SURFACES], description: 'shadowed: compacted away' })),
  from: optional(integer(0), 'First seq'),
  to: optional(integer(0)),
  tool: optional(word),
  session: optional(word, '"parent", "workspace" or an id'),
  order: optional(anyCase(['oldest', 'newest', 'best'])),
  limit: optional(integer(1)),
  cursor: nextPage,
})

const match = z.object({ citation: z.string(), seq: z.int(), type: z.string(), surface: z.enum(SURFACES), ...originShape, text: z.string(), ...resultStartShape })

type Args = z.output<typeof parameters>
type Match = z.output<typeof match>
type Answer = Matches<Match> & { ranked?: boolean }

/** One call's arguments, and what they cover. */
interface Query {
  call: Call
  args: Args
  scope: Scope
  cursor: Cursor
}

export const query: Tool<Args, Answer> = {
  name: 'context_query',
  description: 'Find earlier messages, calls and output, even if compacted away. Exact matches, or else ranked by words. Read one with context_slice.',
  parameters,
  result: z.extend(matchesSchema(match) as never, { ranked: optional(z.boolean(), 'These are not exact matches') }) as never,

  async run(call, args, cursor) {
    const scope = await readScope(call, args.session, cursor.position?.[0])
    const asked = { call, args, scope, cursor }
    const text = args.text?.trim()
    if (text && args.order === 'best') return rankedPage(asked, text)
    const hits = await findExact(call, scope.entries, text ? phrase(text) : undefined, filterOf(args, scope.asOf))
    return text && hits.every(({ entry }) => announcesThisSearch(entry, scope.asOf)) ? rankedPage(asked, text) : exactPage(asked, hits)
  },

  render: renderForGuards,
  finalizeContent({ arguments: args }, result) {
    if (result.isError) return undefined
    const [page, asked] = [result.value as unknown as Answer, String((args as Args).text ?? '')]
    return result.content.map((block) => (block.type === 'text' ? { ...block, text: afterGuards(block.text, page, asked) } : block))
  },

  presentCall: ({ text }) => ({ card: 'generic', kind: 'search', title: `Search the conversation${text ? ` for ${text}` : ''}` }),
  presentResult: ({ text }, result) => searchCard('context_query', text, result),
}

/** A position is the first page's tick, and then the tick and the session of the page's first match. */
function exactPage({ call, args, scope, cursor }: Query, all: ExactHit[]): Answer {
  const { asOf, partial } = scope
  const [, ...from] = cursor.position ?? []
  const positionOf = ({ entry }: ExactHit): Position => [entry.tick, parseInt(entry.shortId, 16)]
  const newestFirst = args.order === 'newest'
  const ordered = newestFirst ? all.toReversed() : all
  const isFirst = (hit: ExactHit): boolean => compare(positionOf(hit), from) * (newestFirst ? -1 : 1) >= 0
  const first = cursor.position ? ordered.findIndex(isFirst) : 0
  const hits = first < 0 ? [] : ordered.slice(first)
  const pageWith = (...notes: string[]): Answer =>
    pageOfMatches(
      { hits, total: all.length, partial, notes: [...scope.notes, ...notes] },
      {
        limit: args.limit ?? DEFAULT_LIMIT,
        maxResultChars: call.config.maxResultChars ?? DEFAULT_RESULT_CHARS,
        show: ({ entry, text, at }, room = SNIPPET_CHARS) => matchOf(call, entry, asOf, excerpt(text, at, room), room),
        cursorAt: (hit) => cursor.at([asOf, ...positionOf(hit)]),
      },
    )
  if (all.length === 0) return pageWith(...whereElse(call, args))
  if (args.text && all.every(onlyAsks)) return pageWith('These only ask about it. For events with similar words, add order "best".')
  const page = pageWith()
  return page.next && !args.order && !cursor.position ? pageWith('Oldest first. For the latest, add order "newest".') : page
}

/** A position is the first page's tick, and then a rank. */
async function rankedPage(asked: Query, text: string): Promise<Answer> {
  const { call, args, scope, cursor } = asked
  const { hits: all, weighed, absent, notes, partial } = await rank(call, scope.entries, filterOf(args, scope.asOf), text)
  const maxResultChars = (call.config.maxResultChars ?? DEFAULT_RESULT_CHARS) - JSON.stringify(RANKED).length
  const limit = Math.min(args.limit ?? DEFAULT_LIMIT, Math.ceil(maxResultChars / MIN_MATCH_CHARS))
  const first = cursor.position?.[1] ?? 0
  const hits = withinGuardsReach(all.slice(first, first + limit + 1))
  for (const hit of hits) hit.passage ??= await bestPassage(hit.text, weighed, call.yieldIfBusy)
  const opening = all.length === 0 ? [] : [args.order === 'best' ? 'Ranked by words, best first.' : 'No exact match. Ranked by words, best first.']
  const advice = cursor.position ? [] : await adviceOn(asked, text, all.length, absent)
  const page = pageOfMatches(
    { hits, total: all.length, partial: partial || scope.partial, notes: [...opening, ...scope.notes, ...notes, ...advice] },
    {
      limit,
      maxResultChars,
      show: (hit, room = SNIPPET_CHARS) => rankedMatchOf(call, hit, scope.asOf, room),
      cursorAt: (hit) => cursor.at([scope.asOf, first + hits.indexOf(hit)]),
    },
  )
  for (const [index, { citation }] of page.matches.entries()) if (hits[index]!.file) keepForGuards(citation, hits[index]!.text)
  return all.length === 0 ? page : { ...RANKED, ...page }
}

function matchOf(call: Call, entry: Entry, asOf: number, text: string, room: number): Match {
  // Where even one match has too little room, its text comes before what is said about it.
  if (room < SNIPPET_CHARS) return { ...describeEntry(entry, asOf), text }
  return { ...describeEntry(entry, asOf), ...originOf(call, entry), text, ...resultStartOf(entry) }
}

function rankedMatchOf(call: Call, { entry, text, passage, file, firstLine = 1 }: RankedHit, asOf: number, room: number): Match {
  const shown = excerptOf(text, passage ?? { start: 0, end: 0 }, room)
  const found = matchOf(call, entry, asOf, shown.text, room)
  if (!file) return found
  const lineAt = (offset: number): number => firstLine + countBreaks(text, offset)
  return { ...found, citation: citeLines(file, lineAt(shown.start), lineAt(Math.max(shown.start, shown.end - 1))) }
}

/** A search that finds nothing reads as proof of absence, so it says what to try next. */
async function adviceOn({ call, args, scope }: Query, text: string, found: number, absent: string[]): Promise<string[]> {
  const { entries, asOf } = scope
  const unfiltered = hasFilter(args) && args.order !== 'best' ? await findExact(call, entries, phrase(text), filterOf({}, asOf)) : []
  if (unfiltered.some(({ entry }) => !announcesThisSearch(entry, asOf))) return ['The text is there, but outside these filters.']
  if (found === 0) return [...whereElse(call, args), ...fileReadHint(entries)]
  if (absent.length === 0) return []
  const elsewhere = args.session === undefined ? ['For earlier sessions, add session "workspace".'] : []
  return [`No match has: ${absent.slice(0, MAX_ABSENT_WORDS).join(', ')}.`, ...parentHint(call, args.session), ...elsewhere]
}

function whereElse(call: Call, args: Args): string[] {
  const tries = [
    hasFilter(args) ? 'fewer filters' : 'other words',
    `the user's own messages (types "user/message", no text)`,
    ...(args.session?.toLowerCase() === 'workspace' ? [] : ['session "workspace"']),
  ]
  return [`Try ${tries.join(', or ')}.`, ...parentHint(call, args.session)]
}

function anyCase<const Value extends string>(values: readonly Value[]): z.ZodMiniType<Value> {
  return z.pipe(z.string().check(z.toLowerCase()), z.enum(values)) as z.ZodMiniType<Value>
}
