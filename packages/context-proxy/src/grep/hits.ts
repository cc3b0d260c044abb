// What the searches of events and of spills have in common.
import type { YieldIfBusy } from '@dsh-context/shared'
import { compare, type Position } from '../paging/cursor.ts'
import type { Pattern } from './pattern.ts'
import type { Ripgrep } from './ripgrep.ts'
import type { GrepSource } from './sources.ts'

/** The most that a match shows of its line. */
export const LINE_CHARS = 500

export interface GrepRequest {
  ripgrep: Ripgrep | undefined
  pattern: Pattern
  context: number
  yieldIfBusy: YieldIfBusy
}

/** A matching line of a file or of an event. Of a very long one, `text` is its start and the part around the match. */
export interface GrepHit {
  source: GrepSource
  line: number
  text: string
  at: number
  before: string[]
  after: string[]
}

export function positionOf({ source, line }: GrepHit): Position {
  return [...source.position, line]
}

/** Merges the hits of two searches that run side by side. Both have stopped by the time the loop over this ends. */
export async function* inOrder(one: AsyncGenerator<GrepHit>, other: AsyncGenerator<GrepHit>): AsyncGenerator<GrepHit> {
  try {
    let [a, b] = await Promise.all([one.next(), other.next()])
    while (!a.done || !b.done) {
      const isFirst = b.done || (!a.done && compare(a.value.source.position, b.value.source.position) < 0)
      yield (isFirst ? a : b).value
      if (isFirst) a = await one.next()
      else b = await other.next()
    }
  } finally {
    await Promise.all([one.return(undefined), other.return(undefined)])
  }
}
