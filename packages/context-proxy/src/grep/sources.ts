// What one call of context_grep searches, and in which order.
import { basename, dirname } from 'node:path'
import { capOn, forEachYielding, groupBy, hostSessionFolderName, parseCitation, type SpillOwner } from '@dsh-context/shared'
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import { type Exchange, type HistoryEntry, unescapeJson } from '../history/entry.ts'
import { readScope, type Scope } from '../history/scope.ts'
import type { Position } from '../paging/cursor.ts'
import { requireSpill, type Spill } from '../spills/access.ts'
import { originOfSpill, type PointedSpill, searchableSpills } from '../spills/pointers.ts'
import { countBreaks } from '../text.ts'
import type { Ripgrep } from './ripgrep.ts'

/** Of the places where one output is kept, the most complete comes first. Its matches hide their copies in the others. */
const RANKS: Record<SpillOwner | 'event', number> = { funnel: 0, 'host-stream': 1, 'host-spill': 2, event: 3 }
const STAGES = { dispatch: 0, result: 1, relog: 2, call: 0 }
const RANKS_PER_STAGE = 4

/** A spill, or else an event. */
export interface GrepSource {
  /** Rises in the order of the search, and stays the same from page to page. */
  position: Position
  rank: number
  /** The event itself, or the one that points at the spill. */
  origin?: HistoryEntry
  spill?: Spill
  /** The event's lines that the host's cap left of a text, where that text is searched too. */
  cutLines?: { first: number; last: number }
}

export type SearchTarget = Scope & { sources: GrepSource[] }

export async function oneSpill(call: ProxyCall, path: string, session: string | undefined, ripgrep: Ripgrep | string): Promise<SearchTarget> {
  const cited = parseCitation(path)
  const spill = await requireSpill(call, 'path' in cited ? cited.path : path, session)
  if (typeof ripgrep === 'string') throw new Error(`The spill cannot be searched: ${ripgrep}. Read its lines with context_slice.`)
  const isRange = 'path' in cited && cited.first < cited.last && cited.last < Number.MAX_SAFE_INTEGER
  const notes = isRange ? [sentence('wholeFile')] : []
  return { entries: [], sources: [{ spill, origin: await originOfSpill(call, spill, session), position: [], rank: 0 }], asOf: 0, notes, partial: false }
}

export async function everything(call: ProxyCall, session: string | undefined, pinned: number | undefined, ripgrep: Ripgrep | string): Promise<SearchTarget> {
  const scope = await readScope(call, session, pinned)
  const { spills, notes } = await searchableSpills(call, scope.entries)
  if (typeof ripgrep !== 'string') return { ...scope, sources: await listSources(call, scope, spills), notes: [...scope.notes, ...notes] }
  const note = sentence('noRipgrep', ripgrep)
  return { ...scope, sources: await listSources(call, scope, []), notes: [...scope.notes, note], partial: scope.partial || spills.length > 0 }
}

/** The outputs of one call, with their spills, stay together. Such groups, and all other events, come newest first. */
async function listSources({ yieldIfBusy }: ProxyCall, { entries, asOf }: Scope, spills: PointedSpill[]): Promise<GrepSource[]> {
  const spillsOf = groupBy(spills, ({ origin }) => origin)
  const groups: HistoryEntry[][] = []
  const outputs = new Map<Exchange, HistoryEntry[]>()
  await forEachYielding(entries, yieldIfBusy, (entry) => {
    if (entry.retrieval) return
    const exchange = entry.role === 'call' ? undefined : entry.exchange
    const group = (exchange && outputs.get(exchange)) ?? []
    if (group.push(entry) > 1) return
    groups.push(group)
    if (exchange) outputs.set(exchange, group)
  })
  const newestFirst = groups.toSorted(([a], [b]) => b!.tick - a!.tick || (a!.shortId < b!.shortId ? -1 : 1))
  const sources: GrepSource[] = []
  await forEachYielding(newestFirst, yieldIfBusy, (group) => {
    const { tick, shortId } = group[0]!
    const members = group.toReversed().flatMap((origin, index) => {
      const stage = STAGES[origin.role ?? 'call'] * RANKS_PER_STAGE
      const saved = spillsOf.get(origin) ?? []
      return [undefined, ...saved].map((pointed, nth): GrepSource => {
        const rank = stage + RANKS[pointed?.owner ?? 'event']
        return { position: [asOf - tick, parseInt(shortId, 16), rank, index, nth], rank, origin, spill: pointed?.spill, cutLines: pointed ? undefined : cutLinesOf(origin, saved) }
      })
    })
    sources.push(...members.toSorted((a, b) => a.rank - b.rank))
  })
  return sources
}

function cutLinesOf({ text, arguments: args, history }: HistoryEntry, saved: PointedSpill[]): GrepSource['cutLines'] {
  const whole = saved.length > 0 ? capOn(text)?.file : undefined
  // A result may only quote the notice of another session's, as a subagent's report can.
  if (!whole || basename(dirname(whole)) !== hostSessionFolderName(history.sessionId)) return undefined
  if (!saved.some(({ spill }) => basename(spill.file) === basename(whole))) return undefined
  // A program's call has a line for its tool, and then its arguments, above its result.
  const argumentBreaks = countBreaks(unescapeJson(args ?? ''))
  return { first: args ? argumentBreaks + 3 : 1, last: argumentBreaks + countBreaks(text) + 1 }
}
