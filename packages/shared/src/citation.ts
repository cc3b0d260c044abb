import { isAbsolute, relative, sep } from 'node:path'
import { sessionFolderName } from './layout.ts'

/** An event, of the caller's own session unless one is named. */
export interface EventCitation {
  session?: string
  seq: number
}

/** Lines of a spill file, counted from 1. A path alone cites them all. */
export interface LineCitation {
  path: string
  first: number
  last: number
}

export type Citation = EventCitation | LineCitation

const EVENT = /^(?:session:(?:(.+):)?)?(\d{1,15})$/i
/** Also as models write them: `#L2-L9`, `: lines 2-9`, an outline's `:@2`, `:2-` to the end, and `:2:7` with a column. */
const LINES = /(?:[:#] ?(?:lines? |[L@])?|,? lines? )(\d{1,15})(?:( ?[-–] ?)L?(\d{1,15})?|:\d{1,15})?$/
const QUOTED = /^[`'"<[](.+)[`'">\]]$/

/** The same digest that names the session's spill folder. Ids themselves can share a long prefix. */
export function shortSessionId(sessionId: string): string {
  return sessionFolderName(sessionId)
}

export function citeEvent(shortId: string, seq: number): string {
  return `session:${shortId}:${seq}`
}

export function citeLines(path: string, first: number, last: number = first): string {
  return last === first ? `${path}:${first}` : `${path}:${first}-${last}`
}

/** A file's path as citations spell it: relative to the workspace where it lies inside. */
export function citedPath(workspace: string, file: string): string {
  const inside = relative(workspace, file)
  return inside.startsWith(`..${sep}`) || isAbsolute(inside) ? file : inside.replaceAll(sep, '/')
}

/** Whatever does not cite an event is taken for a path, which the caller has yet to check. */
export function parseCitation(written: string): Citation {
  const text = written.trim().replace(QUOTED, '$1')
  const event = EVENT.exec(text)
  if (event) return { session: event[1], seq: Number(event[2]) }
  const [range, first = 1, dash, last] = LINES.exec(text) ?? []
  const open = range === undefined || (dash !== undefined && last === undefined)
  const path = text.slice(0, text.length - (range?.length ?? 0))
  return { path, first: Number(first), last: open ? Number.MAX_SAFE_INTEGER : Number(last ?? first) }
}
