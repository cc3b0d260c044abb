import { existsSync, globSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { bash, call, createHome, pointerIn, scratchFolder, startModel, startWeb } from '../../harness/index.ts'
import { EXTRA_TOOLS, funnelConfig, leasesIn, numbers, runSteps, spillOf, spillsIn } from './support.ts'

const count = call('count', { lines: 2001 })
const PATIENCE = { timeout: 60_000 }

function backdate(spill, days) {
  const then = new Date(Date.now() - days * 86_400_000)
  for (const path of [spill, dirname(spill)]) utimesSync(path, then, then)
}

test('in the web host, which keeps every conversation open, the quota goes by last use and never sends a spill elsewhere', async () => {
  const home = createHome(['funnel'], 'web')
  const views = []
  const answer = (command) => ({ results }) => (results.length > 0 ? (views.push(results[0]), 'Done.') : bash(command))
  const model = await startModel(answer('seq 1 2001'), { LARGE: answer('yes "$(seq -s " " 1 200)" | head -c 9000000; exit 1') })
  const web = await startWeb(home, scratchFolder('workspace'), model.url, { patch: [funnelConfig({ spillMaxBytes: 3 * 8898 })] })
  onTestFinished(() => web.stop().then(model.close))
  async function turn(start) {
    const turns = views.length
    const sessionId = await start()
    await expect.poll(() => views.length, PATIENCE).toBe(turns + 1)
    return { sessionId, spill: pointerIn(views.at(-1)) }
  }
  const talks = []
  for (const days of [5, 3, 4]) talks.push({ ...(await turn(() => web.startSession('Count.'))), days })
  for (const { spill, days } of talks) backdate(spill, days)
  await turn(() => web.prompt(talks[0].sessionId, 'Thanks.'))

  const fourth = await turn(() => web.startSession('Count.'))
  await expect.poll(() => talks.map(({ spill }) => existsSync(spill)), PATIENCE).toEqual([true, true, false])
  const large = await turn(() => web.startSession('A LARGE one.'))
  await expect.poll(() => spillsIn(home), PATIENCE).toEqual([talks[0].spill, fourth.spill, large.spill].toSorted())
  expect(statSync(large.spill).size).toBe(9_000_000)

  backdate(fourth.spill, 0.5)
  const lastUse = statSync(dirname(fourth.spill)).mtimeMs
  await web.stop()
  expect(statSync(dirname(fourth.spill)).mtimeMs).toBe(lastUse)
})

test('an old session keeps its spills when it is resumed, and loses them when it is not', async () => {
  const options = { home: createHome(['funnel']), workspace: scratchFolder('workspace'), patch: EXTRA_TOOLS }
  const runs = [await runSteps({ count }, options), await runSteps({ count }, options)]
  const [resumed, forgotten] = runs.map(({ got }) => pointerIn(got.count))
  for (const spill of [resumed, forgotten]) backdate(spill, 31)
  await runSteps({}, { ...options, resume: runs[0].sessionId })
  await runSteps({}, options)
  expect([resumed, forgotten].map(existsSync)).toEqual([true, false])
  expect(leasesIn(options.home)).toEqual([])
})

test('a fork keeps the spills that its history points at, even where its header does not name their session', async () => {
  const options = { home: createHome(['funnel']), workspace: scratchFolder('workspace'), patch: EXTRA_TOOLS }
  const parent = await runSteps({ count }, options)
  const fork = call('subagent_fork', { description: 'Go on', prompt: 'GO ON' })
  const { sessionId } = (await runSteps({ fork }, { ...options, resume: parent.sessionId, others: { 'GO ON': ['Done.'] } })).conversations[1]
  const [log] = globSync(`${options.home}/sessions/**/${sessionId}/session*.jsonl`)
  const [header, ...events] = readFileSync(log, 'utf8').split('\n')
  expect(JSON.parse(header).parentSession).toBe(parent.sessionId)
  writeFileSync(log, [JSON.stringify({ ...JSON.parse(header), parentSession: 'another-session' }), ...events].join('\n'))
  backdate(pointerIn(parent.got.count), 31)
  await runSteps({}, { ...options, resume: sessionId })
  expect(spillOf(parent.got.count)).toBe(numbers(2001))
})
