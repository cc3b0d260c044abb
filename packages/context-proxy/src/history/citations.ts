// Makes the citation of an event, and finds the event again, even after an upgrade of DSH has renumbered its log.
import { createHash } from 'node:crypto'
import { citeEvent, type EventCitation, forEachYielding } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { excerpt } from '../text.ts'
import { namedSession } from './access.ts'
import { type HistoryEntry, readableText, unescapeJson } from './entry.ts'
import type { History } from './history.ts'
import { readHistory } from './scope.ts'

const FINGERPRINT_DIGITS = 8
const QUOTED_CHARS = 60
const NUMBERINGS = ['formerSeq', 'seq'] as const

export function citationOf(entry: HistoryEntry): string {
  return citeEvent(entry.shortId, entry.seq, fingerprintOf(entry))
}

/** The cited session, and the seq that the cited event has in it today. */
export async function findCited(call: ProxyCall, cited: EventCitation): Promise<{ history: History; seq: number }> {
  const history = await readHistory(call, await namedSession(call, cited.session))
  if (cited.fingerprint) return { history, seq: (await findByFingerprint(call, history, cited)).seq }
  return { history, seq: history.isRenumbered ? await findByNumber(call, history, cited) : cited.seq }
}

/** A hash of the facts that an upgrade of DSH leaves alone. Two events with the same text differ in their ids or times. */
function fingerprintOf({ type, time, id, twins }: HistoryEntry): string {
  return createHash('sha256').update(`${type} ${time} ${id} ${twins}`).digest('hex').slice(0, FINGERPRINT_DIGITS)
}

async function findByFingerprint(call: ProxyCall, history: History, { seq, fingerprint }: EventCitation): Promise<HistoryEntry> {
  const likely = history.entries.filter((entry) => entry.seq === seq || entry.formerSeq === seq)
  const found = likely.filter((entry) => fingerprintOf(entry) === fingerprint)
  if (found.length > 0) return found[0]!
  await forEachYielding(history.entries, call.yieldIfBusy, (entry) => fingerprintOf(entry) === fingerprint && found.push(entry))
  if (found.length === 1) return found[0]!
  throw new Error('That citation names no event of its session. Copy it whole, or find the event again with context_query.')
}

/** A number alone may be from before the upgrade or after it. The answer that handed it out tells which, by what it quoted. */
async function findByNumber(call: ProxyCall, history: History, { session, seq }: EventCitation): Promise<number> {
  const logs = [...new Set([history, await readHistory(call, call.caller)])]
  const answers = logs.flatMap(({ entries }) => entries.filter(({ retrieval, role }) => retrieval && role !== 'call'))
  const answerWith = (citation: string): HistoryEntry | undefined => answers.findLast(({ text }) => text.includes(`"citation":"${citation}"`))
  const [former, current] = NUMBERINGS.map((numbering) => history.entries.find((entry) => entry[numbering] === seq))
  const answer = answerWith(citeEvent(history.shortId, seq))
  // A bare seq is read in today's numbering, unless the only answer that gave it out is from before the upgrade.
  if (!session && (!answer || (current && answerWith(citationOf(current))))) return seq
  const fitting = new Set(answer ? eventsMeant(history, answer, seq) : [former, current].filter((entry) => entry !== undefined))
  if (fitting.size === 1) return [...fitting][0]!.seq
  const choices = [...fitting].map((entry) => `${citationOf(entry)} (${entry.type}, ${JSON.stringify(excerpt(entry.text, 0, QUOTED_CHARS))})`)
  const advice = choices.length > 0 ? `It may mean ${choices.join(' or ')}. Cite one of those.` : 'Find the event again with context_query.'
  throw new Error(`An upgrade of DSH has renumbered that session, and this citation has only a number. ${advice}`)
}

/** Tries the old and the new numbering, and takes the one under which more of the answer's quotes match their events. A tie gives both events. */
function eventsMeant({ shortId, entries }: History, answer: HistoryEntry, wanted: number): HistoryEntry[] {
  const item = new RegExp(String.raw`"citation":"session:${shortId}:(\d+)"[^{}]*?"type":"([^"]+)"[^{}]*?"text":"((?:[^"\\]|\\.){0,300})`, 'g')
  const quotes = [...answer.text.matchAll(item)].map(([, seq, type, text]) => ({ seq: Number(seq), type, text: unescapeJson(text!) }))
  const seqs = new Set(quotes.map(({ seq }) => seq))
  const readings = NUMBERINGS.map((numbering) => {
    const numbered = entries.filter((entry) => seqs.has(entry[numbering]))
    const confirmed = numbered.filter((entry) => quotes.some(({ seq, type, text }) => seq === entry[numbering] && type === entry.type && holds(entry, text)))
    return { confirmed: confirmed.length, meant: confirmed.filter((entry) => entry[numbering] === wanted) }
  })
  const most = Math.max(...readings.map(({ confirmed }) => confirmed))
  return readings.flatMap(({ confirmed, meant }) => (confirmed === most ? meant : []))
}

/** A quote may have been cut at either end, even inside an escape, and may have had its colour codes removed. */
function holds(entry: HistoryEntry, quote: string): boolean {
  const part = quote.replace(/^…|(?:…|\\u\w*)$/g, '').trim()
  return [entry.text, readableText(entry), unescapeJson(entry.text)].some((text) => text.includes(part))
}
