// One output is kept in several places: a view, its spill, the host's files, a pruned copy. A line of it is one match.
import { CLIP_MARK, HOST_CUT_LINE, noticeOf, OWN_ROW_MARK, parseGap, parseNotice, spillLayoutOf, splitMarkers } from '@dsh-context/shared'
import { isCopiedFrom, mayRepeat } from '../history/copies.ts'
import { jobOf } from '../history/unsearched.ts'
import { pointersOf } from '../spills/pointers.ts'
import { type GrepHit, LINE_CHARS } from './hits.ts'
import type { GrepSource } from './sources.ts'

/** Tells which hits only repeat a hit in a more complete copy of the same output. Such a copy is searched first. */
export class CopyFilter {
  #source?: GrepSource
  /** The matching lines of each source of the current call's output. */
  #lines = new Map<GrepSource, string[]>()
  #job?: string
  /** Each spill of a background job may hold its output from the start. */
  #jobLines = new Set<string>()
  #isCopy: (hit: GrepHit) => boolean = () => false

  isCopy(hit: GrepHit): boolean {
    const { source } = hit
    if (source !== this.#source) {
      if (source.origin?.exchange !== this.#source?.origin?.exchange) this.#lines.clear()
      this.#source = source
      this.#job = source.spill && source.origin && jobOf(source.origin)
      this.#isCopy = copyTestFor(source, [...this.#lines].filter(([earlier]) => isFullerThan(earlier, source)))
      this.#lines.set(source, [])
    }
    if (this.#isCopy(hit)) return true
    if (source.origin?.exchange) this.#lines.get(source)!.push(hit.text.trim())
    const known = this.#jobLines.size
    return this.#job !== undefined && this.#jobLines.add(`${this.#job}:${hit.line}:${hit.text}`).size === known
  }
}

function isFullerThan(earlier: GrepSource, { rank, origin }: GrepSource): boolean {
  return earlier.rank < rank && origin !== undefined && (earlier.origin === origin || mayRepeat(origin, earlier.origin!))
}

function copyTestFor({ spill, origin }: GrepSource, fuller: [GrepSource, string[]][]): (hit: GrepHit) => boolean {
  // A gap or a notice is our mark only in a text that was cut. Elsewhere such a line is real output.
  const isCut = spill ? spillLayoutOf(spill.file) === 'host-spill' : origin!.role === 'relog' || pointersOf(origin!).length > 0
  const lines = fuller.flatMap(([, matching]) => matching)
  if (lines.length === 0) return ({ text }) => isCut && isCutMark(text)
  // A view regroups and describes the lines of its spill, so the two cannot be compared. Only the host's markers are its own.
  if (!spill && noticeOf(origin!.text)?.spillPath && fuller.some(([earlier]) => earlier.spill)) {
    const markers = splitMarkers(origin!.text).closing.split('\n')
    return ({ text }) => !markers.includes(text)
  }
  const [known, joined, knowsLongLine] = [new Set(lines), lines.join('\n'), lines.some((line) => line.length > LINE_CHARS)]
  return ({ text, at, line }) => {
    if ((isCut && isCutMark(text)) || known.has(text.trim())) return true
    // Two excerpts of one long line need not overlap. In a file, only the first line can be the rest of a line that was cut.
    if (knowsLongLine && (!spill || line === 1) && (text.length > LINE_CHARS || text.includes(CLIP_MARK))) return true
    return isCopiedFrom(joined, text, at)
  }
}

function isCutMark(line: string): boolean {
  return HOST_CUT_LINE.test(line) || line.startsWith(OWN_ROW_MARK) || !!(parseGap(line) ?? parseNotice(line))
}
