// What a session saved, result by result. `/funnel` and the Funnel tab both add it up here.

/** The key of the session projection that brings the ledger to the browser. */
export const LEDGER_KEY = 'dsh-funnel/ledger'

export const CHARS_PER_TOKEN = 4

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
  /** The spill, or the file that was read. */
  path?: string
  /** The host had cut a part of the output before funnel saw it. */
  isPartial?: boolean
}

/** In pages, so that adding an entry copies one page and not the whole list. */
export type Ledger = LedgerEntry[][]

const PAGE_ENTRIES = 128

export function withEntry(ledger: Ledger, entry: LedgerEntry): Ledger {
  const last = ledger.at(-1)
  return last && last.length < PAGE_ENTRIES ? ledger.with(ledger.length - 1, [...last, entry]) : [...ledger, [entry]]
}

export function isShortened(entry: LedgerEntry): entry is LedgerEntry & { stockChars: number } {
  return entry.stockChars !== undefined
}

/** Negative for a read-back. */
export function savedBy({ stockChars = 0, sentChars }: LedgerEntry): number {
  return stockChars - sentChars
}

export interface SavingsTotals {
  results: number
  stockChars: number
  sentChars: number
  readBacks: number
  readBackChars: number
  /** Net of read-backs. */
  savedChars: number
}

export function totalsOf(entries: readonly LedgerEntry[]): SavingsTotals {
  const totals = { results: 0, stockChars: 0, sentChars: 0, readBacks: 0, readBackChars: 0, savedChars: 0 }
  for (const entry of entries) {
    totals.savedChars += savedBy(entry)
    if (isShortened(entry)) {
      totals.results += 1
      totals.stockChars += entry.stockChars
      totals.sentChars += entry.sentChars
    } else {
      totals.readBacks += 1
      totals.readBackChars += entry.sentChars
    }
  }
  return totals
}

export function tokensIn(chars: number): number {
  return Math.round(chars / CHARS_PER_TOKEN)
}
