// One call of context_grep: what to search, the search, what it could not see, and the page.
import { forEachYielding } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { citationOf } from '../history/citations.ts'
import { fileReadHint, jobHint, parentHint } from '../history/unsearched.ts'
import { compare, type Cursor, type Position } from '../paging/cursor.ts'
import type { Drafted } from '../paging/draft.ts'
import { DEFAULT_RESULT_CHARS } from '../paging/limits.ts'
import type { Matches } from '../paging/matches.ts'
import { hasUndecodedText, looksUndecoded } from '../spills/file.ts'
import { pointersOf } from '../spills/pointers.ts'
import { CopyFilter } from './duplicates.ts'
import { findEchoes, searchEvents } from './events.ts'
import { searchFiles } from './files.ts'
import { type GrepHit, type GrepRequest, inOrder, positionOf } from './hits.ts'
import { type GrepMatch, MARGIN_HITS, pageOfHits } from './page.ts'
import { compilePattern, type Pattern, PatternError } from './pattern.ts'
import { findRipgrep } from './ripgrep.ts'
import { everything, type GrepSource, oneSpill, type SearchTarget } from './sources.ts'

const DEFAULT_LIMIT = 50
/** Counted for a hit's file and line number, so that empty lines use up room too. */
const PLACE_BYTES = 32
const MAX_COUNTED_LINE_BYTES = 4096
const MAX_SOURCES_NAMED = 2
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

interface CollectedHits {
  /** From the cursor on, as far as a page and its margin can reach. */
  hits: GrepHit[]
  /** The last few before the cursor. */
  earlier: GrepHit[]
  total: number
  /** There was no room to go on, so `total` is a lower bound. */
  stopped: boolean
  note?: string
}

export async function runGrep(call: ProxyCall, args: GrepArguments, cursor: Cursor): Promise<Drafted<Matches<GrepMatch>>> {
  const [pinned, ...from] = cursor.position ?? []
  const found = await findRipgrep(call)
  const target = await (args.path ? oneSpill(call, args.path, args.session, found) : everything(call, args.session, pinned, found))
  const request = { ripgrep: typeof found === 'string' ? undefined : found, context: args.context ?? 0, yieldIfBusy: call.yieldIfBusy }
  const limit = Math.min(args.limit ?? DEFAULT_LIMIT, call.config.maxResultChars ?? DEFAULT_RESULT_CHARS)
  const search = (pattern: Pattern): Promise<CollectedHits> => collect(call, allHits(target.sources, { ...request, pattern }), from, limit)
  const { hits, earlier, total, stopped, note } = await searchAsMeant(args, search)
  const unseen = BEYOND_ASCII.test(args.pattern) ? await encodingNote(call, target.sources) : []
  const notes = [...(note ? [note] : []), ...unseen, ...target.notes, ...(total === 0 ? nextSteps(call, args, target) : [])]
  const findings = { hits, earlier, total, partial: target.partial || stopped || unseen.length > 0, notes }
  return pageOfHits(call, findings, Math.min(limit, stopped ? hits.length - 1 : Infinity), (hit) => cursor.at([target.asOf, ...positionOf(hit)]))
}

/** Where a pattern cannot have been meant as ripgrep reads it, this searches for what was meant and says so. */
async function searchAsMeant(args: GrepArguments, search: (pattern: Pattern) => Promise<CollectedHits>): Promise<CollectedHits> {
  const { pattern, literal = false, caseSensitive = false } = args
  // A line break at either end comes from copying a line.
  const text = pattern.replace(/^[\r\n]+|[\r\n]+$/g, '') || pattern
  async function attempt(regex: string): Promise<CollectedHits> {
    try {
      return await search(compilePattern(regex, literal, caseSensitive))
    } catch (error) {
      if (!(error instanceof PatternError)) throw error
      const note = `Searched literally: the pattern is not a valid regex (${error.message}).`
      return { ...(await search(compilePattern(regex, true, caseSensitive))), note }
    }
  }
  const found = await attempt(text)
  // In the shell's grep, `a\|b` means either.
  if (found.total > 0 || literal || !/\w\\\|\w/.test(text)) return found
  const either = await attempt(text.replaceAll('\\|', '|'))
  return either.total > 0 && !either.note ? { ...either, note: 'Nothing matched with \\| as a literal bar, so it was read as |.' } : found
}

