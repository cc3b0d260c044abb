// context_query on long sessions, inside the real hosts: against the host's own search, and against the literal scan of 0.1.0.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { NEWEST_HOST, OLDEST_HOST, releasedPlugin } from '../e2e/harness/index.ts'
import { CONVERSATIONS } from './support/conversations.ts'
import { measureInside } from './support/measure-inside.ts'
import type { Task } from './support/time-history.ts'

async function report(title: string, hosts: string[], tasks: Task[]): Promise<void> {
  const rows = []
  for (const host of hosts) {
    for (const figures of await measureInside<Record<string, number>[]>(host, 'time-history.ts', tasks)) {
      rows.push({ host, ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toPrecision(3))])) })
    }
  }
  console.log(title)
  console.table(rows)
}

const both = [NEWEST_HOST, OLDEST_HOST]
await report('A live session', both, [{ kind: 'live', messages: 50_000 }, { kind: 'live', messages: 75_000 }])
await report('A workspace search of one long stored session', both, [{ kind: 'stored', sessions: 1, events: 100_000 }])
await report('A workspace search of many', both, [{ kind: 'stored', sessions: 18, events: 100_000 }])
// On newer hosts the first query of 0.1.0 copies the whole log, which would flatter ours.
if (existsSync(CONVERSATIONS)) await report('Ranking 20 MB of text', [OLDEST_HOST], [{ kind: 'ranked', released: join(releasedPlugin('context-proxy'), 'dist/index.js') }])
else console.log(`Ranking was not timed: ${CONVERSATIONS} is absent.`)
