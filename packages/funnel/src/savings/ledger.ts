// What a session saved, result by result. `/funnel` and the Funnel tab both add it up here.
import type { Pages } from './pages.ts'

/** The key of the session projection that brings the ledger to the browser. */
export const LEDGER_KEY = 'dsh-funnel/ledger'

export interface Ledger {
  entries: Pages<LedgerEntry>
  /** How many requests the session has made, and their tokens added up. */
  requests: number
  sentTokens: number
  /** The part of `sentTokens` that described the context tools to the model. */
  schemaTokens: number
}

/** A result that funnel shortened, or that read text back. It holds none of the result's text. */
export interface LedgerEntry {
  seq: number
  turn: number
  tool: string
  /** The call's command, path or pattern, cut to a line. */
  subject: string
  sentChars: number
  /** What DSH would have sent without funnel, after its own caps. Absent from a read-back. */
  stockChars?: number
  /** By how many tokens each request that carries it is smaller. Negative for a read-back. */
  tokensSaved: number
  /** How many requests had been made when it entered the context, and when a compaction took it out. */
  enteredAt: number
  leftAt?: number
  /** Where its hidden lines are: the spill, or the file that was read. */
  path?: string
  /** When that file was read. Absent for a spill. */
  readAt?: number
  /** The host had cut a part of the output before funnel saw it. */
  isPartial?: boolean
}

export function isShortened(entry: LedgerEntry): entry is LedgerEntry & { stockChars: number } {
  return entry.stockChars !== undefined
}

/** How many of a session's `requests` have carried a result. */
export function requestsWith({ enteredAt, leftAt }: LedgerEntry, requests: number): number {
  return (leftAt ?? requests) - enteredAt
}

/** The tokens that a result has saved over all of those requests. Negative for a read-back. */
export function savedBy(entry: LedgerEntry, requests: number): number {
  return entry.tokensSaved * requestsWith(entry, requests)
}

export interface EntrySums {
  count: number
  stockChars: number
  sentChars: number
  tokens: number
}

export function sumsOf(entries: readonly LedgerEntry[], requests: number): EntrySums {
  const sum = (of: (entry: LedgerEntry) => number): number => entries.reduce((total, entry) => total + of(entry), 0)
  return { count: entries.length, stockChars: sum(({ stockChars = 0 }) => stockChars), sentChars: sum(({ sentChars }) => sentChars), tokens: sum((entry) => savedBy(entry, requests)) }
}

export interface SavingsTotals {
  shortened: EntrySums
  readBacks: EntrySums
  /** Net of read-backs and schemas, so it may be negative. */
  savedTokens: number
  /** What the session would have sent without the plugins. */
  stockTokens: number
  /** The saving or the loss as a share of that, to one decimal and without a sign. */
  percent: string
}

export function totalsOf({ entries, requests, sentTokens, schemaTokens }: Ledger): SavingsTotals {
  const all = entries.flat()
  const shortened = sumsOf(all.filter(isShortened), requests)
  const readBacks = sumsOf(all.filter((entry) => !isShortened(entry)), requests)
  const savedTokens = shortened.tokens + readBacks.tokens - schemaTokens
  const stockTokens = sentTokens + savedTokens
  return { shortened, readBacks, savedTokens, stockTokens, percent: ((100 * Math.abs(savedTokens)) / Math.max(1, stockTokens)).toFixed(1) }
}
