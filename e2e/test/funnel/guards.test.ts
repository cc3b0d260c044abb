import { createHash } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withAllNumbers } from '@dsh-context/shared/numbering'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, call, createHome, dshPlugin, insertPlugin, readSessionLog, scratchFolder, setups, spillPathIn } from '../../harness/index.ts'
import { build, FIXTURES, largeBuild, runSteps, spillOf, spillsIn } from './support.ts'

const GUARD = join(FIXTURES, 'guard.mjs')
// Split in two, so that the words are in the output but not in the logged call.
const SECRET = 'SEC" "RET-hunter2'

const keyLine = (n) => `KEY${createHash('sha384').update(String(n)).digest('base64url')}`
const pem = (body) => ['-----BEGIN PRIVATE KEY-----', ...body, '-----END PRIVATE KEY-----'].join('\n')
const keyLines = (count) => Array.from({ length: count }, (_, n) => keyLine(n))
const checks = (name) => Array.from({ length: 400 }, (_, n) => `export function ${name}${n}(value: number): void {\n  report(value, 'checked by ${name} at step ${n}')\n}\n\n`).join('')
/** The key starts at line 1601, past the host's cap, right above the function in question. */
const source = (name) => `${checks(`${name}AgainstTheLimitOfTheStepThatCameBeforeThisOne`)}const pem = \`${pem(keyLines(26))}\`\nexport function settleRefund(): void {\n  round()\n}\n`
const filler = (megabytes) => `compiling ${'a unit with a long name '.repeat(20)}ok\n`.repeat(megabytes * 2000)
/** Keys are routine in this log, so only a line in the middle of one stands out. */
const quietKeys = `${pem(['KEY that is routine'])}\n`.repeat(200)
const units = Array.from({ length: 150 }, (_, n) => `compiling unit ${n} ok`)
const keys = `${quietKeys}${pem([...units, 'error: KEY in the middle', ...units])}\n${quietKeys}`
const FILES = {
  'a.log': Array.from({ length: 3000 }, (_, n) => `10:00:00 INFO request ${n} for a page with a fairly long name ${n === 9 ? 'SECRET-hunter2' : 'ok'}\n`).join(''),
  ...Object.fromEntries(['text', 'BY-VALUE', 'IN-EXECUTE', 'UNNUMBER'].map((guard, at) => [`${guard}.ts`, source('abcd'[at])])),
  'large.log': `${quietKeys}${filler(1)}src/a.c:1: error: no such type\n${filler(3.5)}${keys}${filler(4.5)}`,
}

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

describe.each(setups([
  ['after funnel, at the front', () => ({ patch: [insertPlugin('guard', GUARD, { prepend: true })] })],
  ['after funnel', () => ({ patch: [insertPlugin('guard', GUARD)] })],
  ['before funnel', () => guardFirst({})],
]))('a guard loaded %s', (_, options) => {
  let run, got

  beforeAll(async () => {
    run = await runSteps(
      {
        omitted: bash("seq 0 1499; echo SEC''RET-hunter2; seq 1501 2999"),
        recovered: build(`error: bad token ${SECRET}`),
        large: largeBuild(`error: bad token ${SECRET}`),
        byValue: build(`error: BY-VALUE ${SECRET}`, 8000),
        inExecute: build(`error: IN-EXECUTE ${SECRET}`, 8000),
        read: call('read', { file_path: 'a.log' }),
        grep: call('grep', { pattern: 'request', path: 'a.log' }),
        blocked: bash('seq 1 1500; echo FORBIDDEN; seq 1 1500'),
        blockedRecovered: build('error: FORBIDDEN', 8000),
        blockedLarge: largeBuild('error: FORBIDDEN'),
        annotated: bash(`awk 'BEGIN { for (i = 0; i < 400; i++) print "ANNOTATE these plain words"; exit 127 }'`),
        stopped: build('error: IN-EXECUTE FORBIDDEN', 8000),
        keyInFile: call('read', { file_path: 'text.ts' }),
        keyInValue: call('read', { file_path: 'BY-VALUE.ts' }),
        keyInExecute: call('read', { file_path: 'IN-EXECUTE.ts' }),
        keyUnnumbered: call('read', { file_path: 'UNNUMBER.ts' }),
        keyInStream: bash('cat < large.log; exit 1'),
        keyInStreamValue: bash('cat < large.log >&2; exit 1 # BY-VALUE'),
        reminded: bash('seq 1 1500; echo REMIND; seq 1 1500; exit 1'),
      },
      { ...options(), task: 'Fix settleRefund.', workspace: scratchFolder('workspace', FILES) },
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
    expect(got.large).toContain('Parts of it are missing.')
    expect(got.read).toContain('[funnel: ')
    expect(JSON.stringify(run.requests.at(-1))).not.toContain('SECRET-')
    expect(JSON.stringify(readSessionLog(run).map(({ data }) => data?.message))).not.toContain('SECRET-')
  })

  test("sees a key past the host's cap unbroken, so none of it reaches the model, the log or a spill", () => {
    expect(Object.keys(got).filter((step) => got[step].includes('KEY'))).toEqual([])
    const written = [JSON.stringify(run.allRequests), JSON.stringify(readSessionLog(run)), ...spillsIn(run.home).map((path) => readFileSync(path, 'utf8'))]
    expect(written.flatMap((text) => text.match(/KEY[\w ].{20}/g) ?? [])).toEqual([])
  })

  test('leaves the function behind that key in the view, under its true line numbers', () => {
    for (const view of [got.keyInFile, got.keyInExecute]) {
      expect(withAllNumbers(view)).toContain('\n1629: export function settleRefund(): void {\n1630:   round()\n')
    }
    expect(got.keyInValue).toMatch(/Use offset=\d+ to continue/)
    expect(got.keyUnnumbered.length).toBeLessThanOrEqual(16_000)
  })

  test('leaves the first error of a stream over 8 MiB in the view, beside the key that it redacts', () => {
    for (const view of [got.keyInStream, got.keyInStreamValue]) expect(view).toMatch(/^\[funnel: [^]*\nsrc\/a\.c:1: error: no such type\n[^]*\[exit code: 1\]$/)
  })

  test("redacts a search, whose view still counts the hits and keeps the host's footer", () => {
    expect(got.grep).toMatch(/The end is missing\.[^]*\[redacted\][^]*\n» \d+ hits not shown\n» \d+ in a\.log\n\n\(.*\)$/)
  })

  test('blocks, and nothing that it redacted or blocked is left in the spill folder', () => {
    expect([got.blocked, got.blockedRecovered, got.blockedLarge]).toEqual(Array(3).fill('Blocked by the guard.'))
    expect(got.stopped).toContain('Stopped by the guard.')
    expect(spillsIn(run.home)).toEqual(run.results.flatMap((view) => spillPathIn(view) ?? []).toSorted())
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
