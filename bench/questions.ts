// Does a question find its turn? Public conversations are logged as sessions of the newest DSH, and each question goes to context_query.
import { existsSync } from 'node:fs'
import { NEWEST_HOST } from '../e2e/harness/index.ts'
import type { Answered } from './support/ask-questions.ts'
import { CONVERSATIONS } from './support/conversations.ts'
import { measureInside } from './support/measure-inside.ts'

const TARGETS = { locomo: 72, 'beam-code': 78, 'memdaily-zh': 96, 'swe-asked': 70 }

function percent(flags: boolean[]): number {
  return Number(((100 * flags.filter(Boolean).length) / flags.length).toFixed(1))
}

if (existsSync(CONVERSATIONS)) {
  const answered = await measureInside<Answered[]>(NEWEST_HOST, 'ask-questions.ts')
  const rows = Object.entries(TARGETS).map(([set, target]) => {
    const ofSet = answered.filter((each) => each.set === set)
    const meanChars = Math.round(ofSet.reduce((sum, { chars }) => sum + chars, 0) / ofSet.length)
    return { set, questions: ofSet.length, 'hit@5, %': percent(ofSet.map(({ hit }) => hit)), target, 'characters a page': meanChars }
  })
  console.table(rows)
  console.log(`swe-asked: the first page shows the answer for ${percent(answered.flatMap(({ visible }) => visible ?? []))}% (target 65).`)
} else console.log(`Skipped: ${CONVERSATIONS} is absent.`)
