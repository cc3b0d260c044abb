import type { FindFile } from '@dsh-context/shared/client/files.ts'
import type { Ledger, LEDGER_KEY } from '../savings/ledger.ts'
import type { FunnelTranslate } from './strings.ts'

export interface SessionSources {
  findFile: FindFile
  /** The result of that event, as the model got it. */
  resultText(seq: number): Promise<string | undefined>
}

/** What funnel's components in a conversation are given. */
export interface SessionProps extends SessionSources {
  t: FunnelTranslate
  /** Undefined from an install until the page is loaded again. */
  useProjection(key: typeof LEDGER_KEY): Ledger | undefined
}
