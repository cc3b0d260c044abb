import { execFileSync } from 'node:child_process'
import { readdirSync, watch } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, call, host, missingSandbox, pointerIn, scratchFolder } from '../../harness/index.ts'
import { funnelConfig, numbers, runSteps, spillOf, spillsIn } from './support.ts'

test('after a spill, a clone, a search, a rewrite and an archive of the workspace give what stock DSH gives', async () => {
  const origin = scratchFolder('origin', { 'a.txt': 'zebra\n' })
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'First']]) execFileSync('git', args, { cwd: origin, stdio: 'pipe' })
  const steps = {
    spill: bash('seq 1 2500; echo zebra old_name; seq 1 2500'),
    clone: bash(`git clone -q '${origin}' .`),
    search: bash('grep -rn old_name .'),
    rewrite: bash("grep -rl zebra . | xargs sed -i 's/zebra/horse/'; cat a.txt"),
    archive: bash('tar -c --exclude .git . | tar -t | sort'),
  }
  const [stock, ours] = [await runSteps(steps, { plugins: [] }), await runSteps(steps)]
  expect(ours.results.slice(1)).toEqual(stock.results.slice(1))
  expect(ours.got.archive).toBe('./\n./a.txt\n')
  expect(spillOf(ours.got.spill)).toContain('\nzebra old_name\n')
})

test.for(['read-only', 'workspace-write', 'danger-full-access'])("in %s mode the model's read and shell open a spill, and a file watcher sees nothing", async (mode, { skip }) => {
  skip(mode !== 'danger-full-access' && !!missingSandbox(host), missingSandbox(host))
  const workspace = scratchFolder('workspace')
  const changes = []
  const watcher = watch(workspace, { recursive: true }, (_, name) => changes.push(name))
  const steps = {
    count: bash('seq 1 5000'),
    read: ({ results }) => call('read', { file_path: pointerIn(results[0]), offset: 2500, limit: 1 }),
    shell: ({ results }) => bash(`sed -n 2500p '${pointerIn(results[0])}'`),
  }
  const { got, home } = await runSteps(steps, { workspace, env: { DSH_PERMISSION_MODE: mode } }).finally(() => watcher.close())
  expect(spillsIn(home)).toEqual([pointerIn(got.count)])
  expect(got.read).toContain('\n2500: 2500\n')
  expect(got.shell).toBe('2500\n')
  expect([changes, readdirSync(workspace)]).toEqual([[], []])
})

test("spillDir: .dsh-funnel gives 0.1.0's place, which git ignores", async () => {
  const steps = { init: bash('git init -q'), count: bash('seq 1 2001'), status: bash('git status --porcelain') }
  const { got, workspace } = await runSteps(steps, { patch: [funnelConfig({ spillDir: '.dsh-funnel' })] })
  expect(pointerIn(got.count).replace(join(workspace, '.dsh-funnel'), '')).toMatch(/^\/[0-9a-f]{8}\/[\w-]+\.log$/)
  expect(spillOf(got.count)).toBe(numbers(2001))
  expect(got.status).toBe('(no output)')
})
