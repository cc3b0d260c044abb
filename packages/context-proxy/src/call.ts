// What a call of a tool has to work with, and how it is stopped.
import { type HostCap, type Lookup, type SessionHeader, yielder, type YieldIfBusy } from '@dsh-context/shared'
import type { Config } from './config.ts'
import type { HistoryStore } from './history/store.ts'
import type { Agent, ProxyServices } from './host.ts'

/** What every call shares while the plugin is loaded. */
export interface LoadedPlugin {
  config: Config
  service: Lookup<ProxyServices>
  hostCap(): HostCap | undefined
  agentHasTool(agent: Agent, name: string): boolean
  histories: HistoryStore
  running: RunningCalls
}

/** One call of one tool. */
export interface ProxyCall extends LoadedPlugin {
  caller: SessionHeader
  hasTool(name: string): boolean
  signal: AbortSignal
  yieldIfBusy: YieldIfBusy
}

export function runCall<T>(plugin: LoadedPlugin, agent: Agent, cancelled: AbortSignal, work: (call: ProxyCall) => Promise<T>): Promise<T> {
  const [caller, hasTool] = [agent.session.header, (name: string): boolean => plugin.agentHasTool(agent, name)]
  return plugin.running.run(cancelled, plugin.config.timeoutMs, (signal) => work({ ...plugin, caller, hasTool, signal, yieldIfBusy: yielder(signal) }))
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
