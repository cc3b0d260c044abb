// context_grep and context_slice on the host's real services in this process: many spills, a large one, and a long session.
import { execFile } from 'node:child_process'
import { createRequire } from 'node:module'
import { setTimeout } from 'node:timers/promises'
import { promisify } from 'node:util'
import { InProcessHost } from '../packages/context-proxy/test/support/host.ts'
import { noticeFor } from '../packages/context-proxy/test/support/log.ts'
import { median, time } from './support/timing.ts'

const SMALL_SPILLS = 1000
const SMALL_SPILL_LINES = 100
const LARGE_SPILL_LINES = 900_000
const EVENTS = 100_000
const RUNS = 5
const { rgPath } = createRequire(new URL('../packages/context-proxy/', import.meta.url))('@vscode/ripgrep')

const plain = (index: number): string => `compiling unit ${index} of the project with some flags ok`
const coloured = (index: number): string => `compiling unit ${index} of the project with it \x1b[32mok\x1b[0m`

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  return Math.round((await median(RUNS, work)).ms)
}

function spillText(lines: number, lineOf: (index: number) => string, needleAt: number): string {
  return Array.from({ length: lines }, (_, index) => (index === needleAt ? 'the needle' : lineOf(index))).join('\n')
}

async function findsOne(found: Promise<{ total: number }>): Promise<void> {
  if ((await found).total !== 1) throw new Error('The needle was not found once')
}

async function smallSpillsMs(lineOf: (spill: number) => (index: number) => string): Promise<number> {
  const host = await InProcessHost.start()
  const log = host.session()
  for (let spill = 0; spill < SMALL_SPILLS; spill++) log.bash(noticeFor(host.spill(spillText(SMALL_SPILL_LINES, lineOf(spill), spill === 0 ? 50 : -1))))
  return medianMs(() => findsOne(host.ask(log, 'context_grep', { pattern: 'needle' }))).finally(() => host.stop())
}

async function measureSmallSpills(): Promise<object[]> {
  const plainMs = await smallSpillsMs(() => plain)
  const row = (name: string, ms: number): object => ({ '1,000 small spills': name, ms, 'against plain (≤ 2)': Number((ms / plainMs).toFixed(2)) })
  return [row('plain', plainMs), row('coloured', await smallSpillsMs(() => coloured)), row('mixed', await smallSpillsMs((spill) => (spill % 2 ? plain : coloured)))]
}

async function measureLargeSpill(name: string, lineOf: (index: number) => string, patterns: string[]): Promise<object[]> {
  const host = await InProcessHost.start()
  const log = host.session()
  const path = host.spill(spillText(LARGE_SPILL_LINES, lineOf, 800_000))
  log.bash(noticeFor(path))
  const rows = []
  for (const pattern of patterns) {
    const bareMs = await medianMs(() => promisify(execFile)(rgPath, ['--ignore-case', '--line-number', pattern, path]))
    const ms = await medianMs(() => findsOne(host.ask(log, 'context_grep', { pattern })))
    rows.push({ '50 MB spill': name, pattern, 'bare ripgrep ms': bareMs, 'context_grep ms': ms })
  }
  await host.stop()
  return rows
}

/** No event is a streamed token, as on DSH 0.2, so each has text: 15 MB in all. Each call is made right after a load of the plugin, and then again. */
async function measureLongSession(): Promise<object[]> {
  const host = await InProcessHost.start()
  const log = host.session()
  const path = host.spill(spillText(100_000, plain, 90_000))
  log.bash(noticeFor(path))
  for (let step = 0; log.session.seq < EVENTS; step++) log.bash(`step ${step}: a line of ordinary output\n`.repeat(12), `make part${step}`)
  const calls: [string, object][] = [
    ['context_grep', { pattern: 'ne+dle' }],
    ['context_grep', { pattern: 'ordinary', context: 2 }],
    ['context_grep', { pattern: '错误', session: 'workspace' }],
    ['context_slice', { seq: 50_000, after: 50_000 }],
    ['context_slice', { citation: `${path}:90000-99999` }],
  ]
  const rows = []
  for (const [name, args] of calls) {
    await host.plugin.restart()
    await setTimeout(100)
    // The call is not logged, since the host's own append would be counted with it.
    const call = { callId: 'call', name, arguments: args, agent: log.agent, signal: new AbortController().signal }
    const run = (): Promise<void> => host.ctx.get('tools').execute(call).then(({ error }: { error?: Error }) => error && Promise.reject(error))
    const [first, second] = [await time(run), await time(run)]
    rows.push({
      '100,000 events': `${name} ${JSON.stringify(args).replace(path, 'SPILL')}`,
      'first ms': Math.round(first.ms),
      'again ms': Math.round(second.ms),
      'longest stall ms (≤ 50)': Math.round(Math.max(first.stallMs, second.stallMs)),
    })
  }
  await host.stop()
  return rows
}

console.table(await measureSmallSpills())
console.table([...(await measureLargeSpill('plain', plain, ['needle'])), ...(await measureLargeSpill('coloured', coloured, ['ne+dle$', '^[a-z]{3} [a-z]{6}$']))])
console.table(await measureLongSession())
