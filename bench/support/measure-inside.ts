import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { call, hostNamed, insertPlugin, type Plugin, runDsh, scratchFolder } from '../../e2e/harness/index.ts'

/** The figures that `file`, in this folder, measures inside that host. Logs are compressed, as they are by default. */
export async function measureInside<Figures>(hostName: string, file: string, input?: unknown, plugins: Plugin[] = ['context-proxy'], rows: object[] = []): Promise<Figures> {
  const report = join(scratchFolder('figures'), 'figures.json')
  const patch = [
    { id: 'session-persistence-jsonl', config: { root: scratchFolder('sessions') } },
    // These go through the whole log at each message of the user's.
    ...['session-title', 'session-title-llm'].map((id) => ({ id, disabled: true })),
    ...rows,
    insertPlugin('inside-host', join(import.meta.dirname, 'inside-host.ts'), { file: join(import.meta.dirname, file), input, report }),
  ]
  const { results } = await runDsh({ host: hostNamed(hostName), plugins, patch, timeoutMs: 600_000, script: [call('measure', {})] })
  if (results[0] !== 'Measured.') throw new Error(results[0] ?? 'The host ran out of time.')
  return JSON.parse(readFileSync(report, 'utf8'))
}
