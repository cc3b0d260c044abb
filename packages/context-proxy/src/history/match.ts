// Finds a phrase in events so that one fact is one match, however often the log repeats it.
import { isCopiedFrom, mayRepeat } from './copies.ts'
import { type HistoryEntry, type Exchange, readableText, unescapeJson } from './entry.ts'

/** A program's result with more matches than this is taken to say something of its own. */
const MAX_COMPARED_MATCHES = 200

export interface Found {
  text: string
  at: number
}

/** Whether an event is within a search's filters. Where the original is filtered out, its copy may match instead. */
export type Admits = (entry: HistoryEntry) => boolean

/** With no phrase, every event matches at its start. */
export function findIn(texts: string[], wanted: RegExp | undefined): Found | undefined {
  for (const text of texts) {
    const at = wanted ? text.search(wanted) : 0
    if (text && at >= 0) return { text, at }
  }
  return undefined
}

export function matchEntry(entry: HistoryEntry, wanted: RegExp | undefined, admits: Admits): Found | undefined {
  if (entry.retrieval || !admits(entry)) return undefined
  const found = findIn(spellings(entry, wanted, admits), wanted)
  if (!found || !entry.exchange || entry.role === 'dispatch') return found
  return echoesRetrieval(entry.exchange, wanted) || repeatsOutput(entry, found, wanted, admits) ? undefined : found
}

/** An event's text, readable and then verbatim. An assistant's message includes its calls only where the search leaves out their `tool/call` events. */
export function spellings(entry: HistoryEntry, wanted: RegExp | undefined, admits: Admits): string[] {
  if (!entry.requests?.length) {
    const readable = readableText(entry)
    return readable === entry.text ? [readable] : [readable, entry.text]
  }
  const own = entry.requests.filter((each) => !each.retrieval && !(each.call && admits(each.call)) && !echoesRetrieval(each, wanted))
  if (own.length === 0) return [entry.prose ?? '']
  const text = [entry.prose, ...own.flatMap((each) => [each.tool, each.arguments])].filter(Boolean).join('\n')
  return [unescapeJson(text), text]
}

/** A program that calls the context tools holds their arguments in its code, and their answers in its result. */
function echoesRetrieval({ retrieved }: Exchange, wanted: RegExp | undefined): boolean {
  return retrieved.some((json) => findIn([json, unescapeJson(json)], wanted))
}

/** Whether all that a result matches is also in an earlier output of its call. */
function repeatsOutput(entry: HistoryEntry, { text }: Found, wanted: RegExp | undefined, admits: Admits): boolean {
  const earlier = entry.exchange!.outputs.filter((output) => mayRepeat(entry, output) && admits(output))
  if (entry.role === 'relog') return earlier.some((output) => findIn(spellings(output, wanted, admits), wanted))
  if (!wanted || earlier.length === 0) return false
  let compared = 0
  for (const { index, 0: matched } of text.matchAll(wanted)) {
    const end = text.indexOf('\n', index + matched.length)
    const start = text.lastIndexOf('\n', index) + 1
    const line = text.slice(start, end < 0 ? undefined : end)
    if (++compared > MAX_COMPARED_MATCHES || !earlier.some((output) => isCopiedFrom(readableText(output), line, index - start))) return false
  }
  return true
}
