import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { toolResultOf } from '@dsh-context/shared'
import { describe, expect, test } from 'vitest'
import { bash, call, createHome, host, insertPlugin, LIVE_RELOAD, missingSandbox, pointerIn, readSessionLog, REPO, scratchFolder, stageEdit } from '../../harness/index.ts'
import { build, EXTRA_TOOLS, FIXTURES, funnelConfig, leasesIn, numbers, runSteps, spillOf, spillsIn } from './support.ts'

const count = (lines = 2001) => call('count', { lines })
const UNSANDBOXED = { DSH_PERMISSION_MODE: 'danger-full-access' }
const IN_WORKSPACE = funnelConfig({ spillDir: '.dsh-funnel' })
const HOST_STORE = /\/dsh-spill-\w+\/session-[0-9a-f]{12}\//

test('in read-only mode a spillDir in the workspace is not written to, and the advice leads to the full text', async ({ skip }) => {
  skip(!!missingSandbox(host), missingSandbox(host))
  const steps = {
    build: build('error: early'),
    read: ({ results }) => call('read', { file_path: pointerIn(results[0]), offset: 2000, limit: 1 }),
    tooLarge: build('error: early', 500_000),
  }
  const { got, workspace } = await runSteps(steps, { patch: [IN_WORKSPACE], env: { DSH_PERMISSION_MODE: 'read-only' } })
  expect(readdirSync(workspace)).toEqual([])
  expect(got.build).toContain('\nerror: early\n')
  expect(got.build.length).toBeLessThanOrEqual(4000)
  expect(spillOf(got.build).split('\n')).toHaveLength(60_003)
  expect(got.read).toContain('2000: compiling unit 1999 ok')
  expect(got.tooLarge).toMatch(/^[^[]*compiling unit \d+ ok[^]*\[output truncated; full output: \//)
  expect(got.tooLarge).not.toContain('error: early')
})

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

test("with the host's stream file gone, what is left is curated and the notice says what is missing", async () => {
  const temp = scratchFolder('temp')
  const command = bash(`seq 1 100000; until rm '${temp}'/dsh-subprocess-*/*stdout.log 2>/dev/null; do sleep 0.1; done; exit 1`)
  const { got } = await runSteps({ gone: command }, { env: { ...UNSANDBOXED, TMPDIR: temp } })
  expect(got.gone).toMatch(/^\[funnel: .* The beginning is missing\. [^]*\n100000\n.*\n\[exit code: 1\]$/)
  expect(spillOf(got.gone)).toBe(numbers(100_000).slice(-64_000))
})

test('a config edited in mid-call applies, and that call keeps its recovered text', async () => {
  const home = createHome(['funnel'])
  // From 0.2 only a key outside the settings form makes the plugin reload.
  const { staged, target, marker, patchRow } = stageEdit(home, 'dsh-funnel', { keepHead: 1, keepTail: 1, spillDir: join(home, '.dsh-funnel') })
  const during = bash(`mv '${staged}' '${target}'; until [ -e '${marker}' ]; do sleep 0.05; done; seq 1 100000`)
  const steps = { before: bash('seq 1 2001'), during, after: bash('seq 1 2001') }
  const { got } = await runSteps(steps, { home, patch: [patchRow, ...LIVE_RELOAD], env: UNSANDBOXED })
  expect(got.before).toContain('kept 40 of 2001')
  expect(spillOf(got.during)).toBe(numbers(100_000))
  expect(got.after).toContain('kept 2 of 2001')
  expect(spillsIn(home)).toHaveLength(3)
  expect(leasesIn(home)).toEqual([])
})

test("without Cordis's list of listeners, funnel leaves results to the guards and saves nothing", async () => {
  const plugin = join(REPO, 'packages/funnel/dist/index.js')
  const patch = [insertPlugin('guard', join(FIXTURES, 'guard.mjs'), { prepend: true }), insertPlugin('blinded', join(FIXTURES, 'no-hook-list.mjs'), { plugin })]
  const { got, home } = await runSteps({ secret: bash('seq 1 2001; echo SECRET-hunter2') }, { plugins: [], patch })
  expect(got.secret).toBe(`${numbers(2001)}[redacted]\n`)
  expect(spillsIn(home)).toEqual([])
})

describe('in the middle of writing a spill', () => {
  const LARGE_BYTES = 60 * 2 ** 20

  async function disturb(action) {
    const report = join(scratchFolder('report'), 'report.json')
    const large = bash('yes "$(seq -s " " 1 200)" | dd bs=1M count=60 iflag=fullblock status=none; exit 1', { description: 'disturb' })
    const patch = [insertPlugin('meddler', join(FIXTURES, 'meddler.mjs'), { action, report })]
    const run = await runSteps({ small: bash('seq 1 2001'), large, later: bash('seq 1 2001') }, { patch, mayFail: true })
    const { bytesWhenDisturbed, openFiles } = JSON.parse(readFileSync(report, 'utf8'))
    return { ...run, bytesWhenDisturbed, heldOpen: openFiles.filter((path) => /\.dsh-funnel|dsh-subprocess/.test(path)) }
  }

  test('cancelling leaves no file and no open handle', async () => {
    const { got, home, bytesWhenDisturbed, heldOpen } = await disturb('cancel')
    expect(bytesWhenDisturbed).toBeLessThan(LARGE_BYTES)
    expect(spillsIn(home)).toEqual([pointerIn(got.small)])
    expect(heldOpen).toEqual([])
  })

  test('unloading lets the file be completed, and funnel is gone from the next call', async () => {
    const { got, home, bytesWhenDisturbed, heldOpen } = await disturb('unload')
    expect(bytesWhenDisturbed).toBeLessThan(LARGE_BYTES)
    expect(statSync(pointerIn(got.large)).size).toBe(LARGE_BYTES)
    expect(got.later).toBe(numbers(2001))
    expect(leasesIn(home)).toEqual([])
    expect(heldOpen).toEqual([])
  })

  test('kill -9 leaves no pointer to the incomplete file', async () => {
    const run = await disturb('kill')
    expect(run.exitCode).toBeNull()
    const incomplete = spillsIn(run.home).filter((path) => path !== pointerIn(run.got.small))
    expect(incomplete.map((path) => statSync(path).size < LARGE_BYTES)).toEqual([true])
    expect(readSessionLog(run).flatMap((event) => toolResultOf(event)?.text ?? [])).toEqual([run.got.small])
  })
})
