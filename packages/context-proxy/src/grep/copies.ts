import { parseNotice } from '@dsh-context/shared'
import { ELLIPSIS } from '../page/excerpt.ts'
import { LINE_CHARS, type LineHit } from './hit.ts'
import type { Source } from './sources.ts'

/** Funnel's gaps, and the host's words for what it cut. */
const MARKER = /^(?:\[… lines? \d|\[output truncated; |\[\.\.\. tool result middle pruned |\(Omitted \d+ bytes\. )/
const CLIP_MARK = `[${ELLIPSIS}]`
const OUTLINE_ENTRY = /^(?:@\d+ |\[not shown: )/
const FUNNEL_VIEW = '[funnel: '
const JSON_SHAPE = `${FUNNEL_VIEW}JSON shape`

/** Tells which hits only repeat a hit in a more complete copy of the same output, as a view's line repeats its spill's. */
export class CopyFilter {
  #source?: Source
  /** The matching lines of the group's earlier ranks, as a set and as one text, and of its current rank. */
  #known = new Set<string>()
  #joined = ''
  #current: string[] = []
  #knowsLongLine = false

  isCopy(source: Source, hit: LineHit): boolean {
    this.#moveTo(source)
    const line = hit.text.trim()
    if (this.#repeats(source, hit, line)) return true
    this.#current.push(line)
    return false
  }

  #moveTo(source: Source): void {
    const previous = this.#source
    this.#source = source
    if (source.group === previous?.group && source.rank === previous.rank) return
    const lines = source.group === previous?.group ? [...this.#known, ...this.#current] : []
    this.#known = new Set(lines)
    this.#joined = lines.join('\n')
    this.#knowsLongLine = lines.some((line) => line.length > LINE_CHARS)
    this.#current = []
  }

  #repeats({ entry, position }: Source, hit: LineHit, line: string): boolean {
    // Only a result that follows its spill has a view's markers. In any other text such a line is content.
    if (position.at(-1)! > 0 && (MARKER.test(line) || parseNotice(line))) return true
    if (this.#known.size === 0) return false
    if (this.#known.has(line)) return true
    // Outlines and shapes describe the spill in lines of their own, which cannot be compared.
    if (entry?.text.startsWith(JSON_SHAPE) || (entry?.text.startsWith(FUNNEL_VIEW) && OUTLINE_ENTRY.test(line))) return true
    // Two excerpts of one long line need not overlap. In a file, only the first line can be what was left of one.
    if (this.#knowsLongLine && (entry || hit.line === 1) && (line.length > LINE_CHARS || line.includes(CLIP_MARK))) return true
    return this.#joined.includes(unclippedPart(hit))
  }
}

/** A view's line may be cleaned or clipped, but the stretch that holds the match is a part of the original. */
function unclippedPart({ text, at }: LineHit): string {
  return (text.slice(0, at).split(CLIP_MARK).at(-1)! + text.slice(at).split(CLIP_MARK, 1)[0]).trim()
}
