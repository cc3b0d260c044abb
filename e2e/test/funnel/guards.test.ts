import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, call, createHome, dshPlugin, insertPlugin, readSessionLog, scratchFolder } from '../../harness/index.ts'
import { build, FIXTURES, runSteps, spillOf, spillsIn } from './support.ts'

const GUARD = join(FIXTURES, 'guard.mjs')
// Split in two, so that the words are in the output but not in the logged call.
const SECRET = 'SEC" "RET-hunter2'

/** A home in which the guard is a bundle that loads before funnel. */
function guardFirst(config) {
  const manifest = { name: 'guard', version: '1.0.0', type: 'module', main: 'guard.mjs', dsh: { bundle: { patch: './patch.yml' } } }
  const patch = [{ insert: [{ id: 'guard', name: 'guard', config }] }]
  const bundle = scratchFolder('guard', { 'package.json': JSON.stringify(manifest), 'patch.yml': JSON.stringify(patch), 'guard.mjs': readFileSync(GUARD) })
  const home = createHome(['funnel'])
  dshPlugin(home, 'headless', ['add', bundle])
  const profilePath = join(home, 'profiles/headless/package.json')
  const profile = JSON.parse(readFileSync(profilePath, 'utf8'))
  profile.dsh.profile.bundles.push(...profile.dsh.profile.bundles.splice(-2, 1))
  expect(profile.dsh.profile.bundles.slice(-2)).toEqual(['guard', 'dsh-funnel'])
  writeFileSync(profilePath, JSON.stringify(profile))
  return { home }
}

describe.each([
  ['before funnel', () => guardFirst({})],
  ['after funnel', () => ({ patch: [insertPlugin('guard', GUARD)] })],
  ['after funnel, at the front', () => ({ patch: [insertPlugin('guard', GUARD, { prepend: true })] })],
])('a guard loaded %s', (_, options) => {
  let run, got

  beforeAll(async () => {
    const lines = Array.from({ length: 3000 }, (_line, n) => `10:00:00 INFO request ${n} for a page with a fairly long name ${n === 9 ? 'SECRET-hunter2' : 'ok'}\n`)
    run = await runSteps(
      {
        omitted: bash(`awk 'BEGIN { for (i = 0; i < 3000; i++) print (i == 1500 ? "${SECRET}" : i) }'`),
        recovered: build(`error: bad token ${SECRET}`),
        large: build(`error: bad token ${SECRET}`, 500_000),
        byValue: build(`error: BY-VALUE ${SECRET}`),
        inExecute: build(`error: IN-EXECUTE ${SECRET}`),
        read: call('read', { file_path: 'a.log' }),
        grep: call('grep', { pattern: 'request', path: 'a.log' }),
        blocked: bash('seq 1 1500; echo FORBIDDEN; seq 1 1500'),
        blockedRecovered: build('error: FORBIDDEN'),
        blockedLarge: build('error: FORBIDDEN', 500_000),
        annotated: bash(`awk 'BEGIN { for (i = 0; i < 400; i++) print "ANNOTATE these plain words"; exit 127 }'`),
        reminded: bash('seq 1 1500; echo REMIND; seq 1 1500; exit 1'),
      },
      { ...options(), workspace: scratchFolder('workspace', { 'a.log': lines.join('') }) },
    )
    got = run.got
  })

  test('redacts the view and the spill, beyond the host cut too', () => {
    for (const key of ['recovered', 'large', 'byValue', 'inExecute']) {
      expect(got[key], key).toMatch(/^\[funnel: [^]*\nerror: .* \[redacted\]\n[^]*\n\[exit code: 2\]$/)
      expect(got[key].length, key).toBeLessThanOrEqual(4000)
    }
    expect(spillOf(got.omitted)).toContain('\n1499\n[redacted]\n1501\n')
    expect(spillOf(got.recovered).split('\n')).toHaveLength(60_003)
    expect(got.large).toContain('The beginning is missing.')
    expect(got.read).toContain('[funnel: ')
    expect(JSON.stringify(run.requests.at(-1))).not.toContain('SECRET-')
    expect(JSON.stringify(readSessionLog(run).map(({ data }) => data?.message))).not.toContain('SECRET-')
  })

  test("redacts a search, whose view still counts the hits and keeps the host's footer", () => {
    expect(got.grep).toMatch(/The end is missing\.[^]*\[redacted\][^]*\n» \d+ hits not shown\n» \d+ in a\.log\n\n\(.*\)$/)
  })

  test('blocks, and nothing that it redacted or blocked is left in the spill folder', () => {
    expect([got.blocked, got.blockedRecovered, got.blockedLarge]).toEqual(Array(3).fill('Blocked by the guard.'))
    expect(spillsIn(run.home)).toHaveLength(8)
    expect(spillsIn(run.home).filter((path) => /SECRET-|FORBIDDEN/.test(readFileSync(path, 'utf8')))).toEqual([])
  })

  test('appends a note after the exit marker, and the output is still taken for a failure', () => {
    expect(got.annotated).toMatch(/^\[funnel: [^]*\n\[exit code: 127\]\nChecked by the guard\.$/)
  })

  test('adds its context to a curated result', () => {
    expect(got.reminded).toMatch(/^\[funnel: /)
    expect(run.requests.at(-1).messages.at(-1)).toEqual({ role: 'user', content: 'A word from the guard.' })
  })
})
