// Ranks events by BM25, by their best passage, and by what the events around them hold.
import { forEachYielding, prominence, rarity } from '@dsh-context/shared'
import type { Call } from '../call.ts'
import { type Entry, searchesOf } from '../history/entry.ts'
import { type Admits, spellings } from '../history/match.ts'
import { countWords, type WordCounts } from './counts.ts'
import { bestPassage, type Passage, type WeighedQuestion } from './passage.ts'
import type { Question } from './question.ts'

/** Passages are found for the likeliest events only. The rest follow them, in the order of their estimates. */
const CLOSELY_READ = { most: 100, fewest: 20, chars: 1_000_000 }
/** An answer often leaves its subject to an earlier turn. This is the share that an event gets of a word at each distance. */
export const SHARES_BEFORE = [0.45, 0.35, 0.3, 0.3, 0.3]
export const SHARES_AFTER = [0.3, 0.3, 0.25, 0.25, 0.25]
/** A message longer than this stands on its own, and gets less from its neighbours. */
const SHORT_MESSAGE_CHARS = 400

export const WEIGHTS = {
  passage: 3,
  /** Of a neighbour's whole score, times its share. */
  neighbour: 0.25,
  neighbours: 2,
  /** Added to the share of a question that the event answers. */
  answer: 0.4,
  /** A text that opens with a word is about it, as with a speaker's name or a tool's. */
  opening: 1.3,
  /** Output holds the facts that messages only talk about. */
  output: 1.3,
  /** At most, where the user writes far less than the model. */
  user: 1.3,
  /** Context that the host sent in the user's role. */
  injected: 0.8,
  /** What the model said as it searched, which repeats its own question. */
  searching: 0.4,
}

export interface RankedEvent {
  entry: Entry
  text: string
  score: number
  passage?: Passage
}

export interface EventRanking {
  /** With their passages and final scores. */
  likeliest: RankedEvent[]
  /** Best first, and of equals the newest. */
  others: RankedEvent[]
  weighed: WeighedQuestion
  /** For each word of the question, whether any event holds it. */
  occurs: boolean[]
}

interface Corpus {
  entries: Entry[]
  texts: string[]
  averageChars: number
  userWeight: number
}

/** The whole scope says what a word is worth and lends its neighbours, but only admitted events are ranked. */
export async function rankEvents(call: Call, scope: Entry[], admits: Admits, question: Question): Promise<EventRanking> {
  const corpus = await corpusOf(call, scope, admits)
  const counts = await countWords(call, corpus.texts, question)
  const holders = [...corpus.texts.keys()].filter((index) => counts.hasAny(index))
  const spread = question.words.map(() => 0)
  await forEachYielding(holders, call.yieldIfBusy, (index) => spread.forEach((_, word) => (spread[word]! += Math.min(1, counts.of(index, word)))))
  const worth = question.words.map(({ weight }, word) => weight * rarity(spread[word]!, corpus.texts.length))
  const weighed = { question, worth }
  const scorer = new Scorer(corpus, counts, worth)
  await forEachYielding(holders, call.yieldIfBusy, (index) => scorer.estimate(index))

  const ranked: (RankedEvent & { index: number })[] = []
  await forEachYielding(holders.toReversed(), call.yieldIfBusy, (index) => {
    const entry = corpus.entries[index]!
    const isListed = admits(entry) && question.words.some(({ telling }, word) => telling && counts.of(index, word) >= 1)
    if (isListed) ranked.push({ entry, text: corpus.texts[index]!, score: scorer.scoreOf(index), passage: undefined, index })
  })
  ranked.sort((a, b) => b.score - a.score)
  const closelyRead = ranked.slice(0, countToReadClosely(ranked))
  for (const event of closelyRead) {
    event.passage = await bestPassage(event.text, weighed, call.yieldIfBusy)
    scorer.estimate(event.index, event.passage)
  }
  for (const event of closelyRead) event.score = scorer.scoreOf(event.index)
  return { likeliest: closelyRead, others: ranked.slice(closelyRead.length), weighed, occurs: spread.map((texts) => texts > 0) }
}

/** A spill has no neighbours or length to be judged by, so its passage stands for all of it. */
export function scoreOfSpill(passage: Passage): number {
  return WEIGHTS.passage * passage.score * WEIGHTS.output
}

export function isSearchable({ retrieval, role, exchange }: Entry): boolean {
  // A program that searched holds its question in its code, and the answers in its result.
  return !retrieval && (role === 'dispatch' || !exchange?.retrieved.length)
}

