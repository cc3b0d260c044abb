// A search that finds nothing reads as proof of absence, so it says where it did not look.
import { noticeOf } from '@dsh-context/shared'
import type { Call } from '../call.ts'
import type { Entry } from '../history/entry.ts'

const MAX_FILES_NAMED = 3

export function parentHint({ caller }: Call, session: string | undefined): string[] {
  return session === undefined && caller.parentSession ? ['For the session that started this one, add session "parent".'] : []
}

/** A shortened file read has no spill, since the file is the original. */
export function fileReadHint(entries: Entry[]): string[] {
  const results = entries.filter(({ role, retrieval }) => role === 'result' && !retrieval)
  const paths = results.flatMap(({ text }) => noticeOf(text)?.filePath ?? [])
  const latest = [...new Set(paths.toReversed())].slice(0, MAX_FILES_NAMED)
  return latest.length > 0 ? [`What a shortened file read left out is only in the file, so search that: ${latest.join(', ')}.`] : []
}
