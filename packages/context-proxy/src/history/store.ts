import { forEachYielding, type Lookup, type RawEvent, readEvents, yielder } from '@dsh-context/shared'
import type { LiveSession, Services } from '../host.ts'
import { History } from './history.ts'

const MAX_STORED_SESSIONS = 40

interface Held {
  history: History
  ready: Promise<void>
  /** Events announced while the first read is under way. */
  backlog?: RawEvent[]
  live?: LiveSession
  /** Of a session that is not live: changes whenever its stored log does. */
  revision?: unknown
  readers: Set<string>
}

/** Reads a session once and then follows its events, for as long as a session that asked for it lives. */
export class HistoryStore {
  #held = new Map<string, Held>()
  #service: Lookup<Services>

  constructor(service: Lookup<Services>) {
    this.#service = service
  }

  async read(id: string, readerId: string, revision?: unknown): Promise<History> {
    const live = this.#service('sessions')?.get(id)
    let held = this.#held.get(id)
    if (!held || !isCurrent(held, live, revision)) held = this.#load(id, live, revision)
    held.readers.add(readerId)
    this.#keep(id, held)
    try {
      await held.ready
    } catch (error) {
      if (this.#held.get(id) === held) this.#held.delete(id)
      throw error
    }
    return held.history
  }

  /** The sessions that a caller has read lately. */
  readBy(readerId: string): string[] {
    return [...this.#held].flatMap(([id, { readers }]) => (readers.has(readerId) ? [id] : []))
  }

  follow(id: string, event: RawEvent): void {
    const held = this.#held.get(id)
    if (held?.backlog) held.backlog.push(event)
    else held?.history.append(event)
  }

  release(endedId: string): void {
    for (const [id, { readers }] of this.#held) {
      readers.delete(endedId)
      if (id === endedId || readers.size === 0) this.#held.delete(id)
    }
  }

  #load(id: string, live: LiveSession | undefined, revision: unknown): Held {
    const held: Held = { history: new History(id), ready: Promise.resolve(), backlog: [], live, revision, readers: new Set() }
    held.ready = readEvents({ get: this.#service }, id).then(async (events) => {
      await forEachYielding(events, yielder(), (event) => held.history.append(event))
      for (const event of held.backlog!) held.history.append(event)
      held.backlog = undefined
    })
    return held
  }

  /** The map is in order of use, so the stored sessions read longest ago go first. */
  #keep(id: string, held: Held): void {
    this.#held.delete(id)
    this.#held.set(id, held)
    const stored = [...this.#held].filter(([, { live }]) => !live)
    for (const [oldId] of stored.slice(0, -MAX_STORED_SESSIONS)) this.#held.delete(oldId)
  }
}

function isCurrent(held: Held, live: LiveSession | undefined, revision: unknown): boolean {
  if (held.live !== live) return false
  if (!live) return revision !== undefined && revision === held.revision
  return held.backlog !== undefined || live.seq === held.history.nextSeq
}
