// The best passage of each spill, read a piece at a time.
import type { Call } from '../call.ts'
import { hasTelltale, stripEscapes } from '../escapes.ts'
import { charBoundary, countBreaks } from '../paging/excerpt.ts'
import { openSpill } from '../spills/file.ts'
import { bestPassageOfPiece, type Passage, shifted, type WeighedQuestion } from './passage.ts'
import { beginningsRegex } from './question.ts'

const READ_BYTES = 65_536
/** How much is kept on each side of a passage. A guard needs the whole of a secret, such as a key of 50 lines, to know it. */
const SURROUNDING_CHARS = 3600
const OVERLAP_CHARS = 300

/** A passage with what surrounds it in a file, without colour codes. */
export interface SpillPassage {
  file: string
  text: string
  /** The number in the file of the first line of `text`. */
  firstLine: number
  passage: Passage
}

/** A stretch of a file, and the part of it that has not been searched yet. */
interface Stretch {
  text: string
  firstLine: number
  from: number
  to: number
}

export async function searchSpill(call: Call, file: string, weighed: WeighedQuestion): Promise<SpillPassage | undefined> {
  const { words, phrase } = weighed.question
  let best: SpillPassage | undefined
  let lacking = beginningsRegex(words)
  for await (const { text, firstLine, from, to } of stretchesOf(file, call.signal)) {
    const piece = text.slice(from, to + OVERLAP_CHARS)
    // A log repeats its words on every line. Only the phrase, or a word that the best passage lacks, is worth a closer look.
    if (piece.search(lacking) < 0 && piece.search(phrase) < 0) continue
    const passage = bestPassageOfPiece(piece, weighed)
    await call.yieldIfBusy()
    if (!passage || passage.score <= (best?.passage.score ?? 0)) continue
    const start = charBoundary(text, Math.max(0, from + passage.start - SURROUNDING_CHARS))
    const end = charBoundary(text, from + passage.end + SURROUNDING_CHARS)
    best = { file, text: text.slice(start, end), firstLine: firstLine + countBreaks(text, start), passage: shifted(passage, from - start) }
    lacking = beginningsRegex(words.filter((_, word) => passage.credits[word]! < 1))
  }
  const credits = best?.passage.credits ?? []
  return words.length === 0 || words.some(({ telling }, word) => telling && credits[word] === 1) ? best : undefined
}

async function* stretchesOf(file: string, signal: AbortSignal): AsyncGenerator<Stretch> {
  let [text, firstLine, from] = ['', 1, 0]
  for await (const read of (await openSpill(file)).createReadStream({ encoding: 'utf8', highWaterMark: READ_BYTES, signal })) {
    text += hasTelltale(read) ? stripEscapes(read) : read
    const to = text.length - SURROUNDING_CHARS - OVERLAP_CHARS
    if (to - from < SURROUNDING_CHARS) continue
    yield { text, firstLine, from, to }
    firstLine += countBreaks(text, to - SURROUNDING_CHARS)
    text = text.slice(to - SURROUNDING_CHARS)
    from = SURROUNDING_CHARS
  }
  yield { text, firstLine, from, to: text.length }
}
