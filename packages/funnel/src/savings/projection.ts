// The count as a session projection, which the Funnel tab and the links under a turn follow.
import type { Projection } from '@dsh-context/shared/dsh/projections'
import * as z from 'zod/mini'
import { countEvent, emptyCount, type SavingsCount } from './count.ts'
import { type Ledger, LEDGER_KEY } from './ledger.ts'

export function savingsProjection(): Projection<SavingsCount, Ledger> {
  const [text, number, flag] = [z.string(), z.number(), z.boolean()]
  const ofShortened = { stockChars: z.optional(number), path: z.optional(text), isPartial: z.optional(flag) }
  const entry = z.object({ seq: number, turn: number, tool: text, subject: text, sentChars: number, ...ofShortened })
  const ledger = z.array(z.array(entry))
  const running = z.array(z.object({ callId: text, tool: text, subject: text, readsBack: flag, readsFile: flag }))
  const texts = z.array(text)
  return {
    key: LEDGER_KEY,
    stateVersion: 1,
    stateSchema: z.object({ ledger, workspace: text, running, shortenedFiles: texts, oldSpillFolders: texts, oldSpills: texts }),
    init: emptyCount,
    apply: countEvent,
    wire: { viewSchema: ledger, view: (count) => count.ledger },
  }
}
