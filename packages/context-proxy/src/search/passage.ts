// The few lines of a text that best answer a question.
import { forEachYielding, groupBy, type YieldIfBusy } from '@dsh-context/shared'
import { charBoundary, type Span } from '../text.ts'
import { beginningsRegex, type Credit, type Question } from './question.ts'

/** A passage's words lie within this many characters, which leaves room for what stands around them. */
const SPAN_CHARS = 220
/** Two words this close are taken to belong together. */
const PAIR_GAP_CHARS = 6
const PAIR_BONUS = 0.3
const PHRASE_BONUS = 1.5
/** A long text is searched a piece at a time, so that the event loop gets its turns. */
const PIECE_CHARS = 8192
const MAX_LINE_CHARS = 500
/** A word counts for less on one of this many like lines, so that a log's rare line comes before its routine. */
const BULK = { lines: 5, weight: 0.6 }
const NUMBER_OR_ID = /\b[\da-f]{7,64}\b|\d+/g

/** It runs from the first of its words to the last. */
export interface ScoredPassage extends Span {
  score: number
  /** What it counts for each word of the question. */
  credits: number[]
}

/** A question, and what each of its words is worth in the session that is searched. */
export interface WeighedQuestion {
  question: Question
  worth: number[]
}

type Occurrence = Credit & Span & { weight: number }

/** Pieces overlap, so that no passage is missed for lying across two. */
export function* piecesOf(text: string, overlap: number = SPAN_CHARS): Generator<[piece: string, offset: number]> {
  for (let offset = 0; offset < text.length; offset += PIECE_CHARS) yield [text.slice(offset, offset + PIECE_CHARS + overlap), offset]
}

/** Keeps the first of the best passages in the pieces of one text. */
export class PassageSearch {
  best?: ScoredPassage
  #weighed: WeighedQuestion
  #lacking?: RegExp

  constructor(weighed: WeighedQuestion) {
    this.#weighed = weighed
  }

  /** Whether the piece has a better one. Its place is counted from `offset` before the piece. */
  improvesWith(piece: string, offset: number): boolean {
    if (this.best && !this.#mayImprove(piece, this.best)) return false
    const passage = bestPassageOfPiece(piece, this.#weighed)
    if (!passage || passage.score <= (this.best?.score ?? 0)) return false
    this.best = shifted(passage, offset)
    this.#lacking = undefined
    return true
  }

  /** A log repeats its words on every line. Only the phrase, or a word that the best passage lacks, is worth a closer look. */
  #mayImprove(piece: string, { credits }: ScoredPassage): boolean {
    const { words, phrase } = this.#weighed.question
    this.#lacking ??= beginningsRegex(words.filter((_, word) => credits[word]! < 1))
    return piece.search(this.#lacking) >= 0 || piece.search(phrase) >= 0
  }
}

/** Undefined if the text holds none of the words. */
export async function bestPassage(text: string, weighed: WeighedQuestion, yieldIfBusy: YieldIfBusy): Promise<ScoredPassage | undefined> {
  const search = new PassageSearch(weighed)
  await forEachYielding(piecesOf(text), yieldIfBusy, ([piece, offset]) => search.improvesWith(piece, offset))
  return search.best
}

function bestPassageOfPiece(text: string, { question, worth }: WeighedQuestion): ScoredPassage | undefined {
  const [exact] = text.matchAll(question.phrase)
  if (exact) {
    const score = PHRASE_BONUS * Math.max(1, worth.reduce((sum, each) => sum + each, 0))
    return { score, start: exact.index, end: exact.index + exact[0].length, credits: worth.map(() => 1) }
  }
  const found: Occurrence[] = []
  let isBulkAt: ((at: number) => boolean) | undefined
  question.forEachHit(text, (credits, start, end) => {
    const weight = (isBulkAt ??= bulkTestFor(text))(start) ? BULK.weight : 1
    for (const { word, credit } of credits) found.push({ word, credit, weight, start, end })
  })
  let best: ScoredPassage | undefined
  for (let first = 0; first < found.length; first++) {
    const passage = passageFrom(found, first, worth)
    // Of two passages with the same words, the tighter is centred on them better.
    if (!best || passage.score > best.score || (passage.score === best.score && passage.end === best.end)) best = passage
  }
  return best
}

/** Tells whether a place is on one of many lines that differ only in their numbers, as a log's routine lines do. Ask for places in order. */
function bulkTestFor(text: string): (at: number) => boolean {
  const lines = text.split('\n')
  const shapes = text.replace(NUMBER_OR_ID, '0').split('\n')
  const alike = groupBy(shapes, (shape) => shape)
  let [line, lineEnd] = [0, lines[0]!.length]
  return (at) => {
    while (at > lineEnd) lineEnd += lines[++line]!.length + 1
    return alike.get(shapes[line]!)!.length >= BULK.lines
  }
}

export function shifted(passage: ScoredPassage, by: number): ScoredPassage {
  return { ...passage, start: passage.start + by, end: passage.end + by }
}

/** Each word counts once, and a little more if it follows another closely. */
function passageFrom(found: Occurrence[], first: number, worth: number[]): ScoredPassage {
  const { start } = found[first]!
  const passage: ScoredPassage = { score: 0, start, end: start, credits: worth.map(() => 0) }
  const counted = worth.map(() => 0)
  const paired: number[] = []
  for (let index = first; index < found.length && found[index]!.start < start + SPAN_CHARS; index++) {
    const { word, credit, weight, start: at, end } = found[index]!
    const previous = found[Math.max(first, index - 1)]!
    let gain = worth[word]! * Math.max(0, credit * weight - counted[word]!)
    if (previous.word !== word && at - previous.end <= PAIR_GAP_CHARS && !paired.includes(word)) {
      paired.push(word)
      gain += PAIR_BONUS * weight * Math.min(worth[word]! * credit, worth[previous.word]! * previous.credit)
    }
    if (gain === 0) continue
    passage.score += gain
    passage.end = end
    counted[word] = Math.max(credit * weight, counted[word]!)
    passage.credits[word] = Math.max(credit, passage.credits[word]!)
  }
  return passage
}

/** At most `room` characters around a passage, from the start of a line where one is near. More is shown after it than before. */
export function spanToShow(text: string, passage: Span, room: number): Span {
  const spare = Math.max(0, room - (passage.end - passage.start))
  const earliest = Math.max(0, Math.min(passage.start - Math.floor(spare / 2), text.length - room))
  const lineBreak = text.slice(earliest, passage.start).indexOf('\n')
  const withinLine = Math.min(text.length - room, passage.start - Math.floor(spare / 3))
  const start = earliest === 0 ? 0 : lineBreak < 0 ? withinLine : earliest + lineBreak + 1
  return { start: charBoundary(text, start), end: charBoundary(text, Math.min(text.length, start + room)) }
}

/** The lines that hold a passage. A very long line is cut. */
export function linesOf(text: string, { start, end }: Span): string {
  const before = text.slice(Math.max(0, start - MAX_LINE_CHARS), start).split('\n').at(-1)
  const [after] = text.slice(end, end + MAX_LINE_CHARS).split('\n', 1)
  return before + text.slice(start, end) + after
}
