import { type Call, pacer } from '../call.ts'
import { compare, type Position } from '../page/cursor.ts'
import { CopyFilter } from './copies.ts'
import { searchEvents } from './events.ts'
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
  const pace = pacer(call.signal)
  for await (const hit of allHits(call, search)) {
    await pace()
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

async function* allHits({ signal }: Call, { ripgrep, sources, pattern, context }: Search): AsyncGenerator<Hit> {
  const events = await searchEvents(ripgrep, sources.flatMap(({ entry }) => entry ?? []), pattern, context, signal)
  const fileHits = ripgrep && searchFiles(ripgrep, sources.flatMap(({ spill }) => spill?.file ?? []), pattern, context)
  const pace = pacer(signal)
  try {
    let upcoming = await fileHits?.next()
    for (const source of sources) {
      await pace()
      const origin = source.entry ?? source.namedBy
      const echo = origin !== undefined && events.isEcho(origin)
      if (source.entry && !echo) for (const hit of events.hitsOf(source.entry)) yield { ...hit, source }
      for (; upcoming?.done === false && upcoming.value.file === source.spill?.file; upcoming = await fileHits?.next()) {
        if (!echo) yield { ...upcoming.value, source }
      }
    }
  } finally {
    await fileHits?.return(undefined)
  }
}
