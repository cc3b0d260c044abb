import { type Citation, parseCitation } from '@dsh-context/shared'
import * as z from 'zod/mini'
import { MAX_WINDOW } from '../fields.ts'
import { namedSession } from '../history/access.ts'
import { readHistory } from '../history/scope.ts'
import { sliceEvents } from '../history/window.ts'
import { type Items, itemsSchema } from '../paging/items.ts'
import { requireSpill } from '../spills/access.ts'
import { sliceLines } from '../spills/window.ts'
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

type Args = z.output<typeof parameters>

export const slice: Tool<Args, Items> = {
  name: 'context_slice',
  description: 'Read verbatim what context_query or context_grep found, or lines left out of a shortened output.',
  parameters,
  result: itemsSchema,

  async run(call, args, cursor) {
    const { readWindowDefault, maxResultChars = 8000 } = call.config
    const window = { before: args.before ?? readWindowDefault, after: args.after ?? readWindowDefault, cursor, maxResultChars }
    const cited = citationOf(args)
    if ('seq' in cited) return sliceEvents(await readHistory(call, await namedSession(call, cited.session)), cited.seq, window)
    const first = Math.max(1, cited.first)
    if (cited.last < first) throw new Error('Lines count from 1, and a range runs forwards. Cite path:first-last.')
    return sliceLines(await requireSpill(call, cited.path), { ...cited, first }, window, call.signal)
  },

  presentCall: (args) => ({ card: 'generic', kind: 'read', title: `Read back ${subjectOf(args)}` }),
  presentResult: (args, result) => readCard(subjectOf(args), result),
}

function citationOf({ citation, seq }: Args): Citation {
  const cited = citation ? parseCitation(citation) : seq === undefined ? undefined : { seq }
  if (cited && ('seq' in cited || /[\\/.]/.test(cited.path))) return cited
  throw new Error('Give a citation (session:ID:SEQ, PATH:LINE or PATH:FIRST-LAST) or a seq. context_query and context_grep find them.')
}

function subjectOf({ citation, seq }: Args): string {
  return citation ?? (seq === undefined ? 'the next page' : `event ${seq}`)
}
