import { chmodSync, existsSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { call, createHome, insertPlugin, LIVE_RELOAD, runDsh, scratchFolder, stageEdit, userPatchPath } from '../../harness/index.ts'
import { read } from './steps.ts'

// A coloured spill is piped to ripgrep, so the file is open for as long as the search runs.
const path = '.dsh-funnel/0123abcd/0123abcd-1-bash.log'
const SPILL = '\x1b[32mok\x1b[0m a line that passes\n'.repeat(30_000)
const grep = (pattern) => call('context_grep', { pattern, path, limit: 30 })
const QUICK_KILL = { rgGraceMs: 100 }

async function interrupt(scriptFor) {
  const home = createHome(['context-proxy'])
  const report = join(scratchFolder('report'), 'report.jsonl')
  writeFileSync(userPatchPath(home), JSON.stringify([{ id: 'dsh-context-proxy', config: QUICK_KILL }]))
  // On DSH 0.2, only a key outside the settings form reloads the plugin.
  const edit = stageEdit(home, 'dsh-context-proxy', { ...QUICK_KILL, maxResultChars: 500, grepMaxBytes: 9000 })
  const config = { report, staged: edit.staged, target: edit.target }
  const patch = [edit.patchRow, ...LIVE_RELOAD, insertPlugin('interrupter', join(import.meta.dirname, 'fixtures/interrupter.mjs'), config)]
  const run = await runDsh({ home, patch, script: scriptFor(edit), workspace: scratchFolder('workspace', { [path]: SPILL }), mayFail: true, alone: true })
  return { ...run, reports: readFileSync(report, 'utf8').trim().split('\n').map((line) => JSON.parse(line)) }
}

function leavesNothing(action) {
  return { action, openDuring: existsSync('/proc/self/fd') ? [expect.stringContaining(path)] : [], left: { running: false, open: [] } }
}

test('a killed ripgrep, a config edit and a cancel in mid-search each leave no process and no open file', async () => {
  const { results, reports } = await interrupt((edit) => [grep('kill'), grep('edit'), () => edit.applied().then(() => grep('passes')), grep('cancel')])
  expect(reports).toEqual(['kill', 'edit', 'cancel'].map(leavesNothing))
  expect(results.slice(0, 2)).toEqual([expect.stringContaining('ripgrep was killed'), expect.stringContaining('Try the call again')])
  expect(read(results[2]).matches[0].text).toBe('ok a line that passes')
  expect(results[2].length).toBeLessThanOrEqual(500)
})

test('unloading in mid-search leaves no process, open file or tool', async () => {
  const { reports, requests } = await interrupt(() => [grep('unload')])
  expect(reports).toEqual([leavesNothing('unload')])
  expect(requests.map(({ tools }) => tools.filter((tool) => tool.function.name.startsWith('context_')).length)).toEqual([3, 0])
})

test('when ripgrep cannot be run a spill can still be read, and the conversation searched', async () => {
  const home = createHome(['context-proxy'])
  // A deleted binary would do no harm: Node goes on to find the host's own.
  const binaries = globSync('profiles/*/node_modules/@vscode/ripgrep*/bin/rg*', { cwd: home })
  for (const binary of binaries) chmodSync(join(home, binary), 0o644)
  const script = [[grep('passes'), call('context_slice', { citation: `${path}:2` }), call('context_grep', { pattern: 'zebra' })]]
  const { results } = await runDsh({ home, script, task: 'Count the zebras.', workspace: scratchFolder('workspace', { [path]: SPILL }) })
  expect(results[0]).toMatch(/^Error: .*ripgrep is missing.*context_slice/)
  expect(results[1]).toContain('a line that passes')
  expect(read(results[2])).toMatchObject({ matches: [{ text: 'Count the zebras.' }], note: expect.stringContaining('ripgrep is missing') })
})
