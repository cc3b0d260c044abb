// Compacts each long recorded session at its middle, and asks for the recap.
import { parseSources } from '@dsh-context/shared'
import type { InsideHost } from './inside-host.ts'
import { readRecorded, Recorder } from './recorded.ts'

/** A session is long if the model was asked at least this often. */
const LONG_SESSION_REQUESTS = 50

export interface Recapped {
  /** The user's messages before the middle, and how many of them the first page has whole. */
  messages: number
  whole: number
  chars: number
}

export async function measure(host: InsideHost): Promise<Recapped[]> {
  const recorder = new Recorder(host)
  const recapped: Recapped[] = []
  for (const { steps } of readRecorded()) {
    if (steps.filter(({ role }) => role === 'assistant').length < LONG_SESSION_REQUESTS) continue
    const log = host.session()
    const earlier = steps.slice(0, steps.length >> 1)
    await recorder.log(log, earlier)
    log.compact('A summary.')
    const recap = await host.call(log, 'context_query', { recap: true })
    const quoted = new Set(parseSources(recap)!.sources.flatMap(({ kind, text }) => (kind === 'user' ? text : [])))
    const written = earlier.flatMap((step) => (step.role === 'user' && step.text ? step.text : []))
    recapped.push({ messages: written.length, whole: written.filter((text) => quoted.has(text)).length, chars: recap.length })
    log.end()
  }
  return recapped
}
