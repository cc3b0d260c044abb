// Counts the hits of a search, and keeps those that a page can need.
// A first page may show only a share of each output: its first few hits. Later pages go through all outputs in order, and pass over those.
import { forEachYielding } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { jobOf } from '../history/unsearched.ts'
import { compare, type Position } from '../paging/cursor.ts'
import { type GrepHit, positionOf } from './hits.ts'
import type { GrepSource } from './sources.ts'

/** This many hits on each side of a page fill its margin, if their lines are as long as a private key's. */
const MARGIN_HITS = 150
export const SHARE = { least: 3, most: 15 }
/** Counted for a hit's file and line number, so that empty lines use up room too. */
const PLACE_BYTES = 32
const MAX_COUNTED_LINE_BYTES = 4096

/** The hits of one output, which may be kept in several sources: a view, its spill, and a job's other results. */
interface Output {
  count: number
  /** Counting stopped within it. */
  stopped?: boolean
}

/** `nth` counts from 0 within the output. */
export type CountedHit = GrepHit & { output: Output; nth: number }

export interface CollectedHits {
  /** Those that are left to show, as far as a page and its margin can reach. */
  hits: CountedHit[]
  /** Those that earlier pages showed, as far as this page's margin can reach. */
  earlier: GrepHit[]
  total: number
  /** There was no room to go on, so `total` is a lower bound. */
  stopped: boolean
}

/** Searches those of a search's sources that are left. */
export type Searcher = (sources: GrepSource[]) => AsyncIterable<GrepHit>

/**
 * Counting stops once the hits that are left to show fill `grepMaxBytes`. `resumed` is empty on a first page.
 * Otherwise it has that page's share, how many hits it showed by that rule, and the position from which to go on.
 */
export async function collect({ config, yieldIfBusy }: ProxyCall, sources: GrepSource[], search: Searcher, resumed: Position, limit: number): Promise<CollectedHits> {
  const [share = 0, shared = 0, ...from] = resumed
  const collected: CollectedHits = { hits: [], earlier: [], total: 0, stopped: false }
  const { hits, earlier } = collected
  const outputs = new Map<unknown, Output>()
  let [passedOver, leastShown, countedBytes] = [0, 0, 0]
  const reachesFurtherOutputs = (): boolean => resumed.length === 0 && leastShown <= limit

  /** Returns the source in which counting stopped. */
  async function count(found: AsyncIterable<GrepHit>): Promise<GrepSource | undefined> {
    let source: GrepSource | undefined
    let output: Output = { count: 0 }
    for await (const hit of found) {
      if (hit.source !== source) {
        const key = keyOfOutput((source = hit.source))
        outputs.set(key, (output = outputs.get(key) ?? { count: 0 }))
      }
      const nth = output.count++
      collected.total++
      const wasShared = nth < share && passedOver++ < shared
      const isBeforeCursor = compare(positionOf(hit), from) < 0
      if (wasShared || isBeforeCursor) {
        if (earlier.push(hit) > MARGIN_HITS && isBeforeCursor) earlier.shift()
        continue
      }
      const mayBeShared = reachesFurtherOutputs() && nth < SHARE.most + MARGIN_HITS
      if (mayBeShared || hits.length < limit + MARGIN_HITS) hits.push({ ...hit, output, nth })
      if (nth < SHARE.least) leastShown++
      // A page needs a hit to show and one to point its cursor at, and so does each output of which it shows a share.
      const hasEnough = mayBeShared ? nth > 0 && !collected.stopped : hits.length > 1
      if (countedBytes > config.grepMaxBytes && hasEnough) {
        collected.stopped = output.stopped = true
        return source
      }
      countedBytes += bytesOf(hit)
    }
    return undefined
  }

  // One long log can use up all the room, so a first page goes on behind it, for the first hits of the other outputs.
  let left = sources
  for (let last = await count(search(left)); last && reachesFurtherOutputs(); last = await count(search(left))) {
    const [full, behind] = [keyOfOutput(last), left.slice(left.indexOf(last))]
    left = []
    await forEachYielding(behind, yieldIfBusy, (source) => keyOfOutput(source) === full || left.push(source))
  }
  return collected
}

function keyOfOutput(source: GrepSource): unknown {
  const { origin } = source
  return !origin?.exchange || origin.role === 'call' ? source : (jobOf(origin) ?? origin.exchange)
}

function bytesOf({ text, before, after }: GrepHit): number {
  return [text, ...before, ...after].reduce((sum, line) => sum + Math.min(Buffer.byteLength(line) + 1, MAX_COUNTED_LINE_BYTES), PLACE_BYTES)
}
