// One plugin's settings as the host has them. The host's own `configForms` does the same, but keeps to itself why a save failed.
import type { FormScope } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ConfigStatus, STATUS_KEY } from '../config/status.ts'
import type { ClientContext, SettingsView } from './host.ts'

interface Snapshot extends Partial<SettingsView> {
  status: 'loading' | 'ready' | 'unavailable'
  writable: boolean
}

export class StoredSettings implements FormScope {
  /** Why the latest save failed. */
  failure?: { isConflict: boolean; message: string }
  #snapshot: Snapshot = { status: 'loading', writable: false }
  #loads = 0
  readonly #listeners = new Set<() => void>()
  readonly #remote: ClientContext['remote']
  readonly #plugin: string

  constructor({ remote }: ClientContext, plugin: string) {
    this.#remote = remote
    this.#plugin = plugin
  }

  getSnapshot(): Snapshot {
    return this.#snapshot
  }

  get status(): ConfigStatus | undefined {
    return this.#snapshot.value?.[STATUS_KEY] as ConfigStatus | undefined
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Keeps the settings up to date until the returned function is called. The host does not announce an edit that it refused, so they are also loaded when the window gets the focus. */
  follow(): () => void {
    const load = (): void => void this.#load()
    const stop = this.#remote.$on('settings/document-updated', (plugin) => void (plugin === this.#plugin && load()))
    addEventListener('focus', load)
    load()
    return () => {
      stop()
      removeEventListener('focus', load)
    }
  }

  async mutate(changes: object[], revision?: number): Promise<boolean> {
    const saved = await this.#remote.settings.mutate(this.#plugin, changes, revision)
    this.failure = saved.ok ? undefined : { isConflict: saved.error.code === 'settings/conflict', message: saved.error.message }
    await this.#load()
    return saved.ok
  }

  async #load(): Promise<void> {
    const load = ++this.#loads
    const described = await this.#remote.settings.describe()
    // A patch file that is not YAML makes this fail. A form that is open then keeps its values, and its Save gives the reason.
    if (load !== this.#loads || (!described.ok && this.#snapshot.status === 'ready')) return
    const { namespaces = [], writable = false } = described.ok ? described.value : {}
    const view = namespaces.find(({ ns }) => ns === this.#plugin)
    this.#snapshot = { ...view, status: view ? 'ready' : 'unavailable', writable }
    for (const listener of this.#listeners) listener()
  }
}
