// Whether a full spill folder makes spills dearer, in the real host: for each spill, for the host's CPU, and for its exit.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { newSpillFileName, sessionFolderName, SPILL_FOLDER, workspaceFolderName } from '@dsh-context/shared'
import { bash, createHome, type Host, hostNamed, insertPlugin, NEWEST_HOST, OLDEST_HOST, runDsh, scratchFolder } from '../e2e/harness/index.ts'
import type { Probe } from './support/host-probe.ts'

const [WORKSPACES, SESSIONS, FILES] = [10, 1000, 50_000]
const SPILLS = 12
const REPEATS = 3

interface SessionCost {
  spillMs: number
  cpuMs: number
  runMs: number
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!

function homeWithOldFiles(host: Host): string {
  const home = createHome(['funnel'], 'headless', host)
  for (let n = 0; n < FILES; n++) {
    const folder = join(home, SPILL_FOLDER, workspaceFolderName(`/work/${n % WORKSPACES}`), sessionFolderName(`${n % SESSIONS}`))
    if (n < SESSIONS) mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, newSpillFileName('bash', n, 'call')), 'old')
  }
  return home
}

/** The pauses spread the spills over several seconds, so that sweeps can run between them. */
async function costOf(host: Host, home: string): Promise<SessionCost> {
  const report = join(scratchFolder('probe'), 'report.jsonl')
  const patch = [insertPlugin('probe', join(import.meta.dirname, 'support/host-probe.ts'), { report })]
  const script = Array.from({ length: SPILLS }, (_, n) => bash(`sleep 0.25; seq ${n}0000 ${n}5000`))
  const started = performance.now()
  await runDsh({ host, home, patch, script })
  const runMs = performance.now() - started
  const probes: Probe[] = readFileSync(report, 'utf8').trim().split('\n').map((row) => JSON.parse(row))
  return { spillMs: median(probes.map(({ ms }) => ms)), cpuMs: probes.at(-1)!.hostCpuMs, runMs }
}

const rows: Record<string, object> = {}
for (const host of [OLDEST_HOST, NEWEST_HOST].map(hostNamed)) {
  const [empty, full] = [createHome(['funnel'], 'headless', host), homeWithOldFiles(host)]
  const first = await costOf(host, full)
  const [without, later]: [SessionCost[], SessionCost[]] = [[], []]
  for (let run = 0; run < REPEATS; run++) {
    without.push(await costOf(host, empty))
    later.push(await costOf(host, full))
  }
  const ratios = (costs: SessionCost[]): object => {
    const ratio = (key: keyof SessionCost): number => Number((median(costs.map((cost) => cost[key])) / median(without.map((cost) => cost[key]))).toFixed(2))
    return { 'a spill (≤ 1.5)': ratio('spillMs'), "the host's CPU": ratio('cpuMs'), 'start to exit': ratio('runMs') }
  }
  rows[`${host.name}, files never measured`] = ratios([first])
  rows[`${host.name}, later runs`] = ratios(later)
}
console.log(`${FILES} old files in ${SESSIONS} sessions, against none:`)
console.table(rows)
