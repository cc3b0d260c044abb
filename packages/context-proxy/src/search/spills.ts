// The best passage of each spill, read a piece at a time.
import { forEachYielding } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { isGarbled } from '../spills/encoding.ts'
import { charBoundary, countBreaks, hasTelltale, stripEscapes } from '../text.ts'
import { openSpill } from '../spills/file.ts'
import { type ScoredPassage, PassageSearch, piecesOf, shifted, type WeighedQuestion } from './passage.ts'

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
  passage: ScoredPassage
}

/** A stretch of a file, and the part of it that has not been searched yet. */
interface Stretch {
  text: string
  firstLine: number
  from: number
  to: number
}

export async function searchSpill(call: ProxyCall, file: string, weighed: WeighedQuestion): Promise<{ found?: SpillPassage; isGarbled: boolean }> {
  const search = new PassageSearch(weighed)
  let best: SpillPassage | undefined
  let garbled = false
  for await (const { text, firstLine, from, to } of stretchesOf(file, call.signal, (read) => (garbled ||= isGarbled(read)))) {
    await forEachYielding(piecesOf(text.slice(from, to + OVERLAP_CHARS)), call.yieldIfBusy, ([piece, offset]) => {
      if (!search.improvesWith(piece, from + offset)) return
      const passage = search.best!
      const start = charBoundary(text, Math.max(0, passage.start - SURROUNDING_CHARS))
      const end = charBoundary(text, passage.end + SURROUNDING_CHARS)
      best = { file, text: text.slice(start, end), firstLine: firstLine + countBreaks(text, start), passage: shifted(passage, -start) }
    })
  }
  const { words } = weighed.question
  const credits = search.best?.credits ?? []
  const isListed = words.length === 0 || words.some(({ telling }, word) => telling && credits[word] === 1)
  return { found: isListed ? best : undefined, isGarbled: garbled }
}

async function* stretchesOf(file: string, signal: AbortSignal, onRead: (text: string) => void): AsyncGenerator<Stretch> {
  let [text, firstLine, from] = ['', 1, 0]
  for await (const read of (await openSpill(file)).createReadStream({ encoding: 'utf8', highWaterMark: READ_BYTES, signal })) {
    onRead(read)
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
