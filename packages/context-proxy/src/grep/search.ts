// One call of context_grep: what to search, the search, what it could not see, and the page.
import { forEachYielding } from '@dsh-context/shared'
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import type { HistoryEntry } from '../history/entry.ts'
import { fileReadHint, jobHint, parentHint } from '../history/unsearched.ts'
import type { Cursor } from '../paging/cursor.ts'
import type { Drafted } from '../paging/draft.ts'
import { DEFAULT_RESULT_CHARS } from '../paging/limits.ts'
import type { Matches } from '../paging/matches.ts'
import { isGarbled, notesOnEncoding } from '../spills/encoding.ts'
import { collect, type CollectedHits, type Searcher } from './collect.ts'
import { CopyFilter } from './duplicates.ts'
import { findEchoes, searchEvents } from './events.ts'
import { searchFiles } from './files.ts'
import { type GrepHit, type GrepRequest, inOrder } from './hits.ts'
import { type GrepMatch, pageOfHits } from './page.ts'
import { compilePattern, type Pattern, PatternError } from './pattern.ts'
import { findRipgrep } from './ripgrep.ts'
import { everything, type GrepSource, oneSpill, type SearchTarget } from './sources.ts'

const DEFAULT_LIMIT = 50
const BEYOND_ASCII = /[^\0-\x7f\ufffd]|\\[pPuUx]/

export interface GrepArguments {
  pattern: string
  path?: string
  literal?: boolean
  caseSensitive?: boolean
  context?: number
  session?: string
  limit?: number
  cursor?: string
}

type Searched = CollectedHits & { note?: string }

export async function runGrep(call: ProxyCall, args: GrepArguments, cursor: Cursor): Promise<Drafted<Matches<GrepMatch>>> {
  const [pinned, ...resumed] = cursor.position ?? []
  const found = await findRipgrep(call)
  const target = await (args.path ? oneSpill(call, args.path, args.session, found) : everything(call, args.session, pinned, found))
  const request = { ripgrep: typeof found === 'string' ? undefined : found, context: args.context ?? 0, yieldIfBusy: call.yieldIfBusy }
  const limit = Math.min(args.limit ?? DEFAULT_LIMIT, call.config.maxResultChars ?? DEFAULT_RESULT_CHARS)
  const search = async (pattern: Pattern): Promise<CollectedHits> => collect(call, target.sources, await searcherOf(target.sources, { ...request, pattern }), resumed, limit)
  const { note, ...collected } = await searchAsMeant(args, search)
  const { hits, total, stopped } = collected
  const unreadable = await explainUnreadable(call, args, target.sources, hits)
  const notes = [...(note ? [note] : []), ...unreadable, ...target.notes, ...(total === 0 ? nextSteps(call, args, target) : [])]
  const findings = { ...collected, partial: target.partial || stopped || (unreadable.length > 0 && BEYOND_ASCII.test(args.pattern)), notes }
  return pageOfHits(call, findings, limit, resumed, (position) => cursor.at([target.asOf, ...position]))
}

/** Where a pattern cannot have been meant as ripgrep reads it, this searches for what was meant and says so. */
async function searchAsMeant(args: GrepArguments, search: (pattern: Pattern) => Promise<CollectedHits>): Promise<Searched> {
  const { pattern, literal = false, caseSensitive = false } = args
  // A line break at either end comes from copying a line.
  const text = pattern.replace(/^[\r\n]+|[\r\n]+$/g, '') || pattern
  async function attempt(regex: string): Promise<Searched> {
    try {
      return await search(compilePattern(regex, literal, caseSensitive))
    } catch (error) {
      if (!(error instanceof PatternError)) throw error
      const note = sentence('invalidRegex', error.message)
      return { ...(await search(compilePattern(regex, true, caseSensitive))), note }
    }
  }
  const found = await attempt(text)
  // In the shell's grep, `a\|b` means either.
  if (found.total > 0 || literal || !/\w\\\|\w/.test(text)) return found
  const either = await attempt(text.replaceAll('\\|', '|'))
  return either.total > 0 && !either.note ? { ...either, note: sentence('barAsEither') } : found
}

/** It gives the hits of the sources in order, each fact once. */
async function searcherOf(all: GrepSource[], request: GrepRequest): Promise<Searcher> {
  const { ripgrep, yieldIfBusy } = request
  const calls = new Set<HistoryEntry>()
  await forEachYielding(all, yieldIfBusy, ({ origin }) => origin?.role === 'call' && calls.add(origin))
  const echoes = await findEchoes(calls, request)
  const copies = new CopyFilter()
  return async function* (sources) {
    const [spills, events]: [GrepSource[], GrepSource[]] = [[], []]
    await forEachYielding(sources, yieldIfBusy, (source) => (source.spill ? spills : events).push(source))
    const inEvents = searchEvents(events, calls, request)
    for await (const hit of ripgrep ? inOrder(searchFiles(spills, { ...request, ripgrep }), inEvents) : inEvents) {
      await yieldIfBusy()
      const { role, exchange } = hit.source.origin ?? {}
      const isEcho = role !== 'dispatch' && exchange !== undefined && echoes.has(exchange)
      if (!isEcho && !copies.isCopy(hit)) yield hit
    }
  }
}

/** A pattern beyond ASCII may have missed text in any source. For another, what matters is garbled text that the model has seen or now gets. */
function explainUnreadable(call: ProxyCall, { pattern, path }: GrepArguments, sources: GrepSource[], hits: GrepHit[]): Promise<string[]> {
  const readsAll = BEYOND_ASCII.test(pattern) || (hits.length === 0 && path !== undefined)
  const garbled = hits.filter(({ text }) => isGarbled(text)).map(({ source }) => source)
  const origins = (readsAll || hits.length === 0 ? sources : garbled).map(({ origin }) => origin).filter((origin) => origin !== undefined)
  return notesOnEncoding(call, [...new Set(origins)], (readsAll ? sources : garbled).filter(({ spill }) => spill).map(({ spill }) => spill!.file))
}

function nextSteps(call: ProxyCall, { path, session, caseSensitive }: GrepArguments, { entries, sources }: SearchTarget): string[] {
  const wider = path ? 'no path' : session?.toLowerCase() === 'workspace' ? undefined : 'session "workspace" for other sessions'
  const options = [caseSensitive && 'any case', wider, 'context_query, which ranks by your own words'].filter(Boolean)
  const tips = sentence('tryInstead', options.join(', or '))
  if (path) return [tips]
  const spills = sources.some(({ spill }) => spill) ? [] : [sentence('noSpills')]
  return [...jobHint(call, entries), ...fileReadHint(entries), ...parentHint(call, session), ...spills, tips]
}
