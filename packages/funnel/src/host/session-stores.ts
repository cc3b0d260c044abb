import { basename, dirname } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { forEachYielding, isFork, openingNotice, type RawEvent, readEvents, sessionFolderName, spillLayoutOf, toolResultOf, yielder } from '@dsh-context/shared'
import type { Config } from '../config.ts'
import { dshHomeFromEnvironment, type SpillFolders, spillFoldersFor } from '../spill/folder.ts'
import { SpillRoot } from '../spill/root.ts'
import { SpillStore } from '../spill/store.ts'
import { type Services, type Session, workspaceOf } from './services.ts'
import type { Tasks } from './tasks.ts'

/** A burst of spills shares one sweep. */
const SWEEP_DELAY_MS = 1000
/** How long a sweep may keep the host from exiting. */
const SWEEP_GRACE_MS = 1000
/** Within one turn, the time of last use is moved on this often. */
const LONG_TURN_MS = 600_000

/** The spill stores of the sessions that this host serves, and their upkeep in the background. */
export class SessionStores {
  readonly #services: Services
  readonly #config: Config
  readonly #tasks: Tasks
  /** Each session has a store of its own, so that its leases end with it. */
  readonly #stores = new Map<Session, { store: SpillStore; held: Promise<unknown>; usedAtMs: number }>()
  readonly #sweeps = new Map<SpillRoot, Promise<unknown>>()
  readonly #closing = new AbortController()
  readonly #graceOver = new AbortController()
  #closed = false

  constructor(services: Services, config: Config, tasks: Tasks) {
    this.#services = services
    this.#config = config
    this.#tasks = tasks
  }

  /** Undefined where `spillDir` is in a workspace to which the session may not write. */
  storeFor(session: Session): SpillStore | undefined {
    const store = this.#stores.get(session)?.store ?? new SpillStore(this.#foldersOf(session))
    if (store.folders.inWorkspace && !workspaceOf(this.#services, session).writable) return undefined
    if (this.#stores.has(session)) return store
    this.#stores.set(session, { store, held: this.#tasks.run(this.#hold(session, store)), usedAtMs: 0 })
    this.sweepSoon(store)
    return store
  }

  /** Hears each event of a session. Its turns are its use, and opening it in the web UI is not. */
  noteEvent(session: Session, { type }: RawEvent): void {
    const known = this.#stores.get(session)
    if (!known || !(type === 'turn/start' || (type === 'step/start' && Date.now() - known.usedAtMs > LONG_TURN_MS))) return
    known.usedAtMs = Date.now()
    known.held = this.#tasks.run(known.held.then(() => known.store.markUsed()))
    this.sweepSoon(known.store)
  }

  /** The size of the whole spill folder. */
  folderBytes(session: Session): Promise<number> {
    return SpillRoot.of(this.#foldersOf(session)).bytes()
  }

  sweepSoon(store: SpillStore): void {
    // A call that outlives the plugin has nobody else to end its lease.
    if (this.#closed) return void this.#tasks.run(store.release())
    const { root } = store
    if (this.#sweeps.has(root) || !root.isSweepDue(this.#config)) return
    const sweep = async (): Promise<void> => {
      try {
        do {
          // Unloading ends the wait, not the sweep.
          await setTimeout(SWEEP_DELAY_MS, undefined, { signal: this.#closing.signal }).catch(() => {})
          await Promise.all([...this.#stores.values()].map(({ held }) => held))
          await root.sweep(this.#config, this.#graceOver.signal)
        } while (root.isSweepDue(this.#config))
      } catch (error) {
        if (!this.#graceOver.signal.aborted) throw error
      }
    }
    this.#sweeps.set(root, this.#tasks.run(sweep()).finally(() => this.#sweeps.delete(root)))
  }

  async leave(session: Session): Promise<void> {
    const known = this.#stores.get(session)
    if (!known) return
    await known.held
    // A sweep that is due still counts this session as open.
    await this.#sweeps.get(known.store.root)
    this.#stores.delete(session)
    await known.store.release()
  }

  async close(): Promise<void> {
    this.#closing.abort()
    AbortSignal.timeout(SWEEP_GRACE_MS).addEventListener('abort', () => this.#graceOver.abort())
    await this.#tasks.settled()
    this.#closed = true
    await Promise.all([...this.#stores.keys()].map((session) => this.#tasks.run(this.leave(session))))
  }

  #foldersOf(session: Session): SpillFolders {
    const home = this.#services('dshHomePath')?.() ?? dshHomeFromEnvironment()
    return spillFoldersFor(this.#config.spillDir, home, workspaceOf(this.#services, session).path)
  }

  /** A session may read its own spills, its parent's, and any that the history of a fork points at. */
  async #hold({ header }: Session, store: SpillStore): Promise<void> {
    for (const id of [header.id, header.parentSession ?? []].flat()) await store.hold(sessionFolderName(id))
    if (!isFork(header)) return
    const inherited = new Set<string>()
    await forEachYielding(await readEvents({ get: this.#services }, header.id), yielder(), (event) => {
      const path = openingNotice(toolResultOf(event)?.text ?? '')?.spillPath
      if (path !== undefined && spillLayoutOf(path) === 'funnel') inherited.add(basename(dirname(path)))
    })
    for (const folder of inherited) await store.hold(folder)
  }
}
