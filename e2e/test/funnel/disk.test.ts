// What funnel does where its own folder cannot take a spill.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, call, pointerIn, scratchFolder } from '../../harness/index.ts'
import { build, EXTRA_TOOLS, funnelConfig, IN_WORKSPACE, numbers, runSteps, spillOf, UNSANDBOXED } from './support.ts'

const count = (lines = 2001) => call('count', { lines })
const HOST_STORE = /\/dsh-spill-\w+\/session-[0-9a-f]{12}\//

test('with no store at all the result is that of stock DSH', async () => {
  const patch = [...EXTRA_TOOLS, { id: 'spill-local', disabled: true }, funnelConfig({ spillDir: join(scratchFolder('blocked', { file: '' }), 'file', 'spills') })]
  const { got } = await runSteps({ count: count(), build: build('error: early') }, { patch })
  expect(got.count).toBe(numbers(2001))
  expect(got.build.indexOf('\n[output truncated; full output: ')).toBe(64_000)
})

// A mount namespace of its own gives DSH a small or read-only file system, where the kernel allows one.
const mounted = (options) => ['unshare', '-rm', 'sh', '-c', `mount -t tmpfs -o ${options} tmpfs "$PWD" && cd "$PWD" && exec "$@"`, 'sh']
const canMount = spawnSync('unshare', [...mounted('ro').slice(1), 'true'], { cwd: scratchFolder('probe') }).status === 0

test.for([
  ['full', 'size=64k'],
  ['read-only', 'ro'],
])("on a %s disk the text goes to the host's store, and no part of it stays behind", async ([, options], { skip }) => {
  skip(!canMount, 'this kernel allows no mount namespace')
  const steps = { count: count(30_000), left: bash('find . -name "*.log"') }
  const { got } = await runSteps(steps, { wrapper: mounted(options), patch: [...EXTRA_TOOLS, IN_WORKSPACE], env: UNSANDBOXED })
  expect(pointerIn(got.count)).toMatch(HOST_STORE)
  expect(spillOf(got.count)).toBe(numbers(30_000))
  expect(got.left).toBe('(no output)')
})

test('a spill folder that is deleted, a file or a symlink never fails a call, and nothing outside it changes', async () => {
  const workspace = scratchFolder('workspace')
  const outside = scratchFolder('outside', { '0123abcd/0123abcd-bash.log': 'not ours', rules: 'kept' })
  const root = join(workspace, '.dsh-funnel')
  const after = (meddle) => (conversation) => {
    rmSync(root, { recursive: true, force: true })
    meddle(conversation)
    return count()
  }
  const inFolder = (target, name) => {
    mkdirSync(root)
    symlinkSync(target, join(root, name))
  }
  const steps = {
    first: count(),
    file: after(() => writeFileSync(root, '')),
    sessionLink: after(({ results }) => inFolder(outside, pointerIn(results[0]).split('/').at(-2))),
    ignoreLink: after(() => inFolder(join(outside, 'rules'), '.gitignore')),
    deleted: after(() => {}),
    recreated: bash('cat .dsh-funnel/.gitignore; cat .dsh-funnel/*/*.log | wc -c'),
    link: after(() => symlinkSync(outside, root)),
  }
  const { got } = await runSteps(steps, { workspace, patch: [...EXTRA_TOOLS, funnelConfig({ spillDir: '.dsh-funnel', spillMaxDays: 1e-9 })] })
  for (const key of ['file', 'sessionLink', 'ignoreLink', 'link']) {
    expect(pointerIn(got[key]), key).toMatch(HOST_STORE)
    expect(spillOf(got[key]), key).toBe(numbers(2001))
  }
  expect(pointerIn(got.deleted).startsWith(root)).toBe(true)
  expect(got.recreated).toMatch(/^\*\n\s*8898\n$/)
  expect(readdirSync(outside, { recursive: true }).toSorted()).toEqual(['0123abcd', 'rules', '0123abcd/0123abcd-bash.log'].toSorted())
  expect(readFileSync(join(outside, 'rules'), 'utf8')).toBe('kept')
})
