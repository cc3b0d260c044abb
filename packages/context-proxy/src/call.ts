import { setImmediate } from 'node:timers/promises'
import type { Lookup } from '@dsh-context/shared'
import type { Config } from './config.ts'
import type { HistoryStore } from './history/store.ts'
import type { Services, SessionHeader } from './host.ts'

const MAX_BUSY_MS = 10

/** What every call shares while the plugin is loaded. */
export interface Plugin {
  config: Config
  service: Lookup<Services>
  histories: HistoryStore
  running: RunningCalls
}

/** One call of one tool. */
export interface Call extends Plugin {
  caller: SessionHeader
  signal: AbortSignal
}

/** Stops a call when it is cancelled, when its time is up, or when the plugin unloads. */
export class RunningCalls {
  #calls = new Map<AbortController, Promise<unknown>>()

  async run<T>(cancelled: AbortSignal, timeoutMs: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    cancelled.throwIfAborted()
    const controller = new AbortController()
    const cancel = (): void => controller.abort(new Error('The call was cancelled.'))
    const expire = (): void => controller.abort(new Error(`The call timed out after ${timeoutMs} ms. Narrow it to one path or session.`))
    const timer = setTimeout(expire, timeoutMs)
    cancelled.addEventListener('abort', cancel)
    try {
      const result = work(controller.signal)
      this.#calls.set(controller, result)
      return await result
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : error
    } finally {
      clearTimeout(timer)
      cancelled.removeEventListener('abort', cancel)
      this.#calls.delete(controller)
    }
  }

  /** Resolves once every call has let go of its files and processes. */
  async stopAll(): Promise<void> {
    for (const controller of this.#calls.keys()) controller.abort(new Error('The context tools were reloaded. Try the call again.'))
    await Promise.allSettled(this.#calls.values())
  }
}

/** Stops waiting for work of the host's that takes no signal. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    signal.addEventListener('abort', abort)
    if (signal.aborted) abort()
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** Await its result in a long loop: every few milliseconds it gives the event loop a turn, and the signal a look. */
export function pacer(signal: AbortSignal): () => Promise<void> | undefined {
  let since = performance.now()
  async function rest(): Promise<void> {
    await setImmediate(undefined, { signal })
    since = performance.now()
  }
  return () => (performance.now() - since < MAX_BUSY_MS ? undefined : rest())
}

export async function forEachPaced<T>(items: Iterable<T>, signal: AbortSignal, visit: (item: T) => void): Promise<void> {
  const pace = pacer(signal)
  for (const item of items) {
    visit(item)
    const rest = pace()
    if (rest) await rest
  }
}
