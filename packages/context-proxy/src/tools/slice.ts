import { type Citation, parseCitation } from '@dsh-context/shared'
import * as z from 'zod/mini'
import { MAX_WINDOW } from '../fields.ts'
import { findCited } from '../history/citations.ts'
import { sliceEvents } from '../paging/events.ts'
import { draftOfItems, itemsSchema, type SlicePage } from '../paging/items.ts'
import { sliceLines } from '../paging/lines.ts'
import { requireSpill } from '../spills/access.ts'
import { integer, nextPage, optional, word } from './arguments.ts'
import { readCard } from './cards.ts'
import type { Tool } from './define.ts'

const parameters = z.strictObject({
  citation: optional(word, "From a match, or a spill's path:first-last"),
  seq: optional(integer(0), 'Or an event of this session'),
  before: optional(integer(0, MAX_WINDOW), 'Neighbouring events or lines'),
  after: optional(integer(0, MAX_WINDOW)),
  cursor: nextPage,
})

type SliceArguments = z.output<typeof parameters>

export const slice: Tool<SliceArguments, SlicePage> = {
  name: 'context_slice',
  description: 'Read verbatim what context_query or context_grep found, or lines left out of a shortened output.',
  parameters,
  result: itemsSchema,

  async run(call, args, cursor) {
    const { readWindowDefault } = call.config
    const window = { before: args.before ?? readWindowDefault, after: args.after ?? readWindowDefault, cursor }
    const cited = citationIn(args)
    if ('seq' in cited) {
      const { history, seq } = await findCited(call, cited)
      return sliceEvents(call, history, seq, window)
    }
    const first = Math.max(1, cited.first)
    if (cited.last < first) throw new Error('Lines count from 1, and a range runs forwards. Cite path:first-last.')
    return sliceLines(call, await requireSpill(call, cited.path), { ...cited, first }, window)
  },

  quoting: { draftOf: draftOfItems, valueOf: ({ sources, next }) => ({ items: sources, next }) },
  presentCall: (args) => ({ card: 'generic', kind: 'read', title: `Read back ${subjectOf(args)}` }),
  presentResult: (args, result) => readCard(subjectOf(args), result),
}

function citationIn({ citation, seq }: SliceArguments): Citation {
  const cited = citation ? parseCitation(citation) : seq === undefined ? undefined : { seq }
  if (cited && ('seq' in cited || /[\\/.]/.test(cited.path))) return cited
  throw new Error('Give a citation (session:ID:SEQ, PATH:LINE or PATH:FIRST-LAST) or a seq. context_query and context_grep find them.')
}

function subjectOf({ citation, seq }: SliceArguments): string {
  return citation ?? (seq === undefined ? 'the next page' : `event ${seq}`)
}
