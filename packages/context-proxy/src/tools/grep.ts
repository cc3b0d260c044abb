import { citeEvent, citeLines, parseCitation } from '@dsh-context/shared'
import * as z from 'zod'
import type { Call } from '../call.ts'
import { showLines } from '../grep/hit.ts'
import { compilePattern, PatternError } from '../grep/pattern.ts'
import { findRipgrep, type Ripgrep } from '../grep/ripgrep.ts'
import { type Collected, collectHits, type Hit, positionOf } from '../grep/search.ts'
import { listSources, openSpills, type Source } from '../grep/sources.ts'
import { readScope, type Scope } from '../history/scope.ts'
import { type Matches, matchesSchema, pageOfMatches } from '../page/matches.ts'
import { requireSpill } from '../spills/access.ts'
import { flag, integer, needle, nextPage, word } from './arguments.ts'
import { searchCard } from './cards.ts'
import type { Tool } from './define.ts'

const DEFAULT_LIMIT = 50
const MAX_CONTEXT_LINES = 100

const parameters = z.strictObject({
  pattern: needle.describe('ripgrep regex'),
  path: word.optional().describe('One spill file; omit to search all'),
  literal: flag.optional(),
  caseSensitive: flag.optional(),
  context: integer(0, MAX_CONTEXT_LINES).optional().describe('Lines around each match'),
  session: word.optional().describe('As in context_query'),
  limit: integer(1).optional(),
  cursor: nextPage,
})

const match = z.object({
  citation: z.string(),
  type: z.string().optional(),
  line: z.int().optional().describe('Within an event'),
  text: z.string(),
  before: z.array(z.string()).optional(),
  after: z.array(z.string()).optional(),
})

type Args = z.output<typeof parameters>
type Match = z.output<typeof match>
type Target = Omit<Scope, 'entries'> & { sources: Source[] }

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
    const { sources, asOf, notes, partial } = await target
    const ripgrep = typeof found === 'string' ? undefined : found
    async function search(literal: boolean): Promise<Collected> {
      const pattern = compilePattern(args.pattern, literal, args.caseSensitive ?? false)
      return collectHits(call, { ripgrep, sources, pattern, context: args.context ?? 0, from })
    }
    const { hits, total, stopped } = await search(args.literal ?? false).catch((error) => {
      if (!(error instanceof PatternError)) throw error
      notes.unshift(`Searched literally: the pattern is not a valid regex (${error.message}).`)
      return search(true)
    })
    return pageOfMatches(
      { hits, total, partial: partial || stopped, notes },
      {
        limit: Math.min(args.limit ?? DEFAULT_LIMIT, stopped ? hits.length - 1 : Infinity),
        maxResultChars: call.config.maxResultChars,
        show,
        cursorAt: (hit) => cursor.at([asOf, ...positionOf(hit)]),
      },
    )
  },

  presentCall: ({ pattern, path }) => ({ card: 'generic', kind: 'search', title: `Search ${path ?? 'earlier output'} for ${pattern}` }),
  presentResult: ({ pattern }, result) => searchCard('context_grep', pattern, result),
}

async function oneSpill(call: Call, path: string, session: string | undefined, ripgrep: Ripgrep | string): Promise<Target> {
  const cited = parseCitation(path)
  const spill = await requireSpill(call, 'path' in cited ? cited.path : path, session)
  if (typeof ripgrep === 'string') throw new Error(`The spill cannot be searched: ${ripgrep}. Read its lines with context_slice.`)
  return { sources: [{ spill, position: [], group: spill, rank: 0 }], asOf: 0, notes: [], partial: false }
}

async function everything(call: Call, session: string | undefined, pinned: number | undefined, ripgrep: Ripgrep | string): Promise<Target> {
  const { entries, asOf, notes, partial } = await readScope(call, session, pinned)
  const sources = await listSources(entries, asOf, call.pace)
  if (typeof ripgrep === 'string') {
    notes.push(`Spill files were not searched, and the pattern was taken literally: ${ripgrep}.`)
    return { sources, asOf, notes, partial: partial || sources.some(({ path }) => path) }
  }
  const lost = await openSpills(call, sources)
  if (lost > 0) notes.push(`Not searched: ${lost} spill ${lost === 1 ? 'file that is' : 'files that are'} gone (expired or deleted).`)
  else if (!sources.some(({ spill }) => spill)) notes.push('No spill files: only the conversation was searched.')
  return { sources, asOf, notes, partial }
}

function show(hit: Hit, room?: number): Match {
  const { entry, spill } = hit.source
  if (!entry) return { citation: citeLines(spill!.cited, hit.line), ...showLines(hit, room) }
  return { citation: citeEvent(entry.shortId, entry.seq), type: entry.type, line: hit.line, ...showLines(hit, room) }
}
