import { basename } from 'node:path'
import { expect, test } from 'vitest'
import { call, pointerIn, runDsh, scratchFolder } from '../../harness/index.ts'
import { EXTRA_TOOLS, funnelConfig, numbers, spillOf, spillsIn } from './support.ts'

test('four processes with parallel calls and subagents make 1,000 spills, each with exactly its own bytes', async () => {
  const workspace = scratchFolder('工作 space')
  const spillDir = scratchFolder('溢出 folder')
  // Ids repeat across processes, and hold characters that no file name may.
  const calls = (owner, round) =>
    Array.from({ length: 25 }, (_, n) => ({ ...call(n % 2 ? 'count' : 'a/b:计数', { lines: 1200, tag: `${owner} ${round} ${n}\n` }), id: `../调用:${owner.at(-1)}/${round}*${n}` }))
  const rounds = (owner) => Array.from({ length: 5 }, (_, round) => calls(owner, round))
  const runs = await Promise.all(
    [0, 1, 2, 3].map((process) =>
      runDsh({
        plugins: ['funnel'],
        workspace,
        patch: [...EXTRA_TOOLS, funnelConfig({ spillDir: `${spillDir}/.dsh-funnel` })],
        script: [...rounds(`${process}a`), call('subagent_fork', { description: 'Count', prompt: 'COUNT TOO' })],
        others: { 'COUNT TOO': rounds(`${process}b`) },
      }),
    ),
  )
  const pointers = []
  for (const [process, { conversations }] of runs.entries()) {
    for (const [agent, { results }] of conversations.entries()) {
      for (const [index, view] of results.slice(0, 125).entries()) {
        expect(spillOf(view)).toBe(`${process}${'ab'[agent]} ${Math.floor(index / 25)} ${index % 25}\n${numbers(1200)}`)
        expect(basename(pointerIn(view))).toMatch(/^[\w-]+\.log$/)
        pointers.push(pointerIn(view))
      }
    }
  }
  expect(pointers).toHaveLength(1000)
  expect(spillsIn(spillDir)).toEqual(pointers.toSorted())
})
