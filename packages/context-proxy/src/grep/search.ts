import { type Call, pacer } from '../call.ts'
import { compare, type Position } from '../page/cursor.ts'
import { CopyFilter } from './copies.ts'
import { searchEvents } from './events.ts'
import { searchFiles } from './files.ts'
import type { LineHit } from './hit.ts'
import type { Pattern } from './pattern.ts'
import type { Ripgrep } from './ripgrep.ts'
import type { Source } from './sources.ts'

export interface Hit extends LineHit {
  source: Source
}

export interface Search {
  ripgrep: Ripgrep | undefined
  sources: Source[]
  pattern: Pattern
  context: number
  /** Hits before this are counted, not kept. */
  from: Position | undefined
}

export function positionOf({ source, line }: Hit): Position {
  return [...source.position, line]
}

/** Keeps hits until they fill `grepMaxBytes`, and says whether it had to stop there. */
export async function collectHits(call: Call, search: Search): Promise<{ hits: Hit[]; total: number; stopped: boolean }> {
  const copies = new CopyFilter()
  const hits: Hit[] = []
  let [total, heldBytes] = [0, 0]
  const pace = pacer(call.signal)
  for await (const hit of allHits(call, search)) {
    await pace()
    if (copies.isCopy(hit.source, hit)) continue
    total++
    if (search.from && compare(positionOf(hit), search.from) < 0) continue
    // A page needs one hit to show and one to point its cursor at.
    if (heldBytes > call.config.grepMaxBytes && hits.length > 1) return { hits, total, stopped: true }
    hits.push(hit)
    heldBytes += Buffer.byteLength([hit.line, hit.text, ...hit.before, ...hit.after].join('\n'))
  }
  return { hits, total, stopped: false }
}

async function* allHits({ signal }: Call, { ripgrep, sources, pattern, context }: Search): AsyncGenerator<Hit> {
  const hitsOfEvent = await searchEvents(ripgrep, sources.flatMap(({ entry }) => entry ?? []), pattern, context, signal)
  const fileHits = ripgrep && searchFiles(ripgrep, sources.flatMap(({ spill }) => spill?.file ?? []), pattern, context)
  const pace = pacer(signal)
  try {
    let upcoming = await fileHits?.next()
    for (const source of sources) {
      await pace()
      if (source.entry) for (const hit of hitsOfEvent(source.entry)) yield { ...hit, source }
      for (; upcoming?.done === false && upcoming.value.file === source.spill?.file; upcoming = await fileHits?.next()) {
        yield { ...upcoming.value, source }
      }
    }
  } finally {
    await fileHits?.return(undefined)
  }
}
