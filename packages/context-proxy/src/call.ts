import type { HostCap, Lookup } from '@dsh-context/shared'
import type { Config } from './config.ts'
import type { HistoryStore } from './history/store.ts'
import type { Services, SessionHeader } from './host.ts'
import type { YieldIfBusy } from '@dsh-context/shared'
import type { RunningCalls } from './stop.ts'

/** What every call shares while the plugin is loaded. */
export interface Plugin {
  config: Config
  service: Lookup<Services>
  hostCap(): HostCap | undefined
  histories: HistoryStore
  running: RunningCalls
}

/** One call of one tool. */
export interface Call extends Plugin {
  caller: SessionHeader
  signal: AbortSignal
  yieldIfBusy: YieldIfBusy
}
