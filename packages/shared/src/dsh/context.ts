// What a live session will send to its model next. The host keeps that list up to date through compactions, forks and resumes.
import type { RawEvent } from './events.ts'

/** Frozen, and shared with the host. */
export interface HostMessage {
  role: string
  source?: { kind?: string }
}

/** What compaction leaves of the middle of a long result. */
export const PRUNED_MARK = '\n\n[... tool result middle pruned ...]\n\n'

/** A message in the shape of the event that logged it, which the functions of events.ts read. It has no place or time. */
export function asEvent(message: HostMessage): RawEvent {
  const type = message.source?.kind === 'tool' ? 'tool/result' : `${message.role}/message`
  return { type, seq: 0, time: 0, data: type === 'user/message' ? message : { message } }
}
