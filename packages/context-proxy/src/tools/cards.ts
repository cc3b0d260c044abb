// The web UI draws the host's search and read cards for any tool, and shows raw JSON for a generic one.
import type { ReadFileLine, SearchLineMatch, ToolResultView } from '@deepseek-ai/dsh-tools'
import { parseCitation } from '@dsh-context/shared'
import type { SlicePage } from '../paging/items.ts'
import type { Matches } from '../paging/matches.ts'
import { stripEscapes } from '../text.ts'

interface CardMatch {
  citation: string
  text: string
  type?: string
  line?: number
}

export function searchCard(tool: string, subject: string | undefined, result: Matches<CardMatch>): ToolResultView {
  const { matches, total, totalIsLowerBound, note } = result
  const files = new Map<string, SearchLineMatch[]>()
  for (const { citation, text, type, line } of matches) {
    const cited = parseCitation(citation)
    const [path, lineNumber] = 'path' in cited ? [cited.path, cited.first] : [`${citation} (${type})`, line ?? cited.seq]
    files.set(path, [...(files.get(path) ?? []), { lineNumber, line: text.replace(/[\r\n]+/g, ' ') }])
  }
  const shown = matches.length < total ? `${matches.length} of ` : ''
  const count = `${shown}${total}${totalIsLowerBound ? '+' : ''} ${total === 1 ? 'match' : 'matches'}`
  return {
    card: 'search',
    shape: 'matches',
    title: [tool, subject, count, note].filter(Boolean).join(' · '),
    files: [...files].map(([path, lines]) => ({ path, matches: lines })),
    // The title gives the full count. Marked as truncated, the card would print the raw JSON under the matches.
    truncated: false,
    total: matches.length,
  }
}

export function readCard(subject: string, { items, next }: SlicePage): ToolResultView {
  const lines: ReadFileLine[] = []
  for (const { citation, type, surface, text } of items) {
    const cited = parseCitation(citation)
    const first = 'path' in cited ? cited.first : lines.length + 1
    const heading = type ? [`── ${citation} (${surface ? `${type}, ${surface}` : type})`] : []
    for (const [index, line] of [...heading, ...stripEscapes(text).split('\n')].entries()) lines.push({ number: first + index, text: line })
  }
  const title = next ? `${subject} (continues)` : subject
  return { card: 'read', title, path: subject, offset: lines[0]?.number ?? 1, lines, totalLines: lines.length }
}