function countToReadClosely(ranked: RankedEvent[]): number {
  let chars = 0
  return ranked.slice(0, CLOSELY_READ.most).filter(({ text }, index) => (chars += text.length) < CLOSELY_READ.chars || index < CLOSELY_READ.fewest).length
}

async function corpusOf({ yieldIfBusy }: Call, scope: Entry[], admits: Admits): Promise<Corpus> {
  const entries: Entry[] = []
  const texts: string[] = []
  const chars = { all: 0, user: 1, model: 0 }
  await forEachYielding(scope, yieldIfBusy, (entry) => {
    const isPrunedCopy = entry.role === 'relog' && entry.exchange!.outputs.some((output) => output.role === 'result' && admits(output))
    const [text] = isSearchable(entry) && !isPrunedCopy ? spellings(entry, undefined, admits) : []
    if (!text) return
    entries.push(entry)
    texts.push(text)
    chars.all += text.length
    if (entry.fromUser) chars.user += text.length
    else if (entry.type !== 'user/message') chars.model += text.length
  })
  const scarcity = Math.max(0, Math.min(1, chars.model / chars.user - 1))
  return { entries, texts, averageChars: chars.all / texts.length, userWeight: 1 + (WEIGHTS.user - 1) * scarcity }
}

class Scorer {
  #corpus: Corpus
  #counts: WordCounts
  #worth: number[]
  /** Each text's score by its own words. */
  #own: Float32Array
  #borrowed: Float32Array

  constructor(corpus: Corpus, counts: WordCounts, worth: number[]) {
    this.#corpus = corpus
    this.#counts = counts
    this.#worth = worth
    this.#own = new Float32Array(corpus.texts.length)
    this.#borrowed = new Float32Array(worth.length)
  }

  /** Without its passage, a text is taken to hold all of its words in one place. */
  estimate(index: number, passage?: Passage): void {
    let [whole, together] = [0, 0]
    for (let word = 0; word < this.#worth.length; word++) {
      whole += this.#worth[word]! * this.#prominence(index, word)
      together += this.#worth[word]! * Math.min(1, this.#counts.of(index, word))
    }
    this.#own[index] = (whole + WEIGHTS.passage * (passage?.score ?? together)) * (this.#counts.opensWithWord(index) ? WEIGHTS.opening : 1)
  }

  scoreOf(index: number): number {
    const entry = this.#corpus.entries[index]!
    const reliance = isOutput(entry) ? 1 : Math.min(1, SHORT_MESSAGE_CHARS / this.#corpus.texts[index]!.length)
    return (this.#own[index]! + reliance * this.#fromNeighbours(index)) * this.#weightOf(entry)
  }

  /** A share of their scores, and of each word that they have and this text lacks. */
  #fromNeighbours(index: number): number {
    const { entries, texts } = this.#corpus
    const borrowed = this.#borrowed.fill(0)
    let score = 0
    for (let other = index - SHARES_BEFORE.length; other <= index + SHARES_AFTER.length; other++) {
      if (other === index || !this.#counts.hasAny(other) || entries[other]!.history !== entries[index]!.history) continue
      const isAnswered = other === index - 1 && /[?？]\s*$/.test(texts[other]!.slice(-4))
      const share = (SHARES_BEFORE[index - other - 1] ?? SHARES_AFTER[other - index - 1]!) + (isAnswered ? WEIGHTS.answer : 0)
      if (Math.abs(other - index) <= WEIGHTS.neighbours) score += WEIGHTS.neighbour * share * this.#own[other]!
      for (let word = 0; word < borrowed.length; word++) borrowed[word] = Math.max(borrowed[word]!, share * Math.min(1, this.#prominence(other, word)))
    }
    for (let word = 0; word < borrowed.length; word++) {
      score += (1 + WEIGHTS.passage) * this.#worth[word]! * borrowed[word]! * Math.max(0, 1 - this.#counts.of(index, word))
    }
    return score
  }

  #prominence(index: number, word: number): number {
    const count = this.#counts.of(index, word)
    return count && prominence(count, this.#corpus.texts[index]!.length / this.#corpus.averageChars)
  }

  #weightOf(entry: Entry): number {
    if (isOutput(entry)) return WEIGHTS.output
    if (entry.type === 'user/message') return entry.fromUser ? this.#corpus.userWeight : WEIGHTS.injected
    return searchesOf(entry).length > 0 ? WEIGHTS.searching : 1
  }
}

function isOutput({ role }: Entry): boolean {
  return role !== undefined && role !== 'call'
}
