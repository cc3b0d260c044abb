// A search that finds nothing reads as proof of absence, so its note says what to try next.
import type { ProxyCall } from '../call.ts'
import type { Scope } from '../history/scope.ts'
import { fileReadHint, jobHint, parentHint } from '../history/unsearched.ts'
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
  return [`Try ${tries.join(', or ')}.`, ...parentHint(call, args.session)]
}

/** For a phrase that has no exact match within the filters. */
export async function outsideFilters(call: ProxyCall, args: Narrowing, { entries, asOf }: Scope, text: string): Promise<string[]> {
  const wanted = phrase(text)
  const hits = hasFilter(args) ? await findExact(call, entries, wanted, filterOf({}, asOf)) : []
  return hits.some(({ entry }) => !announcesSearch(entry, wanted, asOf)) ? ['The text is there, but outside these filters.'] : []
}

export function adviceOnRanking(call: ProxyCall, args: Narrowing, { entries }: Scope, { hits, absent }: Ranking): string[] {
  if (hits.length === 0) return [...jobHint(call, entries), ...whereElse(call, args), ...fileReadHint(entries)]
  if (absent.length === 0) return []
  const elsewhere = args.session === undefined ? ['For earlier sessions, add session "workspace".'] : []
  return [`No match has: ${absent.slice(0, MAX_ABSENT_WORDS).join(', ')}.`, ...jobHint(call, entries), ...parentHint(call, args.session), ...elsewhere]
}
