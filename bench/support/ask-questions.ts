import { readFileSync } from 'node:fs'
import type { Log } from '../../packages/context-proxy/test/support/log.ts'
import { type LabelledQuestion, logTurn, readConversations } from './conversations.ts'
import type { InsideHost } from './inside-host.ts'
import { readRecorded, Recorder } from './recorded.ts'

export interface Answered {
  set: string
  hit: boolean
  /** Whether the first page shows the answer, where the question has one. */
  visible?: boolean
  chars: number
}

/** A model-labelled question about a recorded session. Its evidence holds indexes into that session's steps. */
type SessionQuestion = LabelledQuestion & { session: string; half: string }

export async function measure(host: InsideHost): Promise<Answered[]> {
  const answered: Answered[] = []
  for (const { set, turns, questions } of readConversations()) {
    const log = host.session()
    const seqs = turns.map((turn) => logTurn(log, turn))
    for (const question of questions) answered.push(await ask(host, log, seqs, question, set))
    log.end()
  }
  const questions: SessionQuestion[] = readFileSync(new URL('questions.jsonl', import.meta.url), 'utf8').trim().split('\n').map((line) => JSON.parse(line))
  const recorder = new Recorder(host)
  for (const { id, steps } of readRecorded().filter((each) => questions.some(({ session }) => session === each.id))) {
    const log = host.session()
    const seqs = await recorder.log(log, steps)
    log.compact('A summary.')
    for (const question of questions.filter(({ session }) => session === id)) answered.push(await ask(host, log, seqs, question, `sessions, ${question.half}`))
    log.end()
  }
  return answered
}

async function ask(host: InsideHost, log: Log, seqs: (number | undefined)[], { q, evidence, answer }: LabelledQuestion, set: string): Promise<Answered> {
  const page = await host.query(log, { text: q })
  const matches: { seq: number; text: string }[] = page.matches
  const hit = matches.slice(0, 5).some(({ seq }) => evidence.some((turn) => seqs[turn] === seq))
  return { set, hit, visible: answer ? matches.some(({ text }) => text.includes(answer)) : undefined, chars: JSON.stringify(page).length }
}
