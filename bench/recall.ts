// How much of what explains a failure a view keeps, beside two plain rules and stock DSH.
// Draws docs/recall.svg. With --check, it exits 1 below the floor instead.
import { writeFileSync } from 'node:fs'
import { bash, type Plugin, runDsh, scratchFolder } from '../e2e/harness/index.ts'
import { funnelAt, KEYWORDS, type Labelled, readLabelled } from './support/labelled-logs.ts'
import { drawRecallChart, type Curve } from './support/recall-chart.ts'

const FLOOR_PERCENT = 97.5
const BUDGETS = [1000, 2000, 4000, 8000, 16_000]
/** Few enough that stock DSH never compacts. */
const LOGS_PER_SESSION = 20

type Method = (budget: number) => (log: string) => string | Promise<string>

/** The last 25 lines, the first 15 and then each keyword line, as far as they fit. */
function keywordView(log: string, budget: number): string {
  const lines = log.split('\n')
  const kept: string[] = []
  let room = budget
  for (const line of [...lines.slice(-25), ...lines.slice(0, 15), ...lines.slice(15, -25).filter((text) => KEYWORDS.test(text))]) {
    if (line.length >= room) continue
    kept.push(line)
    room -= line.length + 1
  }
  return kept.join('\n')
}

const METHODS: Record<string, Method> = {
  funnel: funnelAt,
  tail: (budget) => (log) => log.slice(-budget),
  'head, tail, keywords': (budget) => (log) => keywordView(log, budget),
}

interface Score {
  recall: number
  missed: number
  chars: number
}

function scoreViews({ logs, recall }: Labelled, views: string[]): Score {
  const shares = logs.map(({ evidence }, index) => recall(evidence, views[index]!))
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length
  return { recall: 100 * mean(shares), missed: 100 * mean(shares.map((share) => Number(share === 0))), chars: mean(views.map(({ length }) => length)) }
}

async function score(labelled: Labelled, method: Method, budget: number): Promise<Score> {
  const view = method(budget)
  const views: string[] = []
  for (const { log } of labelled.logs) views.push(await view(log))
  if (views.some(({ length }) => length > budget)) throw new Error(`A view exceeds the budget of ${budget}.`)
  return scoreViews(labelled, views)
}

/** What the model receives when a failing command prints each log. */
async function scoreOnHost(labelled: Labelled, plugins: Plugin[]): Promise<Score> {
  const workspace = scratchFolder('logs', Object.fromEntries(labelled.logs.map(({ log }, index) => [index, log])))
  const calls = labelled.logs.map((_, index) => bash(`cat ${index}; exit 1`))
  const views: string[] = []
  while (calls.length > 0) views.push(...(await runDsh({ plugins, workspace, script: calls.splice(0, LOGS_PER_SESSION) })).results)
  return scoreViews(labelled, views)
}

function printRow(name: string, budget: number | string, { recall, missed, chars }: Score): void {
  const cells = [`${budget}`, `${recall.toFixed(1)}%`, `${missed.toFixed(1)}%`, chars.toFixed(0)]
  console.log(`${name.padEnd(22)}${cells.map((cell) => cell.padStart(12)).join('')}`)
}

async function check(labelled: Labelled): Promise<void> {
  const { recall } = await score(labelled, funnelAt, 4000)
  console.log(`Recall at 4,000 characters is ${recall.toFixed(1)}%; the floor is ${FLOOR_PERCENT}%.`)
  if (recall < FLOOR_PERCENT) process.exitCode = 1
}

async function report(labelled: Labelled): Promise<void> {
  console.log(`${labelled.logs.length} labelled logs; at every budget, 1,000 letters and digits of evidence are full marks.`)
  console.log(`${'method'.padEnd(22)}${['budget', 'recall', 'missed', 'mean chars'].map((title) => title.padStart(12)).join('')}`)
  const series: Curve[] = []
  for (const [name, method] of Object.entries(METHODS)) {
    const points: Curve['points'] = []
    for (const budget of BUDGETS) {
      const result = await score(labelled, method, budget)
      printRow(name, budget, result)
      points.push({ chars: budget, recall: result.recall })
    }
    series.push({ name, points })
  }
  const stock = await scoreOnHost(labelled, [])
  printRow('real DSH, stock', 'its own', stock)
  printRow('real DSH with funnel', 'default', await scoreOnHost(labelled, ['funnel']))
  series.push({ name: 'stock DSH', points: [stock] })
  writeFileSync(new URL('../docs/recall.svg', import.meta.url), drawRecallChart(series, labelled.logs.length))
}

const labelled = await readLabelled()
if (labelled) await (process.argv.includes('--check') ? check(labelled) : report(labelled))
