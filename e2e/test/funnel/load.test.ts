import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { call, pointerIn, runDsh, scratchFolder } from '../../harness/index.ts'
import { EXTRA_TOOLS, funnelConfig, numbers, runSteps, spillOf, spillsIn } from './support.ts'

test('four processes with parallel calls and subagents make 1,000 spills, each with exactly its own bytes', async () => {
  const workspace = scratchFolder('工作 space')
  // Ids repeat across processes, and hold characters that no file name may.
  const calls = (owner, round) =>
    Array.from({ length: 25 }, (_, n) => ({ ...call(n % 2 ? 'count' : 'a/b:计数', { lines: 2001, tag: `${owner} ${round} ${n}\n` }), id: `../调用:${owner.at(-1)}/${round}*${n}` }))
  const rounds = (owner) => Array.from({ length: 5 }, (_, round) => calls(owner, round))
  const runs = await Promise.all(
    [0, 1, 2, 3].map((process) =>
      runDsh({
        plugins: ['funnel'],
        workspace,
        patch: EXTRA_TOOLS,
        script: [...rounds(`${process}a`), call('subagent_fork', { description: 'Count', prompt: 'COUNT TOO' })],
        others: { 'COUNT TOO': rounds(`${process}b`) },
      }),
    ),
  )
  const pointers = []
  for (const [process, { conversations }] of runs.entries()) {
    for (const [agent, { results }] of conversations.entries()) {
      for (const [index, view] of results.slice(0, 125).entries()) {
        expect(spillOf(view)).toBe(`${process}${'ab'[agent]} ${Math.floor(index / 25)} ${index % 25}\n${numbers(2001)}`)
        expect(basename(pointerIn(view))).toMatch(/^[\w-]+\.log$/)
        pointers.push(pointerIn(view))
      }
    }
  }
  expect(pointers).toHaveLength(1000)
  expect(spillsIn(workspace)).toEqual(pointers.toSorted())
})

const count = call('count', { lines: 2001 })
const ROOM_FOR_THREE = [...EXTRA_TOOLS, funnelConfig({ spillMaxBytes: 3 * 8898 })]

function backdate(spill, days) {
  const then = new Date(Date.now() - days * 86_400_000)
  for (const path of [spill, dirname(spill)]) utimesSync(path, then, then)
}

test('the quota drops the longest-idle session, but not one that another process has in use', async () => {
  const options = { workspace: scratchFolder('workspace'), patch: ROOM_FOR_THREE }
  const spillOnce = async () => pointerIn((await runSteps({ count }, options)).got.count)
  let others
  const waiting = await runSteps(
    {
      count,
      idle: async ({ results }) => {
        backdate(pointerIn(results[0]), 40)
        others = [await spillOnce(), await spillOnce(), await spillOnce()]
        return 'Done.'
      },
    },
    options,
  )
  expect(spillsIn(options.workspace)).toEqual([pointerIn(waiting.got.count), ...others.slice(1)].toSorted())
})

test("a session that fills the quota by itself goes on in the host's store", async () => {
  const { results, workspace } = await runSteps({ a: count, b: count, c: count, d: count }, { patch: ROOM_FOR_THREE })
  expect(spillsIn(workspace).map((path) => statSync(path).size)).toEqual([8898, 8898, 8898])
  expect(pointerIn(results[3]).startsWith(workspace)).toBe(false)
  expect(spillOf(results[3])).toBe(numbers(2001))
})

test('an old session keeps its spills when it is resumed, and loses them when it is not', async () => {
  const options = { workspace: scratchFolder('workspace'), patch: EXTRA_TOOLS }
  const runs = [await runSteps({ count }, options), await runSteps({ count }, options)]
  const [resumed, forgotten] = runs.map(({ got }) => pointerIn(got.count))
  for (const spill of [resumed, forgotten]) backdate(spill, 31)
  await runSteps({}, { ...options, home: runs[0].home, resume: runs[0].sessionId })
  await runSteps({}, options)
  expect([resumed, forgotten].map(existsSync)).toEqual([true, false])
  expect(readdirSync(join(options.workspace, '.dsh-funnel'))).toHaveLength(2)
})
