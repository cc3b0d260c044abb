// Ranks events in two steps: an estimate for each that holds a word, then a close reading of the likeliest.
import { forEachYielding, rarity } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import type { HistoryEntry } from '../history/entry.ts'
import type { Admits } from '../history/match.ts'
import { corpusOf, countWords } from './corpus.ts'
import { bestPassage, type ScoredPassage, type WeighedQuestion } from './passage.ts'
import type { Question } from './question.ts'
import { Scorer } from './scores.ts'

const CLOSELY_READ = { most: 100, fewest: 20, chars: 1_000_000 }
/** A question's rarest word is often just the asker's wording. So rarity counts for less than in plain BM25, and holding many of the words for more. */
const RARITY_POWER = 0.7
const SORTED_AT_ONCE = 16_384

export interface RankedEvent {
  entry: HistoryEntry
  text: string
  score: number
  passage?: ScoredPassage
}

export interface EventRanking {
  /** With their passages and scores. */
  likeliest: RankedEvent[]
  /** By their estimates, and of equals the newest first. */
  others: RankedEvent[]
  weighed: WeighedQuestion
  /** For each word of the question, whether any event holds it. */
  occurs: boolean[]
}

type IndexedEvent = RankedEvent & { index: number }

export async function rankEvents(call: ProxyCall, scope: HistoryEntry[], admits: Admits, question: Question): Promise<EventRanking> {
  const { yieldIfBusy } = call
  const corpus = await corpusOf(call, scope, admits)
  const counts = await countWords(call, corpus.texts, question)
  const holders: number[] = []
  const textsWithWord = question.words.map(() => 0)
  await forEachYielding(corpus.texts.keys(), yieldIfBusy, (index) => {
    if (!counts.hasAny(index)) return
    holders.push(index)
    for (let word = 0; word < textsWithWord.length; word++) textsWithWord[word]! += Math.min(1, counts.of(index, word))
  })
  const worth = question.words.map(({ weight }, word) => weight * rarity(textsWithWord[word]!, corpus.texts.length) ** RARITY_POWER)
  const weighed = { question, worth }

  const scorer = new Scorer(corpus, counts, weighed, textsWithWord.map((texts) => texts / corpus.texts.length))
  await forEachYielding(holders, yieldIfBusy, (index) => scorer.scoreOwnWords(index))
  const candidates: IndexedEvent[] = []
  const telling = question.words.flatMap((each, word) => (each.telling ? [word] : []))
  await forEachYielding(holders.toReversed(), yieldIfBusy, (index) => {
    const entry = corpus.entries[index]!
    const held = telling.filter((word) => counts.of(index, word) >= 1).length
    // The host's boilerplate is long and always there, so one shared word says nothing.
    const isListed = held > 0 && admits(entry) && (entry.sender !== 'host' || held > telling.length / 2)
    if (isListed) candidates.push({ entry, text: corpus.texts[index]!, score: scorer.estimate(index), passage: undefined, index })
  })
  const ranked = await bestFirst(candidates, call)

  const likeliest = ranked.slice(0, countToReadClosely(ranked))
  for (const event of likeliest) {
    event.passage = await bestPassage(event.text, weighed, yieldIfBusy)
    scorer.scoreOwnWords(event.index, event.passage)
  }
  for (const event of likeliest) event.score = scorer.score(event.index, event.passage)
  return { likeliest, others: ranked.slice(likeliest.length), weighed, occurs: textsWithWord.map((texts) => texts > 0) }
}

/** One sort of 100,000 would hold the event loop, so runs are sorted first. The last sort only merges them. */
async function bestFirst(candidates: IndexedEvent[], { yieldIfBusy }: ProxyCall): Promise<IndexedEvent[]> {
  const byScore = (a: IndexedEvent, b: IndexedEvent): number => b.score - a.score
  const runs: IndexedEvent[][] = []
  for (let from = 0; from < candidates.length; from += SORTED_AT_ONCE) {
    runs.push(candidates.slice(from, from + SORTED_AT_ONCE).toSorted(byScore))
    await yieldIfBusy()
  }
  return ([] as IndexedEvent[]).concat(...runs).toSorted(byScore)
}

function countToReadClosely(ranked: RankedEvent[]): number {
  let chars = 0
  const fits = ({ text }: RankedEvent, index: number): boolean => (chars += text.length) < CLOSELY_READ.chars || index < CLOSELY_READ.fewest
  return ranked.slice(0, CLOSELY_READ.most).filter(fits).length
}
