import { parseCitation, type QuotedPage } from '@dsh-context/shared'
import * as z from 'zod/mini'
import { MAX_WINDOW } from '../fields.ts'
import { originShape, resultStartShape } from '../history/describe.ts'
import { SURFACES } from '../history/entry.ts'
import type { SlicePage } from '../paging/items.ts'
import type { SliceArguments } from '../paging/slice.ts'
import { readCard } from './cards.ts'
import type { Tool } from './define.ts'
import { integer, nextPage, optional, word } from './schemas.ts'

const parameters = z.strictObject({
  citation: optional(word, "From a match, or a spill's path:first-last"),
  seq: optional(integer(0), 'Or an event of this session'),
  before: optional(integer(0, MAX_WINDOW), 'Neighbouring events or lines'),
  after: optional(integer(0, MAX_WINDOW)),
  cursor: nextPage,
})

const item = z.object({
  citation: z.string(),
  seq: z.optional(z.int()),
  type: z.optional(z.string()),
  surface: z.optional(z.enum(SURFACES)),
  ...originShape,
  text: z.string(),
  continues: optional(z.boolean(), 'The next page starts with the rest of this text'),
  ...resultStartShape,
})

export const slice: Tool<SliceArguments, SlicePage> = {
  name: 'context_slice',
  description: 'Read verbatim what context_query or context_grep found, or lines left out of a shortened output.',
  parameters,
  result: z.object({ items: z.array(item), next: z.optional(z.string()), note: z.optional(z.string()) }),
  run: async (call, args, cursor) => (await import('../paging/slice.ts')).runSlice(call, args, cursor),
  valueIn: itemsIn,
  presentCall: (args) => ({ card: 'generic', kind: 'read', title: `Read back ${subjectOf(args)}` }),
  presentResult: (args, result) => readCard(subjectOf(args), result),
}

function itemsIn({ sources, ...facts }: QuotedPage): unknown {
  const items = sources.map((source) => {
    const cited = parseCitation(source.citation)
    return 'seq' in cited ? { surface: 'log-only', ...source, seq: cited.seq } : source
  })
  return { items, ...facts }
}

function subjectOf({ citation, seq }: SliceArguments): string {
  return citation ?? (seq === undefined ? 'the next page' : `event ${seq}`)
}
