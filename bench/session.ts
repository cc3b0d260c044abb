// One scripted debugging session through the real host: stock DSH against both plugins.
import { execFileSync } from 'node:child_process'
import { copySample } from '../e2e/demo/sample.ts'
import { type ModelRequest, type Plugin, runDsh, scratchFolder } from '../e2e/harness/index.ts'
import { AFTER_COMPACTION, BEFORE_COMPACTION, FIRST_TASK, type Move, SECOND_TASK } from './session-script.ts'

/** Stock DSH has no read-back tools, so it skips those steps and is charged nothing for them. */
async function measure(plugins: Plugin[]): Promise<Record<string, number>> {
  const workspace = copySample(scratchFolder('project'))
  execFileSync('git', ['init', '-q'], { cwd: workspace })
  execFileSync('git', ['add', '.'], { cwd: workspace })
  const script = (moves: Move[]): Move['step'][] => moves.filter(({ readsBack }) => plugins.length > 0 || !readsBack).map(({ step }) => step)
  const first = await runDsh({ plugins, workspace, task: FIRST_TASK, script: script(BEFORE_COMPACTION) })
  const resumed = { home: first.home, workspace, resume: first.sessionId, command: '/compact' }
  const second = await runDsh({ ...resumed, task: SECOND_TASK, script: script(AFTER_COMPACTION) })

  const results = [...first.results, ...second.results]
  const refused = results.find((result) => result.startsWith('Error:'))
  if (refused) throw new Error(`A scripted step failed: ${refused}`)
  // Throws unless the session has really fixed both bugs.
  execFileSync(process.execPath, ['--test'], { cwd: workspace })

  const requests = [...first.allRequests, ...second.allRequests].filter(({ purpose }) => purpose !== 'title')
  const texts = requests.map(asSent)
  const sent = sum(texts.map((text) => text.length))
  const repeated = texts.map((text, index) => sharedPrefix(texts[index - 1] ?? '', text))
  const shares = repeated.map((chars, index) => chars / texts[index]!.length).slice(1)
  return {
    'tool calls': results.length,
    requests: requests.length,
    compactions: requests.filter(({ purpose }) => purpose === 'compaction').length,
    'characters in tool results': sum(results.map((result) => result.length)),
    'characters sent, all requests': sent,
    'of those, past the repeated prefix': sent - sum(repeated),
    'largest request': Math.max(...texts.map((text) => text.length)),
    'repeated prefix, mean % of a request': Number(((100 * sum(shares)) / shares.length).toFixed(1)),
    'requests that do not extend the previous': repeated.filter((chars, index) => chars < (texts[index - 1]?.length ?? 0)).length,
  }
}

/** Schemas first, then the messages, as a provider lays out a prompt. */
function asSent({ tools, messages }: ModelRequest): string {
  return [tools ?? [], ...messages].map((part) => JSON.stringify(part)).join('')
}

function sharedPrefix(a: string, b: string): number {
  let length = 0
  while (length < a.length && a[length] === b[length]) length++
  return length
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0)
}

const stock = await measure([])
const both = await measure(['funnel', 'context-proxy'])
console.log('One debugging session through the real DSH. The model is scripted, so this measures traffic and not task success.')
console.table(Object.fromEntries(Object.keys(stock).map((row) => [row, { 'stock DSH': stock[row], 'both plugins': both[row] }])))
