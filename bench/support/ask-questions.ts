import { logTurn, readConversations } from './conversations.ts'
import type { InsideHost } from './inside-host.ts'

export interface Answered {
  set: string
  hit: boolean
  /** Whether the first page shows the answer, where the question has one. */
  visible?: boolean
  chars: number
}

export async function measure(host: InsideHost): Promise<Answered[]> {
  const answered: Answered[] = []
  for (const { set, turns, questions } of readConversations()) {
    const log = host.session()
    const seqs = turns.map((turn) => logTurn(log, turn))
    for (const { q, evidence, answer } of questions) {
      const page = await host.query(log, { text: q })
      const matches: { seq: number; text: string }[] = page.matches
      const hit = matches.slice(0, 5).some(({ seq }) => evidence.some((turn) => seqs[turn] === seq))
      answered.push({ set, hit, visible: answer ? matches.some(({ text }) => text.includes(answer)) : undefined, chars: JSON.stringify(page).length })
    }
    log.end()
  }
  return answered
}
