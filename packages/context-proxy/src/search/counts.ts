// How often each text of a session holds each word of a question.
import type { Call } from '../call.ts'
import { piecesOf } from './passage.ts'
import type { Credit, Question } from './question.ts'

/** Counts are kept in tenths, a byte each. More than 25 of a word would add next to nothing to a score. */
const TENTHS = 10

export class WordCounts {
  readonly texts: string[]
  readonly stems: string
  #width: number
  #tenths: Uint8ClampedArray
  /** For each text: 0 if it has no word, 1 if it has some, 2 if it opens with one. */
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

  opensWithWord(text: number): boolean {
    return this.#presence[text] === 2
  }

  add(text: number, credits: Credit[], at: number): void {
    this.#presence[text] ||= at === 0 ? 2 : 1
    for (const { word, credit } of credits) this.#tenths[text * this.#width + word]! += credit * TENTHS
  }

  copy(text: number, from: WordCounts): void {
    this.#presence[text] = from.#presence[text]!
    for (let cell = text * this.#width; cell < (text + 1) * this.#width; cell++) this.#tenths[cell] = from.#tenths[cell]!
  }
}

/** Each caller's latest counts, so that a next page, or the same words with other filters, reads only what is new. */
const latest = new WeakMap<object, WordCounts>()

export async function countWords({ caller, yieldIfBusy }: Call, texts: string[], question: Question): Promise<WordCounts> {
  const counts = new WordCounts(texts, question)
  const earlier = latest.get(caller)
  const known = earlier?.stems === counts.stems ? earlier.texts : []
  for (let index = 0; index < texts.length; index++) {
    if (texts[index] === known[index]) counts.copy(index, earlier!)
    else {
      for (const [piece, offset] of piecesOf(texts[index]!, 0)) {
        question.forEachHit(piece, (credits, start) => counts.add(index, credits, offset + start))
        const rest = yieldIfBusy()
        if (rest) await rest
      }
    }
  }
  latest.set(caller, counts)
  return counts
}
