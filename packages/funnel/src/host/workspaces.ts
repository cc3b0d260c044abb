import { setTimeout } from 'node:timers/promises'
import type { Retention } from '../spill/retention.ts'
import { SpillStore } from '../spill/store.ts'
import { type Services, type Session, workspaceOf } from './services.ts'
import type { Tasks } from './tasks.ts'

/** A burst of spills shares one sweep. */
const SWEEP_DELAY_MS = 1000

/** The spill stores of the sessions that this host serves, and their upkeep in the background. */
export class Workspaces {
  readonly #services: Services
  readonly #retention: Retention
  readonly #tasks: Tasks
  /** Each session has a store of its own, so that its leases end with it. */
  readonly #stores = new Map<Session, { store: SpillStore; held: Promise<unknown> }>()
  readonly #sweepsDue = new Map<string, Promise<unknown>>()
  readonly #closing = new AbortController()
  #closed = false

  constructor(services: Services, retention: Retention, tasks: Tasks) {
    this.#services = services
    this.#retention = retention
    this.#tasks = tasks
  }

  /** Undefined where the session may not write to its workspace. */
  storeFor(session: Session): SpillStore | undefined {
    const { path, writable } = workspaceOf(this.#services, session)
    if (!writable) return undefined
    const known = this.#stores.get(session)
    if (known) return known.store
    const store = new SpillStore(path, this.#retention)
    // A fork's history points at its parent's spills.
    const ids = [session.header.id, session.header.parentSession ?? []].flat()
    this.#stores.set(session, { store, held: this.#tasks.run(Promise.all(ids.map((id) => store.hold(id)))) })
    this.sweepSoon(store)
    return store
  }

  sweepSoon(store: SpillStore): void {
    if (this.#sweepsDue.has(store.root)) return
    const sweep = async (): Promise<void> => {
      // Unloading ends the wait, not the sweep.
      await setTimeout(SWEEP_DELAY_MS, undefined, { signal: this.#closing.signal }).catch(() => {})
      await Promise.all([...this.#stores.values()].map(({ held }) => held))
      this.#sweepsDue.delete(store.root)
      await store.sweep()
      // A call that outlives the plugin has nobody else to end its lease.
      if (this.#closed) await store.release()
    }
    this.#sweepsDue.set(store.root, this.#tasks.run(sweep()))
  }

  async leave(session: Session): Promise<void> {
    const known = this.#stores.get(session)
    if (!known) return
    await known.held
    // A sweep that is due still counts this session as in use.
    await this.#sweepsDue.get(known.store.root)
    this.#stores.delete(session)
    await known.store.release()
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#tasks.settled()
    this.#closed = true
    await Promise.all([...this.#stores.keys()].map((session) => this.#tasks.run(this.leave(session))))
  }
}
