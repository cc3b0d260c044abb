// Times `/funnel` inside the host, on a session that is nothing but tool calls, a quarter of them shortened.
import { setTimeout } from 'node:timers/promises'
import { formatNotice, newSpillFileName } from '@dsh-context/shared'
import type { InsideHost } from './inside-host.ts'
import { time } from './timing.ts'

const EVENTS = 100_000
const OUTPUT = 'a line of ordinary output\n'.repeat(20)

export async function measure(host: InsideHost): Promise<object> {
  const log = host.session()
  let shortened = 0
  for (let step = 0; log.session.seq < EVENTS; step++) {
    const callId = log.request('bash', { command: `cd packages/app && npm test -- --shard ${step} 2>&1 | tail -n 500` })
    const path = `/home/me/.dsh/.dsh-funnel/w00000000/00000000/${newSpillFileName('bash', 9000, callId)}`
    const notice = step % 4 === 0 ? `${formatNotice({ keptLines: 20, totalLines: 500, rest: { at: 'spill', path } })}\n` : ''
    if (notice) shortened++
    log.result(callId, notice + OUTPUT)
  }
  await host.flush(log)
  await setTimeout(500)

  async function funnel(): Promise<void> {
    const { result } = await host.ctx.get('commands').execute(log.agent, '/funnel', [], new AbortController().signal)
    if (!result.text.replaceAll(',', '').startsWith(`${shortened} results`)) throw new Error(result.text)
  }
  const first = await time(funnel)
  const repeated = await time(funnel)
  log.end()
  return {
    events: log.session.seq,
    shortened,
    'first, ms': Math.round(first.ms),
    'repeated, ms': Math.round(repeated.ms),
    'longest stall, ms (≤ 50)': Math.round(Math.max(first.stallMs, repeated.stallMs)),
  }
}
