// Times results through the host's tool pipeline, from a tool that does no work of its own. No event is compacted away.
import { createHook } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import type { Log } from '../../packages/context-proxy/test/support/log.ts'
import type { InsideHost } from './inside-host.ts'
import { longestStall, time, type Timing } from './timing.ts'

const RUNS = 21

function source(name: string, functions: number): string {
  return Array.from({ length: functions }, (_, n) => `export function ${name}${n}(order: Order): number {\n  return order.total * ratesFor${name}.get(${n})\n}\n\n`).join('')
}

/** Each with what its result must hold. */
const RESULTS: Record<string, [output: string, sign: string]> = {
  'a short result': [source('short', 10), 'short9'],
  'new source under its threshold': [source('fresh', 200), 'fresh199'],
  'a repeat': [source('known', 200), 'same as shown by'],
  'a long file': [source('settleOrder', 600), 'ratesForsettleOrder.get(555)'],
}

async function sessionOf(host: InsideHost, events: number): Promise<Log> {
  const log = host.session()
  for (let step = 0; log.session.seq < events; step++) log.bash(source(`step${step % 1000}_`, 8), `cat step${step % 1000}.ts`)
  log.bash(source('known', 200), 'cat known.ts')
  log.user('Fix settleOrder555.')
  await host.flush(log)
  // As the agent loop does before each request.
  log.session.deriveMessages()
  return log
}

export async function measure(host: InsideHost): Promise<object> {
  const tools = host.ctx.get('tools')
  const output = { schema: { type: 'string' }, render: (_: unknown, text: string) => [{ type: 'text', text }] }
  tools.register({ name: 'print', description: 'Prints.', parameters: { type: 'object', additionalProperties: true }, output, execute: async ({ what }: { what: string }) => RESULTS[what]![0] })
  const logs = [await sessionOf(host, 10_000), await sessionOf(host, 100_000)]
  await setTimeout(500)

  async function print(log: Log, what: string): Promise<void> {
    const { content } = await tools.execute({ callId: randomUUID(), name: 'print', arguments: { what }, agent: log.agent, signal: new AbortController().signal })
    if (!content[0].text.includes(RESULTS[what]![1])) throw new Error(`${what}: ${content[0].text.slice(0, 500)}`)
  }

  // The first long result loads the views. These sessions were never announced, so it also takes the lease that a session gets at its start.
  for (const log of logs) await print(log, 'new source under its threshold')
  await setTimeout(3000)
  const rows: Record<string, object> = {}
  for (const what of Object.keys(RESULTS)) {
    let fileRequests = 0
    const requests = createHook({ init: (_id, type) => void (type.startsWith('FSREQ') && fileRequests++) }).enable()
    await print(logs[1]!, what)
    requests.disable()
    const timings: Timing[][] = [[], []]
    for (let run = 0; run < RUNS; run++) for (const [at, log] of logs.entries()) timings[at]!.push(await time(() => print(log, what)))
    const [small = 0, large = 0] = timings.map((each) => each.map(({ ms }) => ms).toSorted((a, b) => a - b)[RUNS >> 1]!)
    rows[what] = {
      'file requests (0 under the threshold)': fileRequests,
      '10,000 events, ms': Number(small.toFixed(1)),
      '100,000 events, ms': Number(large.toFixed(1)),
      'ratio (about 1)': Number((large / small).toFixed(2)),
      'longest stall, CPU ms (≤ 50)': Math.round(longestStall(timings.flat()).stallCpuMs),
    }
  }
  for (const log of logs) log.end()
  return rows
}
