// How much of what the user wrote comes back in a recap, and how long a recap holds up the host.
import { existsSync } from 'node:fs'
import { NEWEST_HOST, OLDEST_HOST } from '../e2e/harness/index.ts'
import { measureInside } from './support/measure-inside.ts'
import type { Recapped } from './support/recap-sessions.ts'
import { RECORDED_SESSIONS, WITHOUT_BASH } from './support/recorded.ts'

function inside<Figures>(host: string, file: string, input?: unknown): Promise<Figures> {
  return measureInside(host, file, input, ['funnel', 'context-proxy'], [WITHOUT_BASH])
}

if (existsSync(RECORDED_SESSIONS)) {
  const sessions = await inside<Recapped[]>(NEWEST_HOST, 'recap-sessions.ts')
  const sum = (key: keyof Recapped): number => sessions.reduce((total, session) => total + session[key], 0)
  console.table({
    'long sessions': sessions.length,
    'with every message whole': sessions.filter(({ messages, whole }) => whole === messages).length,
    messages: sum('messages'),
    'whole, % (≥ 95)': Number(((100 * sum('whole')) / sum('messages')).toFixed(1)),
    'mean characters': Math.round(sum('chars') / sessions.length),
    'most characters': Math.max(...sessions.map(({ chars }) => chars)),
  })
} else console.log(`No recorded session was compacted: ${RECORDED_SESSIONS} is absent.`)

for (const host of [NEWEST_HOST, OLDEST_HOST]) {
  const rows = await inside<Record<string, number>[]>(host, 'time-recap.ts', [10_000, 100_000])
  console.table(rows.map((row) => ({ host, ...Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Math.round(value)])) })))
}
