import { setImmediate } from 'node:timers/promises'

const MAX_BUSY_MS = 5

/** Await it in a long loop: every few milliseconds it gives the event loop a turn, and the signal a look. */
export type YieldIfBusy = () => Promise<void> | undefined

export function yielder(signal?: AbortSignal): YieldIfBusy {
  let since = performance.now()
  async function rest(): Promise<void> {
    await setImmediate(undefined, { signal })
    since = performance.now()
  }
  return () => (performance.now() - since < MAX_BUSY_MS ? undefined : rest())
}

export async function forEachYielding<T>(items: Iterable<T>, yieldIfBusy: YieldIfBusy, visit: (item: T) => void): Promise<void> {
  for (const item of items) {
    visit(item)
    const rest = yieldIfBusy()
    if (rest) await rest
  }
}
