import { setImmediate } from 'node:timers/promises'

const MAX_BUSY_MS = 5

/** Await it in a long loop: every few milliseconds it gives the event loop a turn, and the signal a look. */
export type Pace = () => Promise<void> | undefined

export function pacer(signal?: AbortSignal): Pace {
  let since = performance.now()
  async function rest(): Promise<void> {
    await setImmediate(undefined, { signal })
    since = performance.now()
  }
  return () => (performance.now() - since < MAX_BUSY_MS ? undefined : rest())
}

export async function forEachPaced<T>(items: Iterable<T>, pace: Pace, visit: (item: T) => void): Promise<void> {
  for (const item of items) {
    visit(item)
    const rest = pace()
    if (rest) await rest
  }
}
