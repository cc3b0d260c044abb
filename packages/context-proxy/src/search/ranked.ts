// Ranks a session's events and its spills together, so that one fact is one match.
import { forEachYielding, groupBy } from '@dsh-context/shared'
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import { isCopiedFrom, mayRepeat } from '../history/copies.ts'
import { type HistoryEntry, readableText } from '../history/entry.ts'
import type { Admits } from '../history/match.ts'
import { searchableSpills } from '../spills/pointers.ts'
import { isSearchable } from './corpus.ts'
import { rankEvents } from './events.ts'
import { linesOf, type ScoredPassage, type WeighedQuestion } from './passage.ts'
import { Question } from './question.ts'
import { scoreOfSpill } from './scores.ts'
import { searchSpill } from './spills.ts'

/** A first page has up to five matches that score this share of the best one's, and up to five more that nearly equal it. */
const STRONG = { usually: 5, share: 0.4, most: 10, shareOfFurther: 0.8 }

export interface RankedHit {
  /** The event, or the one that points at the spill. */
  entry: HistoryEntry
  /** Of a spill, only what surrounds the passage. */
  text: string
  score: number
  /** Found only for the likeliest events, and for the others once they are shown. */
  passage?: ScoredPassage
  /** Of a spill: its path, and the number there of the first line of `text`. */
  file?: string
  firstLine?: number
}

export interface Ranking {
  /** Best first. */
  hits: RankedHit[]
  weighed: WeighedQuestion
  /** The words of the question that no event or passage holds. */
  absent: string[]
  isPhraseInSpill: boolean
  /** The spills in which some text could not be decoded. */
  undecodedFiles: string[]
  notes: string[]
  partial: boolean
}

export async function rank(call: ProxyCall, entries: HistoryEntry[], admits: Admits, text: string): Promise<Ranking> {
  const question = new Question(text)
  const { likeliest, others, weighed, occurs } = await rankEvents(call, entries, admits, question)
  const spills = await rankSpills(call, entries, admits, weighed)
  const facts = [...likeliest.filter((hit) => !repeatsProgramsCall(hit, admits)), ...spills.hits.filter((hit) => !isInView(hit))]
  const hits = withRepeatsLast(facts.toSorted((a, b) => b.score - a.score)).concat(others)
  const isAbsent = (word: number): boolean => !occurs[word] && !spills.hits.some(({ passage }) => passage!.credits[word]! > 0)
  const isPhraseInSpill = spills.hits.some((hit) => hit.text.search(question.phrase) >= 0)
  return { ...spills, hits, weighed, absent: question.writtenWords(isAbsent), isPhraseInSpill }
}

/** How many of the hits, best first, deserve a place on the first page. */
export function countStrong({ hits, weighed }: Ranking): number {
  const [best, ...others] = hits.slice(0, STRONG.most)
  if (!best) return 0
  // Beside a passage that has every word, a tool's event must have enough of them itself. A short reply may have them from the turn before.
  const hasEveryWord = weighed.question.words.every(({ weight }, word) => weight < 1 || best.passage?.credits[word] === 1)
  const leastPassage = hasEveryWord ? (best.passage?.score ?? 0) * STRONG.share : 0
  function isStrong({ entry, score, passage }: RankedHit, index: number): boolean {
    if (entry.role && (passage?.score ?? 0) < leastPassage) return false
    return score >= best!.score * (index + 1 < STRONG.usually ? STRONG.share : STRONG.shareOfFurther)
  }
  return others.findLastIndex(isStrong) + 2
}

/** Newest first, for at most half of the call's time. */
async function rankSpills(call: ProxyCall, entries: HistoryEntry[], admits: Admits, weighed: WeighedQuestion): Promise<Omit<Ranking, 'weighed' | 'absent' | 'isPhraseInSpill'>> {
  const deadline = performance.now() + call.config.timeoutMs / 2
  const outputs: HistoryEntry[] = []
  await forEachYielding(entries, call.yieldIfBusy, (entry) => entry.role && isSearchable(entry) && admits(entry) && outputs.push(entry))
  const { spills, notes } = await searchableSpills(call, outputs)
  const hits: RankedHit[] = []
  const undecodedFiles: string[] = []
  let searched = 0
  for (const { spill, origin } of spills.toReversed()) {
    if (performance.now() > deadline) break
    try {
      const { found, isGarbled } = await searchSpill(call, spill.file, weighed)
      if (isGarbled) undecodedFiles.push(spill.file)
      if (found) hits.push({ ...found, entry: origin, score: scoreOfSpill(found.passage) })
      searched++
    } catch {
      // A spill can expire between the listing and the reading.
      call.signal.throwIfAborted()
    }
  }
  const partial = searched < spills.length
  return { hits, undecodedFiles, partial, notes: partial ? [...notes, sentence('spillsOutOfTime', searched, spills.length), sentence('grepIsQuicker')] : notes }
}

function isInView({ entry, text, passage }: RankedHit): boolean {
  const view = readableText(entry)
  return linesOf(text, passage!).split('\n').every((line) => view.includes(line.trim()))
}

/** A program's result may print what one of its calls returned, or return it as JSON. */
function repeatsProgramsCall({ entry, text, passage }: RankedHit, admits: Admits): boolean {
  const calls = entry.role === 'result' ? entry.exchange!.outputs.filter((output) => mayRepeat(entry, output) && admits(output)) : []
  const at = passage!.start - text.lastIndexOf('\n', passage!.start) - 1
  return calls.some((dispatch) => isCopiedFrom(readableText(dispatch), linesOf(text, passage!), at))
}

/** A command that ran ten times would fill a page with one passage. The newest takes the place and score of the best, and the others go last, as weak. */
function withRepeatsLast(hits: RankedHit[]): RankedHit[] {
  const groups = [...groupBy(hits, (hit) => (hit.entry.role || hit.entry.sender === 'host' ? `${hit.entry.role} ${linesOf(hit.text, hit.passage!)}` : hit)).values()]
  const newest = groups.map((group) => group.reduce((latest, hit) => (hit.entry.tick > latest.entry.tick ? hit : latest)))
  const repeats = hits.filter((hit) => !newest.includes(hit))
  return [...newest.map((hit, index) => ({ ...hit, score: groups[index]![0]!.score })), ...repeats.map((hit) => ({ ...hit, score: 0 }))]
}
