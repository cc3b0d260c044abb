// An event's score: BM25 of its whole text, its best passage, a share of what the events around it hold, and who wrote it.
import { prominence } from '@dsh-context/shared'
import type { HistoryEntry } from '../history/entry.ts'
import type { Corpus, WordCounts } from './corpus.ts'
import type { ScoredPassage } from './passage.ts'

/** An answer often leaves its subject to an earlier turn. This is the share that an event gets from the one at each distance. */
const SHARES_BEFORE = [0.45, 0.35, 0.3, 0.3, 0.3]
const SHARES_AFTER = [0.3, 0.3, 0.25, 0.25, 0.25]
/** Neighbours further off than this lend their words, but nothing of their scores. */
const NEAR = 2
/** A message longer than this stands on its own, and gets less from its neighbours. */
const SHORT_MESSAGE_CHARS = 400

export const WEIGHTS = {
  passage: 3,
  /** Of a near neighbour's score, times its share. */
  neighbour: 0.25,
  /** Added to the share of a question that the event answers. */
  answer: 0.4,
  /** A text that opens with a word is about it, as with a speaker's name or a tool's. */
  opening: 1.3,
  /** Output holds the facts that messages only talk about. */
  output: 1.3,
  /** Where the user writes far less than the model. */
  user: 1.3,
  /** Context that the host sent in the user's role. */
  injected: 0.8,
}

/** A spill has no neighbours or length to be judged by, so its passage stands for all of it. */
export function scoreOfSpill(passage: ScoredPassage): number {
  return (1 + WEIGHTS.passage) * passage.score * WEIGHTS.output
}

/** Texts are named by their index in the corpus. Each needs `scoreOwnWords` before any is asked for its estimate or its score. */
export class Scorer {
  #corpus: Corpus
  #counts: WordCounts
  #worth: number[]
  #own: Float32Array

  constructor(corpus: Corpus, counts: WordCounts, worth: number[]) {
    this.#corpus = corpus
    this.#counts = counts
    this.#worth = worth
    this.#own = new Float32Array(corpus.texts.length)
  }

  /** Without its passage, a text is taken to hold all of its words in one place. */
  scoreOwnWords(index: number, passage?: ScoredPassage): void {
    let [whole, together] = [0, 0]
    for (let word = 0; word < this.#worth.length; word++) {
      whole += this.#worth[word]! * this.#prominence(index, word)
      together += this.#worth[word]! * Math.min(1, this.#counts.of(index, word))
    }
    this.#own[index] = (whole + WEIGHTS.passage * (passage?.score ?? together)) * (this.#counts.opensWithWord(index) ? WEIGHTS.opening : 1)
  }

  /** Quick enough for every text: the next events' scores stand in for the words that all neighbours would lend. */
  estimate(index: number): number {
    return this.#weighed(index, SHARES_BEFORE[0]! * (this.#own[index - 1] ?? 0) + SHARES_AFTER[0]! * (this.#own[index + 1] ?? 0))
  }

  /** With a share of the near neighbours' scores, and of each word that a neighbour has and this text lacks. */
  score(index: number): number {
    const { entries, texts, latestRequest } = this.#corpus
    const lent = this.#worth.map(() => 0)
    let borrowed = 0
    for (let other = index - SHARES_BEFORE.length; other <= index + SHARES_AFTER.length; other++) {
      if (other === index || !this.#counts.hasAny(other) || entries[other]!.history !== entries[index]!.history) continue
      if (other === latestRequest && other > index) break
      const isAnswered = other === index - 1 && /[?？]\s*$/.test(texts[other]!.slice(-4))
      const share = (other < index ? SHARES_BEFORE[index - other - 1]! : SHARES_AFTER[other - index - 1]!) + (isAnswered ? WEIGHTS.answer : 0)
      if (Math.abs(other - index) <= NEAR) borrowed += WEIGHTS.neighbour * share * this.#own[other]!
      for (const word of lent.keys()) lent[word] = Math.max(lent[word]!, share * Math.min(1, this.#prominence(other, word)))
    }
    for (const [word, worth] of this.#worth.entries()) borrowed += (1 + WEIGHTS.passage) * worth * lent[word]! * Math.max(0, 1 - this.#counts.of(index, word))
    return this.#weighed(index, borrowed)
  }

  #weighed(index: number, borrowed: number): number {
    const entry = this.#corpus.entries[index]!
    if (entry.role && entry.role !== 'call') return (this.#own[index]! + borrowed) * WEIGHTS.output
    const reliance = Math.min(1, SHORT_MESSAGE_CHARS / this.#corpus.texts[index]!.length)
    return (this.#own[index]! + reliance * borrowed) * this.#weightOfMessage(entry)
  }

  #weightOfMessage(entry: HistoryEntry): number {
    if (entry.fromUser) return 1 + (WEIGHTS.user - 1) * this.#corpus.userScarcity
    return entry.type === 'user/message' ? WEIGHTS.injected : 1
  }

  #prominence(index: number, word: number): number {
    const count = this.#counts.of(index, word)
    return count && prominence(count, this.#corpus.texts[index]!.length / this.#corpus.averageChars)
  }
}
