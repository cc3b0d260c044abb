// What knowing the conversation costs a result, in a session of 10,000 events and in one of 100,000.
import { NEWEST_HOST, OLDEST_HOST } from '../e2e/harness/index.ts'
import { measureInside } from './support/measure-inside.ts'

for (const host of [OLDEST_HOST, NEWEST_HOST]) {
  console.log(host)
  console.table(await measureInside(host, 'time-conversation.ts', undefined, ['funnel']))
}
