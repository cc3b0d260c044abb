// The cost of selecting from logs: against a plain rule on the labelled logs, and as hostile output grows from 6 MB to 60 MB.
import { execFileSync } from 'node:child_process'
import { setImmediate } from 'node:timers/promises'
import { Config } from '../packages/funnel/src/config.ts'
import { settingsFor } from '../packages/funnel/src/settings.ts'
import { curate } from '../packages/funnel/src/views/index.ts'
import { CHUNK_CHARS } from '../packages/funnel/src/text/text.ts'
import { funnelAt, KEYWORDS, readLabelled, RESERVED_CHARS } from './support/labelled-logs.ts'
import { wordFor } from './support/words.ts'

interface Cost {
  ms: number
  peakMb: number
  longestMs: number
}

const ROUNDS = 5

/** Each gives the nth piece of an endless output. */
const SHAPES: Record<string, (n: number) => string> = {
  'build log': (n) => (n === 3000 ? "src/a.c:12: error: unknown type name 'foo'\n" : `compiling unit ${n} ok\n`),
  'one line': () => 'lorem ipsum dolor sit amet '.repeat(100),
  'only newlines': () => '\n'.repeat(4096),
  'distinct errors': (n) => `src/${wordFor(n)}.c:${n}: error: unknown name ${wordFor(n * 7)}\n`,
  'short errors': (n) => `E: ${wordFor(n)}\n`,
  'long lines': (n) => `${'lorem ipsum '.repeat(8000)}error: ${wordFor(n)}\n`,
  'short lines': (n) => `${n % 10}\n`,
}

/** This thread's time on a core, which other load on the machine hardly changes. */
function cpuMs(): number {
  const { user, system } = (process as unknown as { threadCpuUsage(): NodeJS.CpuUsage }).threadCpuUsage()
  return (user + system) / 1000
}

async function measure(shape: string, chars: number): Promise<Cost> {
  let ms = 0
  let longestMs = 0
  let peakBytes = 0
  async function* chunks(): AsyncIterable<string> {
    for (let sent = 0, n = 0; sent < chars; ) {
      const pieces: string[] = []
      for (const end = sent + CHUNK_CHARS; sent < end; sent += pieces.at(-1)!.length) pieces.push(SHAPES[shape]!(n++))
      const chunk = pieces.join('')
      // Making the output is no part of the cost.
      ms -= cpuMs() - turnStart
      await setImmediate()
      yield chunk
      turnStart = cpuMs()
    }
  }
  let turnStart = cpuMs()
  let lastTurn = turnStart
  const start = turnStart
  const watch = (): void => {
    longestMs = Math.max(longestMs, cpuMs() - lastTurn)
    peakBytes = Math.max(peakBytes, process.memoryUsage.rss())
    lastTurn = cpuMs()
    watcher = globalThis.setImmediate(watch)
  }
  let watcher = globalThis.setImmediate(watch)
  const limits = settingsFor(Config.parse({}))
  await curate({ text: { length: chars, head: '', tail: '', chunks }, failed: true }, limits, { resultChars: chars, reservedChars: RESERVED_CHARS })
  await setImmediate()
  clearImmediate(watcher)
  return { ms: ms + cpuMs() - start, peakMb: peakBytes / 1e6, longestMs }
}

function reportGrowth(): void {
  console.log('CPU time of the main thread:')
  console.log(`${'output'.padEnd(18)}${['6 MB', '60 MB', 'growth', 'more memory', 'longest turn'].map((title) => title.padStart(14)).join('')}`)
  for (const shape of Object.keys(SHAPES)) {
    // A process each, so that each has a peak of its own.
    const cost = (chars: number): Cost => JSON.parse(execFileSync(process.execPath, [import.meta.filename, shape, `${chars}`], { encoding: 'utf8' }))
    const [small, large] = [cost(6e6), cost(60e6)]
    const cells = [
      `${small.ms.toFixed(0)} ms`,
      `${large.ms.toFixed(0)} ms`,
      `${(large.ms / small.ms).toFixed(1)}x`,
      `${(large.peakMb - small.peakMb).toFixed(0)} MB`,
      `${Math.max(small.longestMs, large.longestMs).toFixed(0)} ms`,
    ]
    console.log(`${shape.padEnd(18)}${cells.map((cell) => cell.padStart(14)).join('')}`)
  }
}

async function reportAgainstPlainRule(): Promise<void> {
  const labelled = await readLabelled()
  if (!labelled) return
  const methods = [(log: string): unknown => log.split('\n').filter((line) => KEYWORDS.test(line)), funnelAt(4000)]
  // Each log's best time is free of what else the machine was doing, which a whole round's never is.
  const best = methods.map(() => labelled.logs.map(() => Infinity))
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, method] of methods.entries()) {
      for (const [row, { log }] of labelled.logs.entries()) {
        const start = performance.now()
        await method(log)
        best[at]![row] = Math.min(best[at]![row]!, performance.now() - start)
      }
    }
  }
  const [plain, funnel] = best.map((times) => times.reduce((sum, ms) => sum + ms)) as [number, number]
  const both = `plain rule ${plain.toFixed(0)} ms, funnel ${funnel.toFixed(0)} ms`
  console.log(`${labelled.logs.length} labelled logs, each at its best of ${ROUNDS}: ${both}, ${(funnel / plain).toFixed(1)}x (target 10)`)
}

const [shape, chars] = process.argv.slice(2)
if (shape) console.log(JSON.stringify(await measure(shape, Number(chars))))
else {
  await reportAgainstPlainRule()
  reportGrowth()
}
