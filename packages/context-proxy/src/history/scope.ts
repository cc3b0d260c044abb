import { forEachYielding, readRevisions, type SessionHeader } from '@dsh-context/shared'
import { sentence } from '@dsh-context/shared/notes'
import { type ProxyCall, unlessAborted } from '../call.ts'
import { namedSession, requireSessionQuery, workspaceSessions } from './access.ts'
import type { HistoryEntry } from './entry.ts'
import { type History, TICKS_PER_MS } from './history.ts'

const MAX_WORKSPACE_SESSIONS = 20

/** What one search covers. */
export interface Scope {
  /** Oldest first, and each once, though a fork repeats its parent's. */
  entries: HistoryEntry[]
  /** The tick of the search's first page. Later events are left out, so that its pages fit together. */
  asOf: number
  notes: string[]
  partial: boolean
}

export async function readHistory(call: ProxyCall, header: SessionHeader): Promise<History> {
  return read(call, header, await revisionsOf(call, [header.id]), call.signal)
}

export async function readScope(call: ProxyCall, session: string | undefined, asOf?: number): Promise<Scope> {
  if (session?.toLowerCase() === 'workspace') return readWorkspace(call, asOf)
  const { entries, lastTick } = await readHistory(call, await namedSession(call, session))
  return { entries: upTo(entries, asOf ?? lastTick), asOf: asOf ?? lastTick, notes: [], partial: false }
}

/** Spends at most half of the call's time on reading, which leaves the rest for the search. */
async function readWorkspace(call: ProxyCall, pinned: number | undefined): Promise<Scope> {
  const deadline = AbortSignal.timeout(Math.ceil(call.config.timeoutMs / 2))
  const all = (await workspaceSessions(call)).filter(({ createdAt }) => createdAt * TICKS_PER_MS <= (pinned ?? Infinity))
  const newest = all.slice(0, MAX_WORKSPACE_SESSIONS)
  const revisions = await revisionsOf(call, newest.map(({ id }) => id))
  const histories: History[] = []
  for (const header of newest) {
    await call.yieldIfBusy()
    if (deadline.aborted) break
    const history = await unlessAborted(read(call, header, revisions, deadline).catch(() => undefined), call.signal)
    if (history) histories.push(history)
  }
  const asOf = pinned ?? Math.max((newest[0]?.createdAt ?? 0) * TICKS_PER_MS, ...histories.map(({ lastTick }) => lastTick))
  const partial = histories.length < newest.length
  const notes = partial ? [sentence(deadline.aborted ? 'sessionsOutOfTime' : 'sessionsUnreadable', histories.length, newest.length)] : []
  if (partial && deadline.aborted) notes.push(sentence('searchAgain'))
  if (all.length > newest.length) notes.push(sentence('newestSessions', newest.length, all.length))
  let entries: HistoryEntry[] = []
  for (const history of histories.toReversed()) entries = await merge(call, entries, upTo(history.entries, asOf))
  return { entries, asOf, notes, partial }
}

function upTo(entries: HistoryEntry[], tick: number): HistoryEntry[] {
  return entries.slice(0, entries.findLastIndex((entry) => entry.tick <= tick) + 1)
}

/** Both lists are in order of time. An event that a fork inherited stays as the older session has it, so it is cited where it began. */
async function merge({ yieldIfBusy }: ProxyCall, older: HistoryEntry[], newer: HistoryEntry[]): Promise<HistoryEntry[]> {
  let next = older.findLastIndex(({ tick }) => tick < (newer[0]?.tick ?? Infinity)) + 1
  const merged = older.slice(0, next)
  await forEachYielding(newer, yieldIfBusy, (entry) => {
    let inherited = false
    for (; next < older.length && older[next]!.tick <= entry.tick; next++) {
      merged.push(older[next]!)
      inherited ||= older[next]!.tick === entry.tick && older[next]!.id === entry.id && older[next]!.text === entry.text
    }
    if (!inherited) merged.push(entry)
  })
  return merged.concat(older.slice(next))
}

async function read(call: ProxyCall, header: SessionHeader, revisions: Map<string, unknown>, signal: AbortSignal): Promise<History> {
  requireSessionQuery(call)
  const reading = call.histories.read(header, call.caller.id, revisions.get(header.id)).catch((error: Error) => {
    throw new Error(`The session could not be read (${error.message}). Try again, or another session.`, { cause: error })
  })
  return unlessAborted(reading, signal)
}

/** Another process may add to a stored session. Without a revision to tell by, it is read anew. */
async function revisionsOf({ service, signal }: ProxyCall, ids: string[]): Promise<Map<string, unknown>> {
  const stored = ids.filter((id) => !service('sessions')?.get(id))
  return stored.length === 0 ? new Map() : readRevisions({ get: service }, stored, signal).catch(() => new Map())
}
