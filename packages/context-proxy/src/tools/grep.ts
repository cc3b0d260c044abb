import { citeEvent, citeLines } from '@dsh-context/shared'
import * as z from 'zod/mini'
import { showLines } from '../grep/hit.ts'
import { searchAsMeant } from '../grep/pattern-fallback.ts'
import type { Pattern } from '../grep/pattern.ts'
import { findRipgrep } from '../grep/ripgrep.ts'
import { type Collected, collectHits, type Hit, positionOf } from '../grep/search.ts'
import { everything, oneSpill } from '../grep/target.ts'
import { type Matches, matchesSchema, pageOfMatches } from '../paging/matches.ts'
import { flag, integer, needle, nextPage, optional, word } from './arguments.ts'
import { searchCard } from './cards.ts'
import type { Tool } from './define.ts'
import { fileReadHint, parentHint } from './hints.ts'

const DEFAULT_LIMIT = 50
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
  type: optional(z.string()),
  line: optional(z.int(), 'Within an event'),
  text: z.string(),
  before: optional(z.array(z.string())),
  after: optional(z.array(z.string())),
})

type Args = z.output<typeof parameters>
type Match = z.output<typeof match>

export const grep: Tool<Args, Matches<Match>> = {
  name: 'context_grep',
  description:
    'Search the full text of shortened tool output (spill files) and the conversation. Gives lines, newest first; read on with context_slice.',
  parameters,
  result: matchesSchema(match),

  async run(call, args, cursor) {
    const [pinned, ...from] = cursor.position ?? []
    const found = await findRipgrep(call)
    const target = args.path ? oneSpill(call, args.path, args.session, found) : everything(call, args.session, pinned, found)
    const { entries, sources, asOf, notes, partial } = await target
    const ripgrep = typeof found === 'string' ? undefined : found
    const search = (pattern: Pattern): Promise<Collected> => collectHits(call, { ripgrep, sources, pattern, context: args.context ?? 0, from })
    const { hits, total, stopped, note } = await searchAsMeant(args, search)
    if (note) notes.unshift(note)
    if (total === 0 && !args.path) notes.push(...parentHint(call, args.session), ...fileReadHint(entries))
    return pageOfMatches(
      { hits, total, partial: partial || stopped, notes },
      {
        limit: Math.min(args.limit ?? DEFAULT_LIMIT, stopped ? hits.length - 1 : Infinity),
        maxResultChars: call.config.maxResultChars ?? 8000,
        show,
        cursorAt: (hit) => cursor.at([asOf, ...positionOf(hit)]),
      },
    )
  },

  presentCall: ({ pattern, path }) => ({ card: 'generic', kind: 'search', title: `Search ${path ?? 'earlier output'} for ${pattern}` }),
  presentResult: ({ pattern }, result) => searchCard('context_grep', pattern, result),
}

function show(hit: Hit, room?: number): Match {
  const { entry, spill } = hit.source
  if (!entry) return { citation: citeLines(spill!.file, hit.line), ...showLines(hit, room) }
  return { citation: citeEvent(entry.shortId, entry.seq), type: entry.type, line: hit.line, ...showLines(hit, room) }
}
