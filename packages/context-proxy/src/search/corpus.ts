// The texts that a question is ranked against.
import { forEachYielding } from '@dsh-context/shared'
import type { Call } from '../call.ts'
import { type Entry, searchesOf } from '../history/entry.ts'
import { type Admits, spellings } from '../history/match.ts'

export interface Corpus {
  entries: Entry[]
  /** One for each entry. */
  texts: string[]
  averageChars: number
  /** The index of the user's latest message, which often asks what is now being looked for. */
  latestRequest: number
  /** From 0, where the user wrote as much as the model and its tools, to 1, where it was half as much or less. */
  userScarcity: number
}

/** What the model says as it searches repeats its question, and so does a program that searches. Either would rank first. */
export function isSearchable(entry: Entry): boolean {
  const { retrieval, role, exchange, requests } = entry
  if (requests) return searchesOf(entry).length === 0
  return !retrieval && (role === 'dispatch' || !exchange?.retrieved.length)
}

/** Events outside the filters are in it too: they say what a word is worth, and what their neighbours are about. */
export async function corpusOf({ yieldIfBusy }: Call, scope: Entry[], admits: Admits): Promise<Corpus> {
  const entries: Entry[] = []
  const texts: string[] = []
  const chars = { all: 0, user: 1, model: 0 }
  await forEachYielding(scope, yieldIfBusy, (entry) => {
    const isPrunedCopy = entry.role === 'relog' && entry.exchange!.outputs.some((output) => output.role === 'result' && admits(output))
    const text = isSearchable(entry) && !isPrunedCopy && spellings(entry, undefined, admits)[0]
    if (!text) return
    entries.push(entry)
    texts.push(text)
    chars.all += text.length
    if (entry.fromUser) chars.user += text.length
    else if (entry.type !== 'user/message') chars.model += text.length
  })
  return {
    entries,
    texts,
    averageChars: chars.all / texts.length,
    latestRequest: entries.findLastIndex(({ fromUser }) => fromUser),
    userScarcity: Math.max(0, Math.min(1, chars.model / chars.user - 1)),
  }
}
