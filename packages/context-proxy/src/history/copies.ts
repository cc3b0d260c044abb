// Which lines are copies of others. Both searches use this, so that one fact is one match however often the log repeats it.
import { CLIP_MARK } from '@dsh-context/shared'
import { stripEscapes } from '../text.ts'
import { type HistoryEntry, unescapeJson } from './entry.ts'

const MAX_LINE_CHARS = 2000
/** Escapes are matched too, so that a quote or an `n` after a backslash of the text is no edge. */
const EDGE_OR_ESCAPE = /\\.|"/g

/** A pruned result repeats its original, and a program's result may repeat its calls. Two calls of one program are never copies of each other. */
export function mayRepeat(later: HistoryEntry, earlier: HistoryEntry): boolean {
  return later.exchange === earlier.exchange && later.seq > earlier.seq && (later.role === 'result' || later.role === 'relog')
}

/** Whether `original` has the line whose match is at `at`. A copy may be clipped, or quoted as JSON. */
export function isCopiedFrom(original: string, line: string, at: number): boolean {
  const unclipped = line.slice(0, at).split(CLIP_MARK).at(-1)! + line.slice(at).split(CLIP_MARK, 1)[0]
  return original.includes(unclipped.trim()) || original.includes(quotedLineAt(line, at) || line)
}

/** A program that returns a call's value logs that output again, as a JSON string. This is the line of it that holds `at`. */
function quotedLineAt(json: string, at: number): string | undefined {
  const from = Math.max(0, at - MAX_LINE_CHARS)
  const near = json.slice(from, at + MAX_LINE_CHARS)
  const edges = [...near.matchAll(EDGE_OR_ESCAPE)].filter(([edge]) => edge === '"' || edge === '\\n')
  const next = edges.findIndex(({ index }) => from + index >= at)
  const [opening, closing] = [edges[next - 1], edges[next]]
  // A string without a line break is more likely a word of the program's own.
  if (!opening || !closing || (opening[0] === '"' && closing[0] === '"')) return undefined
  return stripEscapes(unescapeJson(near.slice(opening.index + opening[0].length, closing.index))).trim()
}
