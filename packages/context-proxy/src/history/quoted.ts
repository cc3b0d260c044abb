import { stripEscapes } from '../escapes.ts'
import { unescapeJson } from './entry.ts'

const MAX_LINE_CHARS = 2000
/** Escapes are matched too, so that a quote or an `n` after a backslash of the text is no edge. */
const EDGE_OR_ESCAPE = /\\.|"/g

/** A program that returns a call's value logs that output again, as a JSON string. This is the line of it that holds `at`. */
export function quotedLineAt(json: string, at: number): string | undefined {
  const from = Math.max(0, at - MAX_LINE_CHARS)
  const near = json.slice(from, at + MAX_LINE_CHARS)
  const edges = [...near.matchAll(EDGE_OR_ESCAPE)].filter(([edge]) => edge === '"' || edge === '\\n')
  const next = edges.findIndex(({ index }) => from + index >= at)
  const [opening, closing] = [edges[next - 1], edges[next]]
  // A string without a line break is more likely a word of the program's own.
  if (!opening || !closing || (opening[0] === '"' && closing[0] === '"')) return undefined
  return stripEscapes(unescapeJson(near.slice(opening.index + opening[0].length, closing.index))).trim()
}
