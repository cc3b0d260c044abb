// The context tools against the bare host calls that they stand in for, on the host's real services in this process.
import { execFile } from 'node:child_process'
import { createRequire } from 'node:module'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { promisify } from 'node:util'
import { Host } from '../packages/context-proxy/test/support/host.ts'
import { type Log, noticeFor } from '../packages/context-proxy/test/support/log.ts'

const CHUNKS_PER_STEP = 45
const SPILL_LINES = 900_000
const SESSION_TEXT_CHARS = 20_000_000
const { rgPath } = createRequire(new URL('../packages/context-proxy/', import.meta.url))('@vscode/ripgrep')

/** Each run gets its own set-up, which is not timed. */
async function medianMs<Subject>(runs: number, work: (subject: Subject) => Promise<unknown>, setUp?: () => Promise<Subject>): Promise<number> {
  const times: number[] = []
  for (let run = 0; run < runs; run++) {
    const subject = await setUp?.()
    const start = performance.now()
    await work(subject!)
    times.push(performance.now() - start)
  }
  return times.toSorted((a, b) => a - b)[runs >> 1]!
}

/** As in a real session, most events are streamed tokens. */
function grow(log: Log, events: number): Log {
  log.user('Never touch the billing tables.')
  for (let step = 0; log.session.seq < events; step++) {
    for (let chunk = 0; chunk < CHUNKS_PER_STEP; chunk++) log.chunk('token ')
    log.assistant('token '.repeat(CHUNKS_PER_STEP))
    log.bash(`step ${step}: a line of ordinary output\n`.repeat(40))
  }
  return log
}

async function measureHistory(events: number, hideEvents: boolean): Promise<object[]> {
  const host = await Host.start()
  const log = grow(host.session(), events)
  const [sessionQuery, sessionId, text] = [host.ctx.get('sessionQuery'), log.session.id, 'billing tables']
  const cases = [
    { tool: 'context_query', args: { text }, bare: () => sessionQuery.filterEvents(sessionId, [{ kind: 'text', text }]) },
    { tool: 'context_slice', args: { seq: 0, after: 2 }, bare: () => sessionQuery.readEvent({ sessionId, seq: 0, after: 2 }) },
  ]
  const rows = []
  for (const { tool, args, bare } of cases) {
    const ask = (): Promise<unknown> => host.ask(log, tool, args)
    const bareMs = await medianMs(3, bare)
    const firstMs = await medianMs(3, ask, () => host.plugin.restart())
    const repeatedMs = await medianMs(21, ask)
    rows.push({
      events,
      tool,
      'first read': hideEvents ? 'readSession' : 'session.events',
      'bare ms': round(bareMs),
      'first ms': round(firstMs),
      'first / bare (≤ 1.5)': round(firstMs / bareMs),
      'repeated ms': round(repeatedMs),
      'bare / repeated (≥ 20)': Math.round(bareMs / repeatedMs),
    })
  }
  await host.stop()
  return rows
}

async function measureGrep(name: string, lineOf: (index: number) => string, pattern: string = 'needle'): Promise<object[]> {
  const host = await Host.start()
  const log = host.session()
  const path = host.spill(Array.from({ length: SPILL_LINES }, (_, index) => (index === 800_000 ? 'the needle' : lineOf(index))).join('\n'))
  log.bash(noticeFor(path))
  const bareMs = await medianMs(11, () => promisify(execFile)(rgPath, ['--ignore-case', '--line-number', pattern, path]))
  const rows = []
  for (const args of [{ path }, {}]) {
    const figures = { 'bare rg ms': round(bareMs), 'limit ms': round(1.5 * bareMs + 30), ...(await timeGrep(host, log, { pattern, ...args })) }
    rows.push({ '50 MB spill': name, pattern, path: 'path' in args, ...figures })
  }
  await host.stop()
  return rows
}

async function measureSessionText(results: number): Promise<object> {
  const host = await Host.start()
  const log = host.session()
  const line = 'a line of ordinary output, with a few more words.\n'
  for (let count = 0; count < results; count++) log.bash(`${count} ${line.repeat(SESSION_TEXT_CHARS / results / line.length)}`)
  log.user('the needle')
  const figures = await timeGrep(host, log, { pattern: 'ne+dle$' })
  await host.stop()
  return { '20 MB of session text, results': results, ...figures }
}

async function timeGrep(host: Host, log: Log, args: object): Promise<object> {
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  const toolMs = await medianMs(11, async () => {
    if ((await host.ask(log, 'context_grep', args)).total !== 1) throw new Error('The needle was not found')
  })
  delay.disable()
  return { 'context_grep ms': round(toolMs), 'longest stall ms': round(delay.max / 1e6) }
}

function round(value: number): number {
  return Number(value.toPrecision(3))
}

const plain = (index: number): string => `compiling unit ${index} of the project with some flags ok`
const coloured = (index: number): string => `compiling unit ${index} of the project with it \x1b[32mok\x1b[0m`

console.table([
  ...(await measureGrep('plain', plain)),
  ...(await measureGrep('plain', plain, 'ne+dle$')),
  ...(await measureGrep('every line coloured', coloured)),
  ...(await measureGrep('every line coloured', coloured, 'ne+dle$')),
  ...(await measureGrep('every line coloured', coloured, '^[a-z]{3} [a-z]{6}$')),
])
console.table([await measureSessionText(400), await measureSessionText(20_000)])
console.table([...(await measureHistory(10_000, false)), ...(await measureHistory(100_000, false)), ...(await measureHistory(100_000, true))])
console.log('Medians. Bare is filterEvents or readEvent. The readSession rows hide session.events from the plugin, as newer hosts do.')
