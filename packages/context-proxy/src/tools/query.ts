import * as z from 'zod/mini'
import { originShape, resultStartShape } from '../history/describe.ts'
import { SURFACES } from '../history/entry.ts'
import { withPassagesInJson } from '../search/guards.ts'
import type { QueryAnswer, QueryArguments } from '../search/run.ts'
import { integer, listOf, matchesSchema, needle, nextPage, optional, word } from './schemas.ts'
import { searchCard } from './cards.ts'
import type { Tool } from './define.ts'

const parameters = z.strictObject({
  text: optional(needle, 'Phrase or question'),
  types: optional(listOf(z.string()), 'e.g. user/message, tool/call, tool/result'),
  surface: optional(listOf(inAnyCase(SURFACES))).check(z.meta({ type: 'string', enum: [...SURFACES], description: 'shadowed: compacted away' })),
  from: optional(integer(0), 'First seq'),
  to: optional(integer(0)),
  tool: optional(word),
  session: optional(word, '"parent", "workspace" or an id'),
  order: optional(inAnyCase(['oldest', 'newest', 'best'])),
  limit: optional(integer(1)),
  cursor: nextPage,
})

const match = z.object({
  citation: z.string(),
  seq: z.int(),
  type: z.string(),
  surface: z.enum(SURFACES),
  ...originShape,
  text: z.string(),
  ...resultStartShape,
})

export const query: Tool<QueryArguments, QueryAnswer> = {
  name: 'context_query',
  description: 'Find earlier messages, calls and output, even if compacted away. Exact matches, or else ranked by words. Read one with context_slice.',
  parameters,
  result: matchesSchema(match, { ranked: optional(z.boolean(), 'These are not exact matches') }),
  run: async (call, args, cursor) => (await import('../search/run.ts')).runQuery(call, args, cursor),
  finish: withPassagesInJson,
  presentCall: ({ text }) => ({ card: 'generic', kind: 'search', title: `Search the conversation${text ? ` for ${text}` : ''}` }),
  presentResult: ({ text }, result) => searchCard('context_query', text, result),
}

function inAnyCase<const Value extends string>(values: readonly Value[]): z.ZodMiniType<Value> {
  return z.pipe(z.string().check(z.toLowerCase()), z.enum(values)) as z.ZodMiniType<Value>
}
