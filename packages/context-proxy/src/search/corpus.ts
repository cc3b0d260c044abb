// The texts that a question is ranked against, and how often each holds each of its words.
import { forEachYielding } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { type HistoryEntry, isRequest, searchesOf } from '../history/entry.ts'
import { type Admits, spellings } from '../history/match.ts'
import { withoutNotice } from '../text.ts'
import { piecesOf } from './passage.ts'
import type { Credit, Question } from './question.ts'

/** Counts are kept in tenths, a byte each. More than 25 of a word would add next to nothing to a score. */
const TENTHS = 10
/** A message this short that comes with a search only announces it, as in "Let me look for the port". */
const MAX_ANNOUNCEMENT_CHARS = 300

export interface Corpus {
  entries: HistoryEntry[]
  /** One for each entry. */
  texts: string[]
  averageChars: number
  /** The index of the user's latest message, which often asks what is now being looked for. */
  latestRequest: number
  /** How many times as much the model and its tools wrote as the user, and at least 1. */
  modelPerUser: number
}

/** What the model says as it searches repeats its question, and so does a program that searches. Either would rank first. */
export function isSearchable(entry: HistoryEntry): boolean {
  const { retrieval, role, exchange, requests, prose = '' } = entry
  if (requests) return searchesOf(entry).length === 0 || prose.length > MAX_ANNOUNCEMENT_CHARS
  return !retrieval && (role === 'dispatch' || !exchange?.retrieved.length)
}

/** Events outside the filters are in it too: they say what a word is worth, and what their neighbours are about. */
export async function corpusOf({ yieldIfBusy }: ProxyCall, scope: HistoryEntry[], admits: Admits): Promise<Corpus> {
  const entries: HistoryEntry[] = []
  const texts: string[] = []
  const chars = { all: 0, user: 1, model: 0 }
  await forEachYielding(scope, yieldIfBusy, (entry) => {
    const isPrunedCopy = entry.role === 'relog' && entry.exchange!.outputs.some((output) => output.role === 'result' && admits(output))
    const text = isSearchable(entry) && !isPrunedCopy && spellings(entry, undefined, admits)[0]
    if (!text) return
    entries.push(entry)
    texts.push(entry.role ? withoutNotice(text) : text)
    chars.all += text.length
    if (isRequest(entry)) chars.user += text.length
    else if (entry.type !== 'user/message') chars.model += text.length
  })
  return {
    entries,
    texts,
    averageChars: chars.all / texts.length,
    latestRequest: entries.findLastIndex(isRequest),
    modelPerUser: Math.max(1, chars.model / chars.user),
  }
}

export class WordCounts {
  readonly texts: string[]
  readonly stems: string
  #width: number
  #tenths: Uint8ClampedArray
  /** For each text: 1 if it has any of the words. */
  #presence: Uint8Array

  constructor(texts: string[], { words }: Question) {
    this.texts = texts
    this.stems = words.map(({ stem }) => stem).join(' ')
    this.#width = words.length
    this.#tenths = new Uint8ClampedArray(texts.length * words.length)
    this.#presence = new Uint8Array(texts.length)
  }

  of(text: number, word: number): number {
    return (this.#tenths[text * this.#width + word] ?? 0) / TENTHS
  }

  hasAny(text: number): boolean {
    return (this.#presence[text] ?? 0) > 0
  }

  add(text: number, credits: Credit[]): void {
    this.#presence[text] = 1
    for (const { word, credit } of credits) this.#tenths[text * this.#width + word]! += credit * TENTHS
  }

  copy(text: number, from: WordCounts): void {
    this.#presence[text] = from.#presence[text]!
    for (let cell = text * this.#width; cell < (text + 1) * this.#width; cell++) this.#tenths[cell] = from.#tenths[cell]!
  }
}

/** Each caller's latest counts, so that a next page, or the same words with other filters, reads only what is new. */
const latest = new WeakMap<object, WordCounts>()

export async function countWords({ caller, yieldIfBusy }: ProxyCall, texts: string[], question: Question): Promise<WordCounts> {
  const counts = new WordCounts(texts, question)
  const earlier = latest.get(caller)
  const known = earlier?.stems === counts.stems ? earlier.texts : []
  for (let index = 0; index < texts.length; index++) {
    if (texts[index] === known[index]) counts.copy(index, earlier!)
    else {
      for (const [piece] of piecesOf(texts[index]!, 0)) {
        question.forEachHit(piece, (credits) => counts.add(index, credits))
        const rest = yieldIfBusy()
        if (rest) await rest
      }
    }
  }
  latest.set(caller, counts)
  return counts
}
