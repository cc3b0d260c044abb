import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { toolResultOf } from '@dsh-context/shared'
import { describe, expect, test } from 'vitest'
import { bash, call, createHome, host, insertPlugin, LIVE_RELOAD, missingSandbox, pointerIn, readSessionLog, REPO, scratchFolder, stageEdit } from '../../harness/index.ts'
import { build, FIXTURES, IN_WORKSPACE, largeBuild, leasesIn, numbers, runSteps, spillOf, spillsIn, UNSANDBOXED } from './support.ts'

test('in read-only mode a spillDir in the workspace is not written to, and the advice leads to the full text', async ({ skip }) => {
  skip(!!missingSandbox(host), missingSandbox(host))
  const steps = {
    build: build('error: early'),
    read: ({ results }) => call('read', { file_path: pointerIn(results[0]), offset: 2000, limit: 1 }),
    tooLarge: largeBuild('error: early'),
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

test("with the host's stream file gone, what is left is curated and the notice says what is missing", async () => {
  const temp = scratchFolder('temp')
  const command = bash(`seq 1 100000; until rm '${temp}'/dsh-subprocess-*/*stdout.log 2>/dev/null; do sleep 0.1; done; exit 1`)
  const { got } = await runSteps({ gone: command }, { env: { ...UNSANDBOXED, TMPDIR: temp }, alone: true })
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

  // This does not depend on the host, so it runs on one.
  test.runIf(host.since('0.2.0'))('kill -9 leaves no pointer to the incomplete file', async () => {
    const run = await disturb('kill')
    expect(run.exitCode).toBeNull()
    const incomplete = spillsIn(run.home).filter((path) => path !== pointerIn(run.got.small))
    expect(incomplete.map((path) => statSync(path).size < LARGE_BYTES)).toEqual([true])
    expect(readSessionLog(run).flatMap((event) => toolResultOf(event)?.text ?? [])).toEqual([run.got.small])
  })
})
