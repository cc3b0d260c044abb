// What funnel costs the real host on large shell output: recovery, curation and the spill, end to end.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bash, insertPlugin, pointerIn, runDsh, scratchFolder } from '../e2e/harness/index.ts'
import type { Probe } from './support/host-probe.ts'

const MB = 1_000_000
const REPEATS = 3

/** Each prints without end. */
const SHAPES: Record<string, string> = {
  'build log': `awk 'BEGIN { for (i = 0; ; i++) print (i == 3000 ? "src/a.c:12: error: unknown type" : "compiling unit " i " ok") }'`,
  'one line': `yes 'one long line' | tr -d '\\n'`,
  'only newlines': `yes ''`,
  'distinct errors': `awk 'BEGIN { for (i = 0; ; i++) print "src/f" i ".c:" i % 900 ": error: unknown name " i * 7919 }' | tr 0-6 g-m`,
}

async function probe(command: string): Promise<{ probe: Probe; view: string }> {
  const report = join(scratchFolder('probe'), 'report.jsonl')
  const patch = [insertPlugin('probe', join(import.meta.dirname, 'support/host-probe.ts'), { report })]
  const { results } = await runDsh({ plugins: ['funnel'], patch, script: [bash('sleep 1.5'), bash(command)] })
  return { probe: JSON.parse(readFileSync(report, 'utf8').split('\n')[1] ?? ''), view: results[1] ?? '' }
}

/** The median of each figure, every run in a new host. */
async function measure(shape: string, bytes: number): Promise<Pick<Probe, 'ms' | 'longestStallMs' | 'peakRssBytes'>> {
  const runs: Probe[] = []
  for (let run = 0; run < REPEATS; run++) {
    const result = await probe(`{ ${shape}; } 2>/dev/null | dd bs=${MB} count=${bytes / MB} iflag=fullblock status=none; exit 1`)
    if (readFileSync(pointerIn(result.view)).length !== bytes) throw new Error('The spill is incomplete')
    runs.push(result.probe)
  }
  const median = (key: keyof Probe): number => runs.map((run) => run[key]).toSorted((a, b) => a - b)[REPEATS >> 1]!
  return { ms: median('ms'), longestStallMs: median('longestStallMs'), peakRssBytes: median('peakRssBytes') }
}

console.log(`A result under the threshold: ${(await probe('seq 1 900')).probe.fileRequests} file requests.`)
const rows: Record<string, object> = {}
for (const [name, shape] of Object.entries(SHAPES)) {
  const small = await measure(shape, 6 * MB)
  const large = await measure(shape, 60 * MB)
  rows[name] = {
    '6 MB, ms': Math.round(small.ms),
    '60 MB, ms': Math.round(large.ms),
    'time ratio (≤ 12)': Number((large.ms / small.ms).toFixed(1)),
    'more peak memory, MB (≤ 100)': Math.round((large.peakRssBytes - small.peakRssBytes) / MB),
    'longest stall, ms (≤ 50)': Math.round(Math.max(small.longestStallMs, large.longestStallMs)),
  }
}
console.table(rows)
