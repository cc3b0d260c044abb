// How much of what explains a failure a view keeps, beside two plain rules. Draws docs/recall.svg; with --check, exits 1 below the floor instead.
import { writeFileSync } from 'node:fs'
import { funnelAt, KEYWORDS, type Labelled, readLabelled } from './labelled-logs.ts'
import { drawRecallChart, type Series } from './recall-chart.ts'

const FLOOR_PERCENT = 96.8
const BUDGETS = [1000, 2000, 4000, 8000, 16_000]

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

async function score({ logs, recall }: Labelled, method: Method, budget: number): Promise<{ recall: number; missed: number; chars: number }> {
  const view = method(budget)
  const sum = { recall: 0, missed: 0, chars: 0 }
  for (const { log, evidence } of logs) {
    const text = await view(log)
    if (text.length > budget) throw new Error(`A view of ${text.length} characters exceeds the budget of ${budget}.`)
    const share = recall(evidence, text)
    sum.recall += 100 * share
    sum.missed += share === 0 ? 100 : 0
    sum.chars += text.length
  }
  return { recall: sum.recall / logs.length, missed: sum.missed / logs.length, chars: sum.chars / logs.length }
}

async function check(labelled: Labelled): Promise<void> {
  const { recall } = await score(labelled, funnelAt, 4000)
  console.log(`Recall at 4,000 characters is ${recall.toFixed(1)}%; the floor is ${FLOOR_PERCENT}%.`)
  if (recall < FLOOR_PERCENT) process.exitCode = 1
}

async function report(labelled: Labelled): Promise<void> {
  console.log(`${labelled.logs.length} labelled logs; at every budget, 1,000 letters and digits of evidence are full marks.`)
  console.log(`${'method'.padEnd(22)}${['budget', 'recall', 'missed', 'mean chars'].map((title) => title.padStart(12)).join('')}`)
  const series: Series[] = []
  for (const [name, method] of Object.entries(METHODS)) {
    const points: Series['points'] = []
    for (const budget of BUDGETS) {
      const { recall, missed, chars } = await score(labelled, method, budget)
      const cells = [`${budget}`, `${recall.toFixed(1)}%`, `${missed.toFixed(1)}%`, chars.toFixed(0)]
      console.log(`${name.padEnd(22)}${cells.map((cell) => cell.padStart(12)).join('')}`)
      points.push({ chars: budget, recall })
    }
    series.push({ name, points })
  }
  // As published with the data: stock DSH 0.1.0-rc.8 through its bash tool, at its mean size.
  series.push({ name: 'stock DSH (published)', points: [{ chars: 46_105, recall: 83.4 }] })
  writeFileSync(new URL('../docs/recall.svg', import.meta.url), drawRecallChart(series, labelled.logs.length))
}

const labelled = await readLabelled()
if (labelled) await (process.argv.includes('--check') ? check(labelled) : report(labelled))
