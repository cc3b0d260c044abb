import { CLIP_MARK, COUNTS_MARK, openingNotice, OUTLINE_MARK, parseGap, parseNotice } from '@dsh-context/shared'
import { quotedLineAt } from '../history/quoted.ts'
import { LINE_CHARS, type LineHit } from './hit.ts'
import type { Source } from './sources.ts'

/** The host's words for what it cut. */
const HOST_MARKER = /^(?:\[output truncated; |\[\.\.\. tool result middle pruned |\(Omitted \d+ bytes\. )/

/** Tells which hits only repeat a hit in a more complete copy of the same output, as a view's line repeats its spill's. */
export class CopyFilter {
  #source?: Source
  /** The matching lines of each source in the current group. */
  #lines = new Map<Source, string[]>()
  /** Those that the current source may repeat, as a set and as one text. */
  #known = new Set<string>()
  #joined = ''
  #knowsLongLine = false

  isCopy(source: Source, hit: LineHit): boolean {
    if (source !== this.#source) this.#moveTo(source)
    const line = hit.text.trim()
    if (this.#repeats(source, hit, line)) return true
    this.#lines.get(source)!.push(line)
    return false
  }

  #moveTo(source: Source): void {
    if (source.group !== this.#source?.group) this.#lines.clear()
    this.#source = source
    const lines = [...this.#lines.keys()].filter((earlier) => mayRepeat(source, earlier)).flatMap((earlier) => this.#lines.get(earlier)!)
    this.#known = new Set(lines)
    this.#joined = lines.join('\n')
    this.#knowsLongLine = lines.some((line) => line.length > LINE_CHARS)
    this.#lines.set(source, [])
  }

  #repeats({ entry, position }: Source, hit: LineHit, line: string): boolean {
    // Only a result that follows its spill has a view's markers. In any other text such a line is content.
    if (position.at(-1)! > 0 && (HOST_MARKER.test(line) || parseGap(line) || parseNotice(line))) return true
    if (this.#known.size === 0) return false
    if (this.#known.has(line) || this.#known.has(quotedLineAt(hit.text, hit.at) || line)) return true
    // Outlines and shapes describe the spill in lines of their own, which cannot be compared.
    const view = entry && openingNotice(entry.text)
    if (view && (view.shape || [OUTLINE_MARK, COUNTS_MARK].some((mark) => line.startsWith(mark)))) return true
    // Two excerpts of one long line need not overlap. In a file, only the first line can be what was left of one.
    if (this.#knowsLongLine && (entry || hit.line === 1) && (line.length > LINE_CHARS || line.includes(CLIP_MARK))) return true
    return this.#joined.includes(unclippedPart(hit))
  }
}

/** A program's result may repeat any of its calls, but one of its calls never repeats another. */
function mayRepeat({ rank, origin }: Source, earlier: Source): boolean {
  return earlier.rank < rank && (origin?.role !== 'dispatch' || origin === earlier.origin)
}

/** A view's line may be cleaned or clipped, but the stretch that holds the match is a part of the original. */
function unclippedPart({ text, at }: LineHit): string {
  return (text.slice(0, at).split(CLIP_MARK).at(-1)! + text.slice(at).split(CLIP_MARK, 1)[0]).trim()
}
