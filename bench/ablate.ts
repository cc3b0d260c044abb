// What the tool-specific rows of the table are worth on each data set, and what each feature of a block's score is worth.
import { execFileSync } from 'node:child_process'
import { RULES } from '../packages/funnel/src/lines/read.ts'
import { FEATURE_WEIGHTS } from '../packages/funnel/src/views/run/score.ts'
import { readAnswers, shortcomingOf } from './support/answers.ts'
import { funnelAt, type Labelled, readLabelled } from './support/labelled-logs.ts'
import { scoreShellResults } from './support/shell-results.ts'

type Figures = Record<string, number>

const GENERAL = '--general-rows-only'
const answers = readAnswers() ?? []

async function measure({ logs, recall }: Labelled): Promise<Figures> {
  const figures: Figures = {}
  for (const budget of [4000, 2000]) {
    const view = funnelAt(budget)
    let sum = 0
    for (const { log, evidence } of logs) sum += recall(evidence, await view(log))
    figures[`recall at ${budget}`] = Number(((100 * sum) / logs.length).toFixed(2))
  }
  const shortcomings = await Promise.all(answers.map(shortcomingOf))
  return { ...figures, answers: shortcomings.filter((shortcoming) => !shortcoming).length }
}

async function measureAll(labelled: Labelled): Promise<Figures> {
  return { regexes: RULES.flatMap(({ cases }) => cases).length, ...(await measure(labelled)), ...(await scoreShellResults()) }
}

const labelled = await readLabelled()
if (labelled && process.argv.includes(GENERAL)) {
  RULES.splice(0, Infinity, ...RULES.filter(({ isGeneral }) => isGeneral))
  console.log(JSON.stringify(await measureAll(labelled)))
} else if (labelled) {
  // The table is indexed at its first use, so the smaller table needs a process of its own.
  const general = JSON.parse(execFileSync(process.execPath, [import.meta.filename, GENERAL], { encoding: 'utf8' }).trim().split('\n').at(-1)!)
  console.table({ 'the whole table': await measureAll(labelled), 'no tool-specific row': general })

  const without: Record<string, Figures> = {}
  for (const [feature, weight] of Object.entries(FEATURE_WEIGHTS)) {
    Object.assign(FEATURE_WEIGHTS, { [feature]: 0 })
    without[`without ${feature}`] = await measure(labelled)
    Object.assign(FEATURE_WEIGHTS, { [feature]: weight })
  }
  console.table(without)
  console.log('A feature that moves none of these must have a test that fails without it.')
}
