// The events that hold a phrase as it is written.
import { forEachYielding } from '@dsh-context/shared'
import type { Call } from '../call.ts'
import { type Entry, searchesOf } from '../history/entry.ts'
import { type Admits, type Found, matchEntry } from '../history/match.ts'

export interface ExactHit extends Found {
  entry: Entry
}

/** In the order of the entries. With no phrase, every admitted event. */
export async function findExact({ yieldIfBusy }: Call, entries: Entry[], phrase: RegExp | undefined, admits: Admits): Promise<ExactHit[]> {
  const hits: ExactHit[] = []
  await forEachYielding(entries, yieldIfBusy, (entry) => {
    const found = matchEntry(entry, phrase, admits)
    if (found) hits.push({ text: found.text, at: found.at, entry })
  })
  return hits
}

/** "Let me look for the commit format" holds the phrase that its own call, which has no result yet, is looking for. */
export function announcesThisSearch(entry: Entry, asOf: number): boolean {
  return searchesOf(entry).some(({ outputs }) => !outputs.some(({ role, tick }) => role === 'result' && tick <= asOf))
}

/** Whether a hit is in a question of the user's, or in what the model said as it searched. Neither is likely to be the fact. */
export function onlyAsks({ entry, text, at }: ExactHit): boolean {
  return entry.fromUser ? /^[^.!\n。]*[?？]/.test(text.slice(at)) : searchesOf(entry).length > 0
}
