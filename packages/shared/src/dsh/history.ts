// Reads a session's events on any host. `sessionQuery.readSession` would copy the whole log on the event loop, and on 0.1.5 fails for a fork.
import type { RawEvent } from './events.ts'
import { serviceLookup, type ServiceSource } from './services.ts'

interface EventLog {
  events: readonly RawEvent[]
}

interface HistoryServices {
  /** From 0.1.5 on, a session is observed. */
  sessionQuery: { observeSession?(id: string, options: { projectionMode: 'none'; signal?: AbortSignal }): Promise<EventLog & Disposable> }
  /** On 0.1.0, a live session shows its log. */
  sessions: { get(id: string): EventLog | undefined }
  sessionPersistence: {
    inspect(id: string, signal?: AbortSignal): Promise<EventLog>
    listSnapshots(signal?: AbortSignal): Promise<{ header: { id: string }; revision: unknown }[]>
    stat?(id: string, options: { signal?: AbortSignal }): Promise<{ revision: unknown } | undefined>
  }
}

/** The host's own frozen events, live or stored, each at the index of its seq. Walk a long log with `forEachYielding`. */
export async function readEvents(ctx: ServiceSource, sessionId: string, signal?: AbortSignal): Promise<readonly RawEvent[]> {
  const service = serviceLookup<HistoryServices>(ctx)
  const observed = await service('sessionQuery')?.observeSession?.(sessionId, { projectionMode: 'none', signal })
  if (observed) {
    const { events } = observed
    observed[Symbol.dispose]()
    return events
  }
  const log = service('sessions')?.get(sessionId) ?? (await service('sessionPersistence')?.inspect?.(sessionId, signal))
  if (!log) throw new Error('it is neither live nor stored')
  return log.events
}

/** For each stored session, a value that changes whenever its log does. */
export async function readRevisions(ctx: ServiceSource, sessionIds: string[], signal?: AbortSignal): Promise<Map<string, unknown>> {
  const stored = serviceLookup<HistoryServices>(ctx)('sessionPersistence')
  if (!stored?.stat) return new Map((await stored?.listSnapshots(signal))?.map(({ header, revision }) => [header.id, revision]))
  return new Map(await Promise.all(sessionIds.map(async (id) => [id, (await stored.stat!(id, { signal }))?.revision] as const)))
}
