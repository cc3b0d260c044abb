// What context_query takes, and the typed value that it gives.
import type { QuotedSource, RecapKind } from '@dsh-context/shared'
import type { Surface } from '../history/entry.ts'
import type { Matches } from '../paging/matches.ts'
import type { Filters } from './exact.ts'

export interface QueryArguments extends Filters {
  text?: string
  recap?: boolean
  session?: string
  order?: 'oldest' | 'newest' | 'best'
  limit?: number
  cursor?: string
}

export interface QueryMatch {
  citation: string
  /** Of a match in a spill, this and the next two are of the result that points at it. */
  seq: number
  type: string
  surface: Surface
  /** Who sent a `user/message`, if it was not the user. */
  from?: string
  call?: string
  ago?: string
  text: string
  result?: { citation: string; text: string }
}

export type RecapItem = QuotedSource & { kind: RecapKind }

export type QueryAnswer = Matches<QueryMatch> & { ranked?: boolean; recap?: RecapItem[] }
