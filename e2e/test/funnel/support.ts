import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Call, bash, insertPlugin, linesInGap, pointerIn, type Run, runDsh, type RunOptions, type Step } from '../../harness/index.ts'

export const FIXTURES = join(import.meta.dirname, 'fixtures')

/** With these, `web_fetch` gets its pages from the fixture and opens no connection. */
export const EXTRA_TOOLS = [
  insertPlugin('extra-tools', join(FIXTURES, 'tools.mjs')),
  { id: 'web', config: { searchProvider: 'deepseek-official', fetchProvider: 'fixture' } },
  { id: 'tool-web', config: { fetch: true } },
]

/** Runs one call for each key of `steps` with funnel installed, and gives the results under the same keys. */
export async function runSteps<Key extends string>(
  steps: Record<Key, Step>,
  options: Partial<RunOptions> = {},
): Promise<Run & { got: Record<Key, string> }> {
  const run = await runDsh({ plugins: ['funnel'], script: Object.values<Step>(steps), ...options })
  return { ...run, got: Object.fromEntries(Object.keys(steps).map((key, index) => [key, run.results[index]])) as Record<Key, string> }
}

export function funnelConfig(config: object | null): object {
  return { id: 'dsh-funnel', config }
}

export const IN_WORKSPACE = funnelConfig({ spillDir: '.dsh-funnel' })
export const UNSANDBOXED = { DSH_PERMISSION_MODE: 'danger-full-access' }

export function numbers(count: number): string {
  return Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('')
}

/** A failed build of `lines` lines whose line 3,001 is `odd`. */
export function build(odd: string, lines: number = 60_000, padding: string = ''): Call {
  const print = `awk 'BEGIN { for (i = 0; i < ${lines}; i++) print (i == 3000 ? "${odd}" : "compiling unit " i " ok${padding}") }'`
  return bash(`${print}; echo 'make: *** [Makefile:9: all] Error 2' >&2; exit 2`)
}

/** A failed build of over 8 MiB. Its lines are long, since fewer lines are read sooner. */
export function largeBuild(odd: string): Call {
  return build(odd, 20_000, ' and so on'.repeat(45))
}

export function spillOf(view: string): string {
  return readFileSync(pointerIn(view), 'utf8')
}

/** Every spill under a DSH home, or under a workspace in 0.1.0's place. */
export function spillsIn(folder: string): string[] {
  return globSync(join(folder, '.dsh-funnel/**/*.log')).toSorted()
}

/** The leases that running hosts hold in a DSH home. */
export function leasesIn(home: string): string[] {
  return globSync('.dsh-funnel/*/*.lease', { cwd: home })
}

/** Puts the spill's lines in place of each gap. With true numbers and uncleaned lines, that gives the spill back. */
export function fillGaps(view: string): string {
  const lines = spillOf(view).split('\n')
  return view.split('\n').slice(1).flatMap((row) => linesInGap(row, lines) ?? row).join('\n')
}
