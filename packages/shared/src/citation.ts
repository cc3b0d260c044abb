// Browsers load this file too, so it imports nothing.

/** An event, of the caller's own session unless one is named. */
export interface EventCitation {
  session?: string
  /** Names the event for good, where DSH may renumber the log. The citations of 0.1.0 have none. */
  fingerprint?: string
  seq: number
}

/** Lines of a spill file, counted from 1. A path alone cites them all. */
export interface LineCitation {
  path: string
  first: number
  last: number
}

export type Citation = EventCitation | LineCitation

const EVENT = /^(?:session:(?:([0-9a-f]{8})([0-9a-f]{8}):|(.+):)?)?(\d{1,15})$/i
/** Also as models write them: `#L2-L9`, `: lines 2-9`, an outline's `:@2`, `:2-` to the end, and `:2:7` with a column. */
const LINES = /(?:[:#] ?(?:lines? |[L@])?|,? lines? )(\d{1,15})(?:( ?[-–] ?)L?(\d{1,15})?|:\d{1,15})?$/
const QUOTED = /^[`'"<[](.+)[`'">\]]$/

export function citeEvent(shortId: string, seq: number, fingerprint: string = ''): string {
  return `session:${shortId}${fingerprint}:${seq}`
}

export function citeLines(path: string, first: number, last: number = first): string {
  return last === first ? `${path}:${first}` : `${path}:${first}-${last}`
}

/** Whatever does not cite an event is taken for a path, which the caller has yet to check. */
export function parseCitation(written: string): Citation {
  const text = written.trim().replace(QUOTED, '$1')
  const event = EVENT.exec(text)
  if (event) return { session: event[1] ?? event[3], fingerprint: event[2]?.toLowerCase(), seq: Number(event[4]) }
  const [range, first = 1, dash, last] = LINES.exec(text) ?? []
  const open = range === undefined || (dash !== undefined && last === undefined)
  const path = text.slice(0, text.length - (range?.length ?? 0))
  return { path, first: Number(first), last: open ? Number.MAX_SAFE_INTEGER : Number(last ?? first) }
}
