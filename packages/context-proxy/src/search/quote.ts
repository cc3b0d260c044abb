// What a match shows of its event or spill, and what it says about it.
import { citeLines } from '@dsh-context/shared'
import { parseCallArguments, subjectOfCall } from '@dsh-context/shared/call-arguments'
import { describeCall } from '../history/describe.ts'
import { type HistoryEntry, isRequest } from '../history/entry.ts'
import { countBreaks, type Span, spanAround, WHOLE_MESSAGE_CHARS } from '../text.ts'
import type { ExactHit } from './exact.ts'
import { spanToShow } from './passage.ts'
import type { RankedHit } from './ranked.ts'

const SNIPPET_CHARS = 300
const LISTED_CALL_CHARS = 160

/** A part of an event, or of the spill that the event points at. */
export interface Quote {
  entry: HistoryEntry
  text: string
  span: Span
  /** Of a spill's lines. */
  citation?: string
}

/** A match of a query without text. `room` is short only where the page could not hold the usual length. */
export function listedQuote({ entry, text: whole }: ExactHit, room: number): Quote {
  const text = entry.role === 'call' ? describeCall(entry, Infinity) : whole
  const usual = isRequest(entry) ? WHOLE_MESSAGE_CHARS : entry.role === 'call' ? LISTED_CALL_CHARS : SNIPPET_CHARS
  return { entry, text, span: spanAround(text, 0, Math.min(room, usual)) }
}

export function exactQuote(hit: ExactHit, wanted: RegExp, room: number): Quote {
  const { entry } = hit
  const plain = plainCall(entry)
  const atInCall = plain?.search(wanted) ?? -1
  const [text, at] = atInCall >= 0 ? [plain!, atInCall] : [hit.text, hit.at]
  return { entry, text, span: spanAround(text, at, Math.min(room, usualChars(entry))) }
}

export function rankedQuote({ entry, text, passage, file, firstLine = 1 }: RankedHit, room: number): Quote {
  const span = spanToShow(text, passage ?? { start: 0, end: 0 }, Math.min(room, usualChars(entry)))
  if (!file) return { entry, text, span }
  const line = firstLine + countBreaks(text, span.start)
  return { entry, text, span, citation: citeLines(file, line, line + countBreaks(text.slice(span.start, span.end).trimEnd())) }
}

/** A call without its JSON, which an answer would escape a second time: `bash: npm test`, then a line for each other argument. */
export function plainCall({ role, tool, arguments: json }: HistoryEntry): string | undefined {
  const args = role === 'call' ? parseCallArguments(json!) : {}
  const subject = subjectOfCall(args)
  const others = Object.entries(args).filter(([, value]) => value !== subject)
  return subject ? [[tool, subject], ...others].map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`).join('\n') : undefined
}

/** A rule may stand anywhere in a message, far from the words that found it. */
function usualChars(entry: HistoryEntry): number {
  return isRequest(entry) && entry.text.length <= WHOLE_MESSAGE_CHARS ? WHOLE_MESSAGE_CHARS : SNIPPET_CHARS
}
