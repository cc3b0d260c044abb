import { RECAP_KINDS } from '@dsh-context/shared'
import * as z from 'zod/mini'
import { originShape, resultStartShape } from '../history/describe.ts'
import { SURFACES } from '../history/entry.ts'
import type { Drafted } from '../paging/draft.ts'
import type { SliceItem } from '../paging/items.ts'
import type { QueryAnswer, QueryArguments, RecapItem } from '../search/answer.ts'
import { withPassagesInJson } from '../search/guards.ts'
import { flag, integer, listOf, matchesSchema, needle, nextPage, optional, word } from './schemas.ts'
import { readCard, searchCard } from './cards.ts'
import type { Tool } from './define.ts'

const RECAP_TITLE = 'Recap of the conversation'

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
  recap: optional(flag),
})

const match = z.object({
  citation: z.string(),
  seq: z.int(),
  type: z.string(),
  // The model's text leaves `log-only` out, and a guard's change makes the value anew from that text.
  surface: z.prefault(z.enum(SURFACES), 'log-only'),
  from: optional(z.string(), 'Who sent a user/message, if not the user'),
  ...originShape,
  text: z.string(),
  ...resultStartShape,
})

const recapItem = z.object({
  citation: z.string(),
  kind: z.enum(RECAP_KINDS),
  text: z.string(),
  question: z.optional(z.string()),
  path: z.optional(z.string()),
  call: z.optional(z.string()),
  status: z.optional(z.string()),
  omitted: z.optional(z.int()),
  resumes: z.optional(z.boolean()),
  continues: z.optional(z.boolean()),
})

export const query: Tool<QueryArguments, QueryAnswer> = {
  name: 'context_query',
  description:
    'Find earlier messages, calls and output, even if compacted away. Exact matches, or else ranked by words. Read one with context_slice. ' +
    "After a compaction (a summary has replaced earlier turns), first call it with recap: true for the user's exact words and rules, the files you wrote and saved outputs.",
  parameters,
  result: matchesSchema(match, { ranked: optional(z.boolean(), 'These are not exact matches'), recap: z.optional(z.array(recapItem)) }),
  async run(call, args, cursor): Promise<Drafted<QueryAnswer>> {
    return args.recap ? (await import('../recap/run.ts')).runRecap(call, args, cursor) : (await import('../search/run.ts')).runQuery(call, args, cursor)
  },
  valueIn: ({ sources, ...facts }) => ({ matches: [], ...facts, recap: sources }),
  finish: (text, { recap }) => (recap ? text : withPassagesInJson(text)),
  presentCall: ({ text, recap }) => ({ card: 'generic', kind: 'search', title: recap ? RECAP_TITLE : `Search the conversation${text ? ` for ${text}` : ''}` }),
  presentResult: ({ text }, result) => (result.recap ? readCard(RECAP_TITLE, { items: result.recap.map(asCardItem), next: result.next }) : searchCard('context_query', text, result)),
}

function asCardItem({ citation, kind, text, question, path, call, status }: RecapItem): SliceItem {
  return { citation, type: kind, text: [question, text, path, call, status].filter(Boolean).join('\n') }
}

function inAnyCase<const Value extends string>(values: readonly Value[]): z.ZodMiniType<Value> {
  return z.pipe(z.string().check(z.toLowerCase()), z.enum(values)) as z.ZodMiniType<Value>
}
