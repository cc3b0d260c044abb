// How long `/funnel` holds the host's event loop in a session of 100,000 events.
import { NEWEST_HOST, OLDEST_HOST } from '../e2e/harness/index.ts'
import { measureInside } from './support/measure-inside.ts'

const rows: Record<string, object> = {}
for (const host of [OLDEST_HOST, NEWEST_HOST]) rows[host] = await measureInside(host, 'time-savings.ts', undefined, ['funnel'])
console.table(rows)
