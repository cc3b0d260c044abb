// What must work on every host that the manual names.
import { beforeAll, expect, test } from 'vitest'
import { bash, call, createHome, dshPlugin, gitUrl, pointerIn, runDsh, snapshotRepository } from '../harness/index.ts'

const PLUGINS = ['funnel', 'context-proxy']
const FAILING = bash("seq 1 3000; echo 'a.c:3: error: no such type'; seq 3001 6000; exit 2")

let first

beforeAll(async () => {
  const repository = snapshotRepository()
  const home = createHome([])
  for (const plugin of PLUGINS) dshPlugin(home, 'headless', ['add', gitUrl(plugin, repository)])
  first = await runDsh({ home, alone: true, task: 'The release is called Heron.', script: [FAILING, ({ results: [view] }) => call('context_slice', { citation: `${pointerIn(view)}:1500` })] })
})

test('installed from a git URL with no config, a failed run is shortened and a hidden line is read back', () => {
  const [view, slice] = first.results
  expect(view).toMatch(/^\[funnel: .*\(use context_grep, context_slice\)\]\n[^]*\na\.c:3: error: no such type\n[^]*\[exit code: 2\]$/)
  expect(view).not.toContain('\n1500\n')
  expect(slice.split('\n')).toContain('1500')
})

test("a fork finds its parent's words and hidden lines", async () => {
  const { home, workspace, sessionId } = first
  const { conversations } = await runDsh({
    home,
    workspace,
    resume: sessionId,
    script: [call('subagent_fork', { description: 'Look back', prompt: 'LOOK BACK' })],
    others: { 'LOOK BACK': [call('context_query', { text: 'release is called' }), call('context_grep', { pattern: '^1501$' })] },
  })
  const [said, printed] = conversations[1].results
  expect(JSON.parse(said).matches[0].text).toContain('Heron')
  expect(printed).toContain(pointerIn(first.results[0]))
  expect(printed).toMatch(/\b1501$/m)
})

test('tarballs install too, and removing the plugins leaves stock DSH', async () => {
  const home = createHome(PLUGINS)
  const before = await runDsh({ home, script: [FAILING] })
  expect(before.results[0]).toContain('(use context_grep, context_slice)')
  dshPlugin(home, 'headless', ['remove', 'dsh-funnel', 'dsh-context-proxy'])
  const after = await runDsh({ home, script: [bash('seq 1 2001')] })
  expect(after.results[0]).toHaveLength(8898)
  expect(JSON.stringify(after.requests[0].tools)).not.toContain('context_grep')
})
