// Which sessions a caller may read. `sessionQuery` itself authorizes nothing.
import { isSamePath, sessionFolderName, type SessionHeader } from '@dsh-context/shared'
import { type ProxyCall, unlessAborted } from '../call.ts'
import type { ListedHeader, SessionQuery } from '../host.ts'

const MIN_PREFIX_CHARS = 8
/** In a citation, an event's fingerprint follows it. */
const SHORT_ID = /^([0-9a-f]{8})(?:[0-9a-f]{8})?$/i
const OWN = /^(?:self|current|own|this)$/i

export function requireSessionQuery({ service }: ProxyCall): SessionQuery {
  const sessionQuery = service('sessionQuery')
  if (sessionQuery) return sessionQuery
  throw new Error('This host has no sessionQuery service, so the conversation cannot be read. Try the path of a spill instead.')
}

/** Every session of the caller's workspace, newest first. */
export async function workspaceSessions(call: ProxyCall): Promise<ListedHeader[]> {
  const records = await unlessAborted(requireSessionQuery(call).listSessions(call.signal), call.signal)
  return records.map(({ header }) => header).filter((header) => mayRead(call.caller, header))
}

/** Looks among the live sessions first, since listing the stored ones opens every log. */
export async function findSession(call: ProxyCall, wanted: (id: string) => boolean): Promise<SessionHeader | undefined> {
  const live = (call.service('sessions')?.list() ?? []).map(({ header }) => header)
  const found = [call.caller, ...live].find((header) => mayRead(call.caller, header) && wanted(header.id))
  return found ?? (await workspaceSessions(call)).find(({ id }) => wanted(id))
}

/** The caller's session, its parent, or one named by its short id, its id, or the start of its UUID. */
export async function namedSession(call: ProxyCall, name: string | undefined): Promise<SessionHeader> {
  if (name === undefined || OWN.test(name)) return call.caller
  const given = name.toLowerCase() === 'parent' ? call.caller.parentSession : name.replace(/^session:([^:]+)(?::\d+)?$/, '$1')
  if (given === undefined) throw new Error('This session has no parent. Leave session out, or try session "workspace".')
  const shortId = SHORT_ID.exec(given)?.[1]?.toLowerCase()
  const header = await findSession(call, (id) => id === given || sessionFolderName(id) === shortId || startsUuid(id, given))
  // The same words for another workspace's session as for an unknown one, so that neither can be told from the other.
  if (!header) throw new Error('No such session in this workspace. Search with session "workspace", and use a citation from there.')
  return header
}

function mayRead(caller: SessionHeader, other: SessionHeader): boolean {
  return other.id === caller.id || (caller.cwd !== undefined && other.cwd !== undefined && isSamePath(other.cwd, caller.cwd))
}

function startsUuid(id: string, given: string): boolean {
  const [uuid = '', start = ''] = [id, given].map((each) => each.replace(/^session-/, ''))
  return start.length >= MIN_PREFIX_CHARS && /^[0-9a-f-]{36}$/.test(uuid) && uuid.startsWith(start)
}
