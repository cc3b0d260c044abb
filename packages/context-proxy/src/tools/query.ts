import * as z from 'zod/mini'
import type { Call } from '../call.ts'
import { type Entry, surfaceAt, SURFACES, TEXT_TYPES } from '../history/entry.ts'
import { type Admits, type Found, matchEntry } from '../history/match.ts'
import { phrase } from '../history/phrase.ts'
import { readScope } from '../history/scope.ts'
import { describeEntry } from '../history/window.ts'
import { forEachYielding } from '@dsh-context/shared'
import { compare, type Position } from '../paging/cursor.ts'
import { excerpt } from '../paging/excerpt.ts'
import { type Matches, matchesSchema, pageOfMatches } from '../paging/matches.ts'
import { pointersOf } from '../spills/pointers.ts'
import { integer, listOf, needle, nextPage, optional, word } from './arguments.ts'
import { searchCard } from './cards.ts'
import type { Tool } from './define.ts'
import { parentHint } from './hints.ts'

const DEFAULT_LIMIT = 20
const SNIPPET_CHARS = 300

const parameters = z.strictObject({
  text: optional(needle, 'Literal phrase, any case'),
  types: optional(listOf(z.string()), 'e.g. user/message, assistant/message, tool/call, tool/result'),
  surface: optional(listOf(z.pipe(z.string().check(z.toLowerCase()), z.enum(SURFACES)))).check(
    z.meta({ type: 'string', enum: [...SURFACES], description: 'shadowed: compacted away' }),
  ),
  from: optional(integer(0), 'First seq'),
  to: optional(integer(0), 'Last seq'),
  tool: optional(word, 'Tool name'),
  session: optional(word, '"parent", "workspace" or an id; default this one'),
  limit: optional(integer(1)),
  cursor: nextPage,
})

const match = z.object({ citation: z.string(), seq: z.int(), type: z.string(), surface: z.enum(SURFACES), text: z.string() })

type Args = z.output<typeof parameters>
type Match = z.output<typeof match>
type Hit = Found & { entry: Entry }

export const query: Tool<Args, Matches<Match>> = {
  name: 'context_query',
  description:
    'Find earlier messages, tool calls and results, even those compacted away. Gives snippets, oldest first; read one with context_slice.',
  parameters,
  result: matchesSchema(match),

  async run(call, args, cursor) {
    const [pinned, ...from] = cursor.position ?? []
    const { entries, asOf, notes, partial } = await readScope(call, args.session, pinned)
    const admits = filterOf(args, asOf)
    const wanted = args.text?.trim() ? phrase(args.text.trim()) : undefined
    const all = await findAll(call, entries, wanted, admits)
    const hits = all.filter((hit) => compare(positionOf(hit), from) >= 0).toSorted((a, b) => compare(positionOf(a), positionOf(b)))
    if (all.length === 0) {
      if (wanted && (await findAll(call, entries, wanted, filterOf({}, asOf))).length > 0) notes.push('The text is there, but outside these filters.')
      if (entries.some((entry) => pointersOf(entry).length > 0)) notes.push('To search spilled output, use context_grep.')
      notes.push(...parentHint(call, args.session))
    }
    return pageOfMatches(
      { hits, total: all.length, partial, notes },
      {
        limit: args.limit ?? DEFAULT_LIMIT,
        maxResultChars: call.config.maxResultChars ?? 8000,
        show: ({ entry, text, at }, room = SNIPPET_CHARS) => ({ ...describeEntry(entry, asOf), text: excerpt(text, at, room) }),
        cursorAt: (hit) => cursor.at([asOf, ...positionOf(hit)]),
      },
    )
  },

  presentCall: ({ text }) => ({ card: 'generic', kind: 'search', title: `Search the conversation${text ? ` for ${text}` : ''}` }),
  presentResult: ({ text }, result) => searchCard('context_query', text, result),
}

async function findAll({ yieldIfBusy }: Call, entries: Entry[], wanted: RegExp | undefined, admits: Admits): Promise<Hit[]> {
  const all: Hit[] = []
  await forEachYielding(entries, yieldIfBusy, (entry) => {
    const found = matchEntry(entry, wanted, admits)
    if (found) all.push({ ...found, entry })
  })
  return all
}

function positionOf({ entry }: Hit): Position {
  return [entry.tick, parseInt(entry.shortId, 16)]
}

function filterOf({ types, surface, from = 0, to = Infinity, tool }: Args, asOf: number): Admits {
  if (from > to) throw new Error(`from (${from}) is after to (${to}). Swap them.`)
  const wantedTypes = types && typesNamed(types)
  return (entry) =>
    entry.tick <= asOf &&
    entry.seq >= from &&
    entry.seq <= to &&
    (!wantedTypes || wantedTypes.includes(entry.type)) &&
    (!surface || surface.includes(surfaceAt(entry, asOf))) &&
    (!tool || entry.tool?.toLowerCase() === tool.toLowerCase())
}

/** A type can also be named by either half (`user`, `result`), or with another separator (`tool_call`). */
function typesNamed(names: string[]): string[] {
  const spelt = names.map((name) => name.toLowerCase().replace(/[_.]/, '/'))
  const types = TEXT_TYPES.filter((type) => [type, ...type.split('/')].some((name) => spelt.includes(name)))
  if (types.length === 0) throw new Error(`No event of those types has text. Use any of ${TEXT_TYPES.join(', ')}.`)
  return types
}
