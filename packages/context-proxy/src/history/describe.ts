// What a match or a slice says about an event, beside its text.
import { parseCallArguments, subjectOfCall } from '@dsh-context/shared/call-arguments'
import { shellCallOf } from '@dsh-context/shared/dsh/shells'
import * as z from 'zod/mini'
import type { ProxyCall } from '../call.ts'
import { excerpt, stripEscapes } from '../text.ts'
import { citationOf } from './citations.ts'
import { argumentsOf, type HistoryEntry, readableText, type Surface, surfaceAt } from './entry.ts'

const CALL_CHARS = 80
const MINUTE_MS = 60_000
const TIME_UNITS = [
  { unit: 'days', ms: 24 * 60 * MINUTE_MS, from: 2 },
  { unit: 'h', ms: 60 * MINUTE_MS, from: 2 },
  { unit: 'min', ms: MINUTE_MS, from: 1 },
]

export const originShape = { call: z.optional(z.string()), ago: z.optional(z.string()) }
export const resultStartShape = { result: z.optional(z.object({ citation: z.string(), text: z.string() })).check(z.describe("The start of a call's result")) }

export interface Origin {
  call?: string
  ago: string
}

export function describeEntry(entry: HistoryEntry, asOf: number): { citation: string; seq: number; type: string; surface: Surface } {
  return { citation: citationOf(entry), seq: entry.seq, type: entry.type, surface: surfaceAt(entry, asOf) }
}

/** Which call an output came from, and how long ago: `{ call: 'bash: npm test', ago: '3 calls, 5 min' }`. */
export function originOf({ caller }: ProxyCall, entry: HistoryEntry): Origin {
  const isOutput = entry.tool && entry.role !== 'call'
  return { ...(isOutput && { call: describeCall(entry) }), ago: ageOf(entry, caller.id) }
}

/** The result of a `tool/call`, as it was first logged. */
export function resultOf({ role, exchange }: HistoryEntry): HistoryEntry | undefined {
  return role === 'call' ? exchange?.outputs.find((output) => output.role === 'result') : undefined
}

export function resultStartOf(entry: HistoryEntry, maxChars: number): { result?: { citation: string; text: string } } {
  const result = resultOf(entry)
  return result ? { result: { citation: citationOf(result), text: excerpt(readableText(result), 0, maxChars) } } : {}
}

/** The call that a tool's event belongs to, on one line: `bash: npm test`. */
export function describeCall(entry: HistoryEntry, maxChars: number = CALL_CHARS): string {
  const args = parseCallArguments(argumentsOf(entry))
  const subject = shellCallOf(entry.tool!, args)?.command ?? subjectOfCall(args)
  return subject ? `${entry.tool}: ${excerpt(stripEscapes(subject).trim().replace(/\s+/g, ' '), 0, maxChars)}` : entry.tool!
}

/** The model is not told `log-only`, which would only puzzle it: it did see its own calls, in the messages that made them. */
export function surfaceForModel(surface: string | undefined): string | undefined {
  return surface === 'log-only' ? undefined : surface
}

/** Calls are counted in the caller's own session only, since "the latest call" of another may be days old. */
function ageOf({ history, callsSoFar, time }: HistoryEntry, callerId: string): string {
  const elapsedMs = Date.now() - time
  const { unit, ms } = TIME_UNITS.find((each) => elapsedMs >= each.from * each.ms) ?? {}
  const elapsed = ms && `${Math.floor(elapsedMs / ms)} ${unit}`
  if (history.sessionId !== callerId) return `${elapsed ?? 'under 1 min'}, in another session`
  const calls = history.calls - callsSoFar
  return [`${calls} ${calls === 1 ? 'call' : 'calls'}`, elapsed].filter(Boolean).join(', ')
}
