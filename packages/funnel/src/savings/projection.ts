// The count as a session projection, which the Funnel tab and the links under a turn follow.
import type { Projection } from '@dsh-context/shared/dsh/projections'
import * as z from 'zod/mini'
import { countEvent, emptyCount, type SavingsCount } from './count.ts'
import { type Ledger, LEDGER_KEY } from './ledger.ts'

export function savingsProjection(): Projection<SavingsCount, Ledger> {
  const [text, number, flag] = [z.string(), z.number(), z.boolean()]
  const mayLack = z.partial(z.object({ stockChars: number, leftAt: number, path: text, readAt: number, isPartial: flag })).shape
  const entry = z.object({ seq: number, turn: number, tool: text, subject: text, sentChars: number, tokensSaved: number, enteredAt: number, ...mayLack })
  const ledger = z.object({ entries: z.array(z.array(entry)), requests: number, sentTokens: number, schemaTokens: number })
  const part = z.object({ all: number, ours: number })
  return {
    key: LEDGER_KEY,
    stateVersion: 2,
    stateSchema: z.object({
      ledger,
      context: z.object({ messages: z.array(z.array(z.object({ seq: number, tokens: number }))), messageTokens: number, tools: part, systemPrompt: part }),
      workspace: text,
      forkedAt: number,
      turn: number,
      running: z.array(z.object({ callId: text, tool: text, subject: text, readsBack: flag, readsFile: flag })),
      jobs: z.array(z.object({ id: text, subject: text })),
      fileViews: z.array(z.object({ path: text, seq: number, hidden: z.array(z.tuple([number, number])) })),
      oldSpills: z.object({ folders: z.array(text), counted: z.array(text) }),
    }),
    init: emptyCount,
    apply: countEvent,
    wire: { viewSchema: ledger, view: (count) => count.ledger },
  }
}
