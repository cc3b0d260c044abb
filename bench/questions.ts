// Does a question find its turn? Public conversations are logged as sessions of the newest DSH, and each question goes to context_query.
import { existsSync } from 'node:fs'
import { groupBy } from '@dsh-context/shared'
import { NEWEST_HOST } from '../e2e/harness/index.ts'
import type { Answered } from './support/ask-questions.ts'
import { CONVERSATIONS } from './support/conversations.ts'
import { measureInside } from './support/measure-inside.ts'
import { WITHOUT_BASH } from './support/recorded.ts'

function percent(flags: boolean[]): number | undefined {
  return flags.length > 0 ? Number(((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)) : undefined
}

if (existsSync(CONVERSATIONS)) {
  const answered = await measureInside<Answered[]>(NEWEST_HOST, 'ask-questions.ts', undefined, ['funnel', 'context-proxy'], [WITHOUT_BASH])
  const rows = [...groupBy(answered, ({ set }) => set)].map(([set, ofSet]) => ({
    set,
    questions: ofSet.length,
    'hit@5, %': percent(ofSet.map(({ hit }) => hit)),
    'answer on the page, %': percent(ofSet.flatMap(({ visible }) => visible ?? [])),
    'characters a page': Math.round(ofSet.reduce((sum, { chars }) => sum + chars, 0) / ofSet.length),
  }))
  console.table(rows)
} else console.log(`Skipped: ${CONVERSATIONS} is absent.`)
