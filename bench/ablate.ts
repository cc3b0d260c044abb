// What each feature of a block's score is worth: recall on the labelled logs, and the answers that hold, with its weight set to zero.
import { FEATURE_WEIGHTS } from '../packages/funnel/src/views/run/score.ts'
import { readAnswers, shortcomingOf } from './support/answers.ts'
import { funnelAt, type Labelled, readLabelled } from './support/labelled-logs.ts'

const BUDGETS = [4000, 2000]
const answers = readAnswers() ?? []

async function measure({ logs, recall }: Labelled): Promise<number[]> {
  const figures: number[] = []
  for (const view of BUDGETS.map(funnelAt)) {
    let sum = 0
    for (const { log, evidence } of logs) sum += recall(evidence, await view(log))
    figures.push((100 * sum) / logs.length)
  }
  const shortcomings = await Promise.all(answers.map(shortcomingOf))
  return [...figures, shortcomings.filter((shortcoming) => !shortcoming).length]
}

function printRow(name: string, cells: string[]): void {
  console.log(name.padEnd(28) + cells.map((cell) => cell.padStart(18)).join(''))
}

const labelled = await readLabelled()
if (labelled) {
  const whole = await measure(labelled)
  const digits = [...BUDGETS.map(() => 2), 0]
  printRow('', [...BUDGETS.map((budget) => `recall at ${budget}`), 'answers'])
  printRow('all features', whole.map((figure, at) => figure.toFixed(digits[at])))
  for (const [feature, weight] of Object.entries(FEATURE_WEIGHTS)) {
    Object.assign(FEATURE_WEIGHTS, { [feature]: 0 })
    printRow(`without ${feature}`, (await measure(labelled)).map((figure, at) => (figure - whole[at]!).toFixed(digits[at])))
    Object.assign(FEATURE_WEIGHTS, { [feature]: weight })
  }
  console.log('A feature that moves none of these must have a test that fails without it.')
}
