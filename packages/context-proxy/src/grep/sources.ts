import { spillLayoutOf, type SpillOwner } from '@dsh-context/shared'
import type { Call } from '../call.ts'
import type { Entry, Exchange } from '../history/entry.ts'
import { forEachYielding, type YieldIfBusy } from '@dsh-context/shared'
import type { Position } from '../paging/cursor.ts'
import { judgePointers, type Spill } from '../spills/access.ts'
import { pointersOf } from '../spills/pointers.ts'

/** Of the places where one output is kept, the most complete comes first. Its matches hide their copies in the others. */
const RANKS: Record<SpillOwner | 'event', number> = { funnel: 0, 'host-stream': 1, 'host-spill': 2, event: 3 }
const STAGES = { dispatch: 0, result: 1, relog: 2, call: 0 }
const RANKS_PER_STAGE = 4

/** A spill or an event to search. */
export interface Source {
  /** Rises in the order of the search, and stays the same from page to page. */
  position: Position
  /** Shared by the places that keep the output of one call. */
  group: object
  rank: number
  entry?: Entry
  /** The event itself, or the one that points at the spill. */
  origin?: Entry
  /** Of a spill: its path as the log spells it. */
  path?: string
  spill?: Spill
}

/** Every event and every spill that one points at, newest first. */
export async function listSources(entries: Entry[], asOf: number, yieldIfBusy: YieldIfBusy): Promise<Source[]> {
  const groups = new Map<Entry | Exchange, { first: Entry; members: Omit<Source, 'position' | 'group'>[] }>()
  const named = new Set<string>()
  await forEachYielding(entries, yieldIfBusy, (entry) => {
    if (entry.retrieval) return
    const key = entry.exchange && entry.role !== 'call' ? entry.exchange : entry
    const group = groups.get(key) ?? { first: entry, members: [] }
    groups.set(key, group)
    const stage = STAGES[entry.role ?? 'call'] * RANKS_PER_STAGE
    group.members.push({ entry, origin: entry, rank: stage + RANKS.event })
    for (const path of pointersOf(entry)) {
      if (!named.has(path)) group.members.push({ path, origin: entry, rank: stage + RANKS[spillLayoutOf(path)!] })
      named.add(path)
    }
  })
  const newestFirst = [...groups.values()].toSorted(({ first: a }, { first: b }) => b.tick - a.tick || (a.shortId < b.shortId ? -1 : 1))
  const sources: Source[] = []
  await forEachYielding(newestFirst, yieldIfBusy, (group) => {
    const { tick, shortId } = group.first
    const ranked = group.members.toReversed().toSorted((a, b) => a.rank - b.rank)
    for (const [index, member] of ranked.entries()) sources.push({ group, position: [asOf - tick, parseInt(shortId, 16), index], ...member })
  })
  return sources
}

/** Gives each source that really is a spill its file. Returns the number of spills that can no longer be read. */
export async function openSpills(call: Call, sources: Source[]): Promise<number> {
  const files = new Set<string>()
  let lost = 0
  for (const source of sources.filter(({ path }) => path)) {
    call.signal.throwIfAborted()
    const verdict = (await judgePointers(call, [source.path!]))[0]!
    if (typeof verdict === 'string') lost += Number(verdict !== 'refused')
    else if (!files.has(verdict.file)) files.add((source.spill = verdict).file)
  }
  return lost
}
