import type { Call } from '../call.ts'
import { compare, type Position } from '../paging/cursor.ts'
import { CopyFilter } from './duplicates.ts'
import { findEchoes, searchEvents } from './events.ts'
import { searchFiles } from './files.ts'
import type { LineHit } from './hit.ts'
import type { Pattern } from './pattern.ts'
import type { Ripgrep } from './ripgrep.ts'
import type { Source } from './sources.ts'

/** Counted for a hit's file and line number, so that empty lines use up room too. */
const PLACE_BYTES = 32

export interface Hit extends LineHit {
  source: Source
}

export interface Search {
  ripgrep: Ripgrep | undefined
  sources: Source[]
  pattern: Pattern
  context: number
  /** Hits before this are counted, not kept. */
  from: Position
}

export interface Collected {
  hits: Hit[]
  total: number
  /** There was no room to go on, so `total` is a lower bound. */
  stopped: boolean
}

export function positionOf({ source, line }: Hit): Position {
  return [...source.position, line]
}

/** Keeps hits until they fill `grepMaxBytes`. */
export async function collectHits(call: Call, search: Search): Promise<Collected> {
  const copies = new CopyFilter()
  const hits: Hit[] = []
  let [total, heldBytes] = [0, 0]
  for await (const hit of allHits(call, search)) {
    await call.yieldIfBusy()
    if (copies.isCopy(hit.source, hit)) continue
    total++
    if (compare(positionOf(hit), search.from) < 0) continue
    // A page needs one hit to show and one to point its cursor at.
    if (heldBytes > call.config.grepMaxBytes && hits.length > 1) return { hits, total, stopped: true }
    hits.push(hit)
    heldBytes += PLACE_BYTES + Buffer.byteLength([hit.text, ...hit.before, ...hit.after].join('\n'))
  }
  return { hits, total, stopped: false }
}

/** Events and files are each searched in one run, and their hits merged in the order of the sources. */
async function* allHits({ yieldIfBusy }: Call, { ripgrep, sources, pattern, context }: Search): AsyncGenerator<Hit> {
  const entries = sources.map(({ entry }) => entry).filter((entry) => entry !== undefined)
  const search = { ripgrep, pattern, context, yieldIfBusy }
  const echoes = await findEchoes(entries, search)
  const eventHits = searchEvents(entries, search)
  const fileHits = ripgrep && searchFiles(ripgrep, sources.filter(({ spill }) => spill).map(({ spill }) => spill!.file), pattern, context)
  try {
    let upcoming = await fileHits?.next()
    for (const source of sources) {
      await yieldIfBusy()
      const { role, exchange } = source.origin ?? {}
      const echo = role !== 'dispatch' && exchange !== undefined && echoes.has(exchange)
      const hits: Iterable<LineHit> = source.entry ? (await eventHits.next()).value : []
      if (!echo) for (const hit of hits) yield { ...hit, source }
      for (; upcoming?.done === false && upcoming.value.file === source.spill?.file; upcoming = await fileHits?.next()) {
        if (!echo) yield { ...upcoming.value, source }
      }
    }
  } finally {
    await Promise.all([eventHits.return(undefined), fileHits?.return(undefined)])
  }
}
