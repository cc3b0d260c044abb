// Does a question find its turn? Public conversations are logged as sessions of the newest DSH, and each question goes to context_query.
// `node bench/questions.ts FILE` takes the questions about the recorded sessions from another file.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { groupBy } from '@dsh-context/shared'
import { NEWEST_HOST, REPO } from '../e2e/harness/index.ts'
import type { Answered } from './support/ask-questions.ts'
import { CONVERSATIONS } from './support/conversations.ts'
import { measureInside } from './support/measure-inside.ts'
import { WITHOUT_BASH } from './support/recorded.ts'

const file = resolve(process.argv[2] ?? resolve(REPO, '../shared/questions/questions.jsonl'))

function percent(flags: boolean[]): number | undefined {
  return flags.length > 0 ? Number(((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)) : undefined
}

if (existsSync(CONVERSATIONS)) {
  const answered = await measureInside<Answered[]>(NEWEST_HOST, 'ask-questions.ts', existsSync(file) ? file : undefined, ['funnel', 'context-proxy'], [WITHOUT_BASH])
  const rows = [...groupBy(answered, ({ set }) => set)].map(([set, ofSet]) => ({
    set,
    questions: ofSet.length,
    'hit@5, %': percent(ofSet.map(({ hit }) => hit)),
    'answer on the page, %': percent(ofSet.flatMap(({ visible }) => visible ?? [])),
    'characters a page': Math.round(ofSet.reduce((sum, { chars }) => sum + chars, 0) / ofSet.length),
  }))
  console.table(rows)
  if (!existsSync(file)) console.log(`No questions about the recorded sessions were asked: ${file} is absent.`)
} else console.log(`Skipped: ${CONVERSATIONS} is absent.`)
