// A search that finds nothing reads as proof of absence, so its note says what to try next.
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import { type HistoryEntry, isRequest } from '../history/entry.ts'
import type { Scope } from '../history/scope.ts'
import { fileReadHint, jobHint, parentHint } from '../history/unsearched.ts'
import { isGarbled, notesOnEncoding } from '../spills/encoding.ts'
import { phrase } from '../text.ts'
import { announcesSearch, filterOf, type Filters, findExact, hasFilter } from './exact.ts'
import type { Ranking } from './ranked.ts'

const MAX_ABSENT_WORDS = 5

type Narrowing = Filters & { session?: string }

export function whereElse(call: ProxyCall, args: Narrowing): string[] {
  const tries = [
    hasFilter(args) ? 'fewer filters' : 'other words',
    `the user's own messages (types "user/message", no text)`,
    ...(args.session?.toLowerCase() === 'workspace' ? [] : ['session "workspace"']),
  ]
  return [sentence('tryInstead', tries.join(', or ')), ...parentHint(call, args.session)]
}

/** For a phrase that has no exact match within the filters. */
export async function outsideFilters(call: ProxyCall, args: Narrowing, { entries, asOf }: Scope, text: string): Promise<string[]> {
  const wanted = phrase(text)
  const hits = hasFilter(args) ? await findExact(call, entries, wanted, filterOf({}, asOf)) : []
  return hits.some(({ entry }) => !announcesSearch(entry, wanted, asOf)) ? [sentence('outsideFilters')] : []
}

/** Words beyond ASCII may be in output that could not be read. An empty or garbled answer needs that cause too. */
export function explainUnreadable(call: ProxyCall, text: string, shown: { entry: HistoryEntry; text: string }[], entries: HistoryEntry[], files?: string[]): Promise<string[]> {
  if (shown.length === 0 || isBeyondAscii(text)) return notesOnEncoding(call, entries, files)
  const garbled = shown.filter((hit) => isGarbled(hit.text))
  return notesOnEncoding(call, garbled.map(({ entry }) => entry), garbled.length > 0 ? files : [])
}

export function isBeyondAscii(text: string): boolean {
  return /[^\0-\x7f]/.test(text)
}

export function adviceOnRanking(call: ProxyCall, args: Narrowing, { entries }: Scope, { hits, absent, weighed }: Ranking): string[] {
  const mayHaveMissedRule = weighed.question.isAboutUser && !hits.slice(0, 1).some(({ entry }) => isRequest(entry))
  const recap = mayHaveMissedRule && entries.some(({ sender }) => sender === 'summary') ? [sentence('askRecap')] : []
  if (hits.length === 0) return [...recap, ...jobHint(call, entries), ...whereElse(call, args), ...fileReadHint(entries)]
  if (absent.length === 0) return recap
  const elsewhere = args.session === undefined ? [sentence('addWorkspace')] : []
  return [sentence('absentWords', absent.slice(0, MAX_ABSENT_WORDS).join(', ')), ...recap, ...jobHint(call, entries), ...parentHint(call, args.session), ...elsewhere]
}
