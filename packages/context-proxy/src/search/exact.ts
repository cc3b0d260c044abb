// A query's filters, and the events within them that hold a phrase as it is written.
import { forEachYielding } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { type Exchange, type HistoryEntry, isRequest, searchesOf, type Surface, surfaceAt, TEXT_TYPES, unescapeJson } from '../history/entry.ts'
import { type Admits, type Found, matchEntry } from '../history/match.ts'
import { isInQuestion } from '../text.ts'

export interface Filters {
  types?: string[]
  surface?: Surface[]
  from?: number
  to?: number
  tool?: string
}

export function filterOf({ types, surface, from = 0, to = Infinity, tool }: Filters, asOf: number): Admits {
  if (from > to) throw new Error(`from (${from}) is after to (${to}). Swap them.`)
  const wantedTypes = types && typesNamed(types)
  const wantedTool = tool?.toLowerCase()
  return (entry) =>
    entry.tick <= asOf &&
    entry.seq >= from &&
    entry.seq <= to &&
    (!wantedTypes || wantedTypes.includes(entry.type)) &&
    (!surface || surface.includes(surfaceAt(entry, asOf))) &&
    (!wantedTool || entry.tool?.toLowerCase() === wantedTool)
}

export function hasFilter({ types, surface, from, to, tool }: Filters): boolean {
  return [types, surface, from, to, tool].some((filter) => filter !== undefined)
}

/** A type can also be named by either half (`user`, `result`), with another separator (`tool_call`), or as newer hosts do (`tool/ptc-dispatch`). */
function typesNamed(names: string[]): string[] {
  const spelt = names.map((name) => name.toLowerCase().replace(/[_.]/, '/').replace('ptc-', 'code-'))
  const types = TEXT_TYPES.filter((type) => [type, ...type.split('/')].some((name) => spelt.includes(name)))
  if (types.length === 0) throw new Error(`No event of those types has text. Use any of ${TEXT_TYPES.join(', ')}.`)
  return types
}

export interface ExactHit extends Found {
  entry: HistoryEntry
}

/** In the order of the entries. With no phrase, every admitted event. */
export async function findExact({ yieldIfBusy }: ProxyCall, entries: HistoryEntry[], phrase: RegExp | undefined, admits: Admits): Promise<ExactHit[]> {
  const hits: ExactHit[] = []
  await forEachYielding(entries, yieldIfBusy, (entry) => {
    const found = matchEntry(entry, phrase, admits)
    if (found) hits.push({ text: found.text, at: found.at, entry })
  })
  return hits
}

/** "Let me look for the commit format" holds the phrase that its own call looks for: this one, which has no result yet, or an earlier try. */
export function announcesSearch(entry: HistoryEntry, phrase: RegExp, asOf: number): boolean {
  const isOpen = ({ outputs }: Exchange): boolean => !outputs.some(({ role, tick }) => role === 'result' && tick <= asOf)
  return searchesOf(entry).some((search) => isOpen(search) || unescapeJson(search.arguments).search(phrase) >= 0)
}

/** Whether a hit is in a question of the user's, or in what the model said as it searched. Neither is likely to be the fact. */
export function onlyAsks({ entry, text, at }: ExactHit): boolean {
  return isRequest(entry) ? isInQuestion(text, at) : searchesOf(entry).length > 0
}
