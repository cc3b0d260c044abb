import { forEachYielding, type Lookup, type RawEvent, readEvents, type ServiceSource, type SessionHeader, streamFirstFormatEvents, streamStoredEvents, yielder } from '@dsh-context/shared'
import type { LiveSession, ProxyServices } from '../host.ts'
import { History } from './history.ts'

const MAX_STORED_SESSIONS = 40

interface CachedHistory {
  reading: Promise<History>
  /** Set once it has been read. Until then, the events that are announced wait in `backlog`. */
  history?: History
  backlog: RawEvent[]
  live?: LiveSession
  /** Of a session that is not live: changes whenever its stored log does. */
  revision?: unknown
  readers: Set<string>
}

/** Reads a session once and then follows its events, for as long as a session that asked for it lives. */
export class HistoryStore {
  #cache = new Map<string, CachedHistory>()
  #service: Lookup<ProxyServices>

  constructor(service: Lookup<ProxyServices>) {
    this.#service = service
  }

  async read(header: SessionHeader, readerId: string, revision?: unknown): Promise<History> {
    const { id } = header
    const live = this.#service('sessions')?.get(id)
    let cached = this.#cache.get(id)
    if (!cached || !isCurrent(cached, live, revision)) cached = this.#load(header, live, revision)
    cached.readers.add(readerId)
    this.#keep(id, cached)
    try {
      return await cached.reading
    } catch (error) {
      if (this.#cache.get(id) === cached) this.#cache.delete(id)
      throw error
    }
  }

  /** The sessions that a caller has read lately. */
  readBy(readerId: string): string[] {
    return [...this.#cache].flatMap(([id, { readers }]) => (readers.has(readerId) ? [id] : []))
  }

  follow(id: string, event: RawEvent): void {
    const cached = this.#cache.get(id)
    if (cached?.history) appendIfNext(cached.history, event)
    else cached?.backlog.push(event)
  }

  release(endedId: string): void {
    for (const [id, { readers }] of this.#cache) {
      readers.delete(endedId)
      if (id === endedId || readers.size === 0) this.#cache.delete(id)
    }
  }

  #load(header: SessionHeader, live: LiveSession | undefined, revision: unknown): CachedHistory {
    const host = { get: this.#service }
    const reading = (live ? readFromHost(host, header) : readStored(host, header)).then((history) => {
      for (const event of cached.backlog.splice(0)) appendIfNext(history, event)
      return (cached.history = history)
    })
    const cached: CachedHistory = { reading, backlog: [], live, revision, readers: new Set() }
    return cached
  }

  /** The map is in order of use, so the stored sessions read longest ago go first. */
  #keep(id: string, cached: CachedHistory): void {
    this.#cache.delete(id)
    this.#cache.set(id, cached)
    const stored = [...this.#cache].filter(([, { live }]) => !live)
    for (const [oldId] of stored.slice(0, -MAX_STORED_SESSIONS)) this.#cache.delete(oldId)
  }
}

async function readFromHost(host: ServiceSource, { id }: SessionHeader): Promise<History> {
  return historyOf(id, [await readEvents(host, id)])
}

/** Tries the log's file, then the host, then the file from before an upgrade that the host refuses. If all fail, the host's error is the most helpful. */
function readStored(host: ServiceSource, header: SessionHeader): Promise<History> {
  return historyOf(header.id, streamStoredEvents(host, header))
    .catch(() => readFromHost(host, header))
    .catch((error: Error) => historyOf(header.id, streamFirstFormatEvents(host, header)).catch(() => Promise.reject(error)))
}

async function historyOf(sessionId: string, batches: AsyncIterable<RawEvent[]> | (readonly RawEvent[])[]): Promise<History> {
  const history = new History(sessionId)
  const yieldIfBusy = yielder()
  for await (const events of batches) await forEachYielding(events, yieldIfBusy, (event) => history.append(event))
  return history
}

/** After a missed event, `nextSeq` stays behind the session's, and the session is read anew. */
function appendIfNext(history: History, event: RawEvent): void {
  if (event.seq === history.nextSeq) history.append(event)
}

function isCurrent({ history, ...cached }: CachedHistory, live: LiveSession | undefined, revision: unknown): boolean {
  if (cached.live !== live) return false
  if (!live) return revision !== undefined && revision === cached.revision
  return !history || live.seq === history.nextSeq
}
