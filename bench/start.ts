// What both plugins add to the host's start: the time from spawning DSH to its first request to the model.
import { createHome, type Host, hostNamed, NEWEST_HOST, OLDEST_HOST, runDsh } from '../e2e/harness/index.ts'

const PAIRS = 15

async function startMs(host: Host, home: string): Promise<number> {
  let spawned = 0
  let asked = 0
  await runDsh({ host, home, onSpawn: () => (spawned = performance.now()), script: () => ((asked = performance.now()), 'Done.') })
  return asked - spawned
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!

const rows: Record<string, object> = {}
for (const host of [OLDEST_HOST, NEWEST_HOST].map(hostNamed)) {
  const sides = [[], ['funnel', 'context-proxy'] as const].map((plugins) => ({ home: createHome(plugins, 'headless', host), times: [] as number[] }))
  for (const { home } of sides) await startMs(host, home)
  // The two take turns at going first, so that a drift in the machine's speed falls on both.
  for (let pair = 0; pair < PAIRS; pair++) {
    for (const { home, times } of pair % 2 ? sides.toReversed() : sides) times.push(await startMs(host, home))
  }
  const [stock = [], both = []] = sides.map(({ times }) => times)
  rows[host.name] = {
    'stock, ms': Math.round(median(stock)),
    'both plugins, ms': Math.round(median(both)),
    'added, % (≤ 5)': Number((100 * (median(both.map((ms, pair) => ms / stock[pair]!)) - 1)).toFixed(1)),
  }
}
console.table(rows)
