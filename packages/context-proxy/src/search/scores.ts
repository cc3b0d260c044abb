// An event's score: BM25 of its whole text, its best passage, a share of what the events around it hold, and what kind of text it is.
import { prominence, splitMarkers } from '@dsh-context/shared'
import { type HistoryEntry, isFirstOutput, isRequest } from '../history/entry.ts'
import { isInQuestion, WHOLE_MESSAGE_CHARS } from '../text.ts'
import type { Corpus, WordCounts } from './corpus.ts'
import type { ScoredPassage, WeighedQuestion } from './passage.ts'

/** An answer often leaves its subject to an earlier turn. This is the share that an event gets from the one at each distance. */
const SHARES_BEFORE = [0.45, 0.35, 0.3, 0.3, 0.3]
const SHARES_AFTER = [0.3, 0.3, 0.25, 0.25, 0.25]
/** Neighbours further off than this lend their words, but nothing of their scores. */
const NEAR = 2
/** A message longer than this stands on its own, and gets less from its neighbours. */
const SHORT_MESSAGE_CHARS = 400
/** A word in more than this share of all texts is no turn's own subject, so neighbours do not lend it. */
const COMMON_SHARE = 0.3
/** Beyond this length an output holds more and more words by chance. A view that funnel made of a run is about as long. */
const BULK_CHARS = 4000

const BULK_POWER = 0.07
/**
 * The less the user writes beside the model, the more a message counts: 1 in a chat between equals, 1.3 at a fifth, and 1.7 at most.
 * A question about the user raises that weight to a power.
 */
const USER = { power: 0.16, most: 1.7, whenAskedAbout: 1.2 }

export const WEIGHTS = {
  passage: 3,
  /** Of a near neighbour's score, times its share. */
  neighbour: 0.25,
  /** Added to the share of a question that the event answers, or of the call that it is the result of. */
  answer: 0.4,
  /** Output holds the facts that messages only talk about. */
  output: 1.3,
  /** The output of a command that failed, where the question is about a failure. */
  failedRun: 1.25,
  /** A spill's lines that no view showed are mostly routine. */
  unseen: 0.85,
  /** A passage that asks about the words seldom has the fact. */
  asking: 0.8,
  /** Context that the host sent in the user's role, and summaries, which only retell other events. */
  injected: 0.8,
}

/** A spill has no neighbours or length to be judged by, so its passage stands for all of it. */
export function scoreOfSpill(passage: ScoredPassage): number {
  return (1 + WEIGHTS.passage) * passage.score * WEIGHTS.output * WEIGHTS.unseen
}

/** Texts are named by their index in the corpus. Each needs `scoreOwnWords` before any is asked for its estimate or its score. */
export class Scorer {
  #corpus: Corpus
  #counts: WordCounts
  #worth: number[]
  #lendable: number[]
  #userWeight: number
  #isAboutFailure: boolean
  #own: Float32Array

  /** `shares` has, for each word of the question, the share of all texts that hold it. */
  constructor(corpus: Corpus, counts: WordCounts, { question, worth }: WeighedQuestion, shares: number[]) {
    this.#corpus = corpus
    this.#counts = counts
    this.#worth = worth
    this.#lendable = worth.map((each, word) => (shares[word]! > COMMON_SHARE ? 0 : each))
    this.#userWeight = Math.min(USER.most, corpus.modelPerUser ** USER.power) ** (question.isAboutUser ? USER.whenAskedAbout : 1)
    this.#isAboutFailure = question.isAboutFailure
    this.#own = new Float32Array(corpus.texts.length)
  }

  /** Without its passage, a text is taken to hold all of its words in one place. */
  scoreOwnWords(index: number, passage?: ScoredPassage): void {
    let [whole, together] = [0, 0]
    for (let word = 0; word < this.#worth.length; word++) {
      whole += this.#worth[word]! * this.#prominence(index, word)
      together += this.#worth[word]! * Math.min(1, this.#counts.of(index, word))
    }
    this.#own[index] = whole + WEIGHTS.passage * (passage?.score ?? together)
  }

  /** Quick enough for every text: the next events' scores stand in for the words that all neighbours would lend. */
  estimate(index: number): number {
    return this.#weighed(index, SHARES_BEFORE[0]! * (this.#own[index - 1] ?? 0) + SHARES_AFTER[0]! * (this.#own[index + 1] ?? 0))
  }

  /** With a share of the near neighbours' scores, and of each word that a neighbour has and this text lacks. */
  score(index: number, passage?: ScoredPassage): number {
    const { entries, texts, latestRequest } = this.#corpus
    const entry = entries[index]!
    const lent = this.#worth.map(() => 0)
    let borrowed = 0
    for (let other = index - SHARES_BEFORE.length; other <= index + SHARES_AFTER.length; other++) {
      if (other === index || !this.#counts.hasAny(other) || entries[other]!.history !== entry.history || isInjected(entries[other]!)) continue
      if (other === latestRequest && other > index) break
      const isAnswered = entries[other] === entry.exchange?.call || (other === index - 1 && /[?？]\s*$/.test(texts[other]!.slice(-4)))
      const share = (other < index ? SHARES_BEFORE[index - other - 1]! : SHARES_AFTER[other - index - 1]!) + (isAnswered ? WEIGHTS.answer : 0)
      if (Math.abs(other - index) <= NEAR) borrowed += WEIGHTS.neighbour * share * this.#own[other]!
      for (const word of lent.keys()) lent[word] = Math.max(lent[word]!, share * Math.min(1, this.#prominence(other, word)))
    }
    for (const [word, worth] of this.#lendable.entries()) borrowed += (1 + WEIGHTS.passage) * worth * lent[word]! * Math.max(0, 1 - this.#counts.of(index, word))
    const explainsFailure = this.#isAboutFailure && isFirstOutput(entry) && splitMarkers(entry.text).failed
    return this.#weighed(index, borrowed) * (explainsFailure ? WEIGHTS.failedRun : 1) * (passage && this.#onlyAsks(index, passage) ? WEIGHTS.asking : 1)
  }

  /** A user who directs an agent often gives a rule as a question: "can we keep the old API?" */
  #onlyAsks(index: number, { end }: ScoredPassage): boolean {
    const { entries, texts, modelPerUser } = this.#corpus
    const directsAgent = isRequest(entries[index]!) && modelPerUser > 2
    return !entries[index]!.role && !directsAgent && isInQuestion(texts[index]!, end)
  }

  #weighed(index: number, borrowed: number): number {
    const [entry, chars, own] = [this.#corpus.entries[index]!, this.#corpus.texts[index]!.length, this.#own[index]!]
    if (isInjected(entry)) return own * WEIGHTS.injected
    const bulk = entry.role && chars > BULK_CHARS ? (BULK_CHARS / chars) ** BULK_POWER : 1
    if (entry.role && entry.role !== 'call') return (own + borrowed) * WEIGHTS.output * bulk
    const score = (own + Math.min(1, SHORT_MESSAGE_CHARS / chars) * borrowed) * bulk
    // A long paste is more like output than like the user's own words.
    return isRequest(entry) ? score * Math.min(this.#userWeight, chars > WHOLE_MESSAGE_CHARS ? WEIGHTS.output : Infinity) : score
  }

  #prominence(index: number, word: number): number {
    const count = this.#counts.of(index, word)
    return count && prominence(count, this.#corpus.texts[index]!.length / this.#corpus.averageChars)
  }
}

/** Such a message has nothing to do with the turns around it, so it is scored by its own words alone. */
function isInjected({ sender }: HistoryEntry): boolean {
  return sender === 'host' || sender === 'summary'
}