/** The hits of all sources in order, each fact once. */
async function* allHits(sources: GrepSource[], request: GrepRequest): AsyncGenerator<GrepHit> {
  const { ripgrep, yieldIfBusy } = request
  const [spills, events]: [GrepSource[], GrepSource[]] = [[], []]
  await forEachYielding(sources, yieldIfBusy, (source) => (source.spill ? spills : events).push(source))
  const echoes = await findEchoes(events, request)
  const copies = new CopyFilter()
  const inEvents = searchEvents(events, request)
  for await (const hit of ripgrep ? inOrder(searchFiles(spills, { ...request, ripgrep }), inEvents) : inEvents) {
    await yieldIfBusy()
    const { role, exchange } = hit.source.origin ?? {}
    const isEcho = role !== 'dispatch' && exchange !== undefined && echoes.has(exchange)
    if (!isEcho && !copies.isCopy(hit)) yield hit
  }
}

/** Counts hits until those from the cursor on fill `grepMaxBytes`. */
async function collect({ config }: ProxyCall, all: AsyncIterable<GrepHit>, from: Position, limit: number): Promise<CollectedHits> {
  const collected: CollectedHits = { hits: [], earlier: [], total: 0, stopped: false }
  const { hits, earlier } = collected
  let countedBytes = 0
  for await (const hit of all) {
    collected.total++
    if (compare(positionOf(hit), from) < 0) {
      if (earlier.push(hit) > MARGIN_HITS) earlier.shift()
      continue
    }
    // A page needs one hit to show and one to point its cursor at.
    if (countedBytes > config.grepMaxBytes && hits.length > 1) return { ...collected, stopped: true }
    if (hits.length < limit + MARGIN_HITS) hits.push(hit)
    countedBytes += PLACE_BYTES
    for (const line of [hit.text, ...hit.before, ...hit.after]) countedBytes += Math.min(Buffer.byteLength(line) + 1, MAX_COUNTED_LINE_BYTES)
  }
  return collected
}

/** No match must never stand for text that could not be read. */
async function encodingNote({ signal, yieldIfBusy }: ProxyCall, sources: GrepSource[]): Promise<string[]> {
  const places = new Set<string>()
  const files: string[] = []
  await forEachYielding(sources, yieldIfBusy, ({ spill, origin }) => {
    if (spill) files.push(spill.file)
    else if (origin!.tool && origin!.role !== 'call' && pointersOf(origin!).length === 0 && looksUndecoded(origin!.text)) places.add(citationOf(origin!))
  })
  for (const file of files) if (await hasUndecodedText(file, signal)) places.add(file)
  if (places.size === 0) return []
  const named = [...places].slice(-MAX_SOURCES_NAMED).join(', ') + (places.size > MAX_SOURCES_NAMED ? ' and more' : '')
  return [`Some output is not UTF-8 (GBK or UTF-16?), so only ASCII can match in it. Convert it with iconv, or search for ASCII: ${named}.`]
}

function nextSteps(call: ProxyCall, { path, session, caseSensitive }: GrepArguments, { entries, sources }: SearchTarget): string[] {
  const wider = path ? 'no path' : session?.toLowerCase() === 'workspace' ? undefined : 'session "workspace" for other sessions'
  const options = [caseSensitive && 'any case', wider, 'context_query, which ranks by your own words'].filter(Boolean)
  const tips = `Try ${options.join(', or ')}.`
  if (path) return [tips]
  const spills = sources.some(({ spill }) => spill) ? [] : ['No spill files: only the conversation was searched.']
  return [...jobHint(call, entries), ...fileReadHint(entries), ...parentHint(call, session), ...spills, tips]
}
