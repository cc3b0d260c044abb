import { citeLines, parseCitation, parseNumberedLines, type QuotedPage } from '@dsh-context/shared'
import * as z from 'zod/mini'
import type { GrepMatch } from '../grep/page.ts'
import type { GrepArguments } from '../grep/search.ts'
import { originShape } from '../history/describe.ts'
import type { Matches } from '../paging/matches.ts'
import { flag, integer, matchesSchema, needle, nextPage, optional, word } from './schemas.ts'
import { searchCard } from './cards.ts'
import type { Tool } from './define.ts'

const MAX_CONTEXT_LINES = 100

const parameters = z.strictObject({
  pattern: needle.check(z.describe('ripgrep regex')),
  path: optional(word, 'One spill file; omit to search all'),
  literal: optional(flag),
  caseSensitive: optional(flag),
  context: optional(integer(0, MAX_CONTEXT_LINES), 'Lines around each match'),
  session: optional(word, 'As in context_query'),
  limit: optional(integer(1)),
  cursor: nextPage,
})

const match = z.object({
  citation: z.string(),
  type: z.optional(z.string()),
  line: optional(z.int(), 'Within an event'),
  ...originShape,
  text: z.string(),
  before: z.optional(z.array(z.string())),
  after: z.optional(z.array(z.string())),
})

export const grep: Tool<GrepArguments, Matches<GrepMatch>> = {
  name: 'context_grep',
  description: 'Search the full text of shortened tool output (spill files) and the conversation, newest first. Read on with context_slice.',
  parameters,
  result: matchesSchema(match),
  run: async (call, args, cursor) => (await import('../grep/search.ts')).runGrep(call, args, cursor),
  valueIn: matchesIn,
  presentCall: ({ pattern, path }) => ({ card: 'generic', kind: 'search', title: `Search ${path ?? 'earlier output'} for ${pattern}` }),
  presentResult: ({ pattern }, result) => searchCard('context_grep', pattern, result),
}

function matchesIn({ sources, total = 0, ...facts }: QuotedPage, { context = 0 }: GrepArguments): Matches<GrepMatch> {
  const matches = sources.flatMap(({ text: quoted, more: _more, ...source }) => {
    const cited = parseCitation(source.citation)
    const lines = parseNumberedLines(quoted)
    const between = (first: number, last: number): string[] => lines.filter(({ line = NaN }) => line >= first && line <= last).map(({ text }) => text)
    return lines.flatMap(({ line = 0, isMatch, text }) => {
      if (!isMatch) return []
      const [before, after] = [between(line - context, line - 1), between(line + 1, line + context)]
      const place = 'path' in cited ? { citation: citeLines(cited.path, line) } : { line }
      return { ...source, ...place, text, ...(before.length > 0 && { before }), ...(after.length > 0 && { after }) }
    })
  })
  return { matches, total, ...facts }
}
