// An empty answer reads as proof of absence, so both searches say where they did not look.
import { jobStartedBy, noticeOf, splitMarkers } from '@dsh-context/shared'
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import { argumentsOf, type HistoryEntry, isFirstOutput } from './entry.ts'

const MAX_NAMED = 3
const JOB_ARGUMENT = /"job_id": ?"([\w-]+)"/

export function parentHint({ caller }: ProxyCall, session: string | undefined): string[] {
  return session === undefined && caller.parentSession ? [sentence('addParent')] : []
}

/** A shortened file read has no spill, since the file is the original. */
export function fileReadHint(entries: HistoryEntry[]): string[] {
  const results = entries.filter(({ role, retrieval }) => role === 'result' && !retrieval)
  const paths = results.flatMap(({ text }) => noticeOf(text)?.filePath ?? [])
  const latest = [...new Set(paths.toReversed())].slice(0, MAX_NAMED)
  return latest.length > 0 ? [sentence('searchTheFile', latest.join(', '))] : []
}

/** The caller's background jobs whose end it has not read. */
export function jobHint({ caller }: ProxyCall, entries: HistoryEntry[]): string[] {
  const unread = new Set<string>()
  for (const entry of entries) {
    const isOutput = isFirstOutput(entry) && entry.history.sessionId === caller.id
    const job = isOutput && jobOf(entry)
    if (!job) continue
    if (jobStartedBy(entry.text) || splitMarkers(entry.text).failed === undefined) unread.add(job)
    else unread.delete(job)
  }
  return unread.size > 0 ? [sentence('unreadJob'), sentence('readJob', [...unread].slice(-MAX_NAMED).join(', '))] : []
}

/** The job that a call started, or was about. */
export function jobOf(entry: HistoryEntry): string | undefined {
  return jobStartedBy(entry.text) ?? JOB_ARGUMENT.exec(argumentsOf(entry))?.[1]
}
