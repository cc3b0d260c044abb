import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, call, createHome, host, userPatchPath } from '../../harness/index.ts'
import { EXTRA_TOOLS, funnelConfig, numbers, runSteps, spillOf } from './support.ts'

function homeWith(yaml) {
  const home = createHome(['funnel'])
  writeFileSync(userPatchPath(home), yaml)
  return home
}

test('each key of a full config block takes effect, in a file with a BOM and CRLF', async () => {
  const yaml = `\uFEFF- id: dsh-funnel
  config:
    maxChars: 3000
    keepHead: 2
    keepTail: 3
    keepPatterns: ['^1234$', '(a+)+$x', 'wide']
    maxLineChars: 100
    spill: false
    tools:
      web_fetch: { maxChars: 2000 }
      'cou*': { enabled: false }
    commands:
      'seq 2 *': { enabled: false }
`.replaceAll('\n', '\r\n')
  const steps = {
    count: bash('seq 1 2001'),
    between: bash('seq 1 900'),
    wide: bash(`seq 1 2001; echo wide ${'a'.repeat(600)}!; exit 1`),
    fetch: call('web_fetch', { url: 'http://127.0.0.1/page' }),
    byCommand: bash('cd . && seq 2 2001'),
    off: call('count', { lines: 2001 }),
  }
  const { got, home } = await runSteps(steps, { home: homeWith(yaml), patch: EXTRA_TOOLS })
  expect(got.count).toMatch(/^\[funnel: .* The rest was not saved.*\]\n1\n2\n\[… lines 3-[^]*\n1234\n[^]* …\]\n1999\n2000\n2001$/)
  expect(got.between).toMatch(/^\[funnel: /)
  expect(got.wide.split('\n').find((line) => line.startsWith('wide')).length).toBeLessThanOrEqual(100)
  expect(got.fetch).toMatch(/^\[funnel: [^]*\nFetched http:\/\/127\.0\.0\.1\/page \(HTTP 200\)\n/)
  expect(got.fetch.length).toBeLessThanOrEqual(2000)
  expect(got.off).toBe(numbers(2001))
  expect(got.byCommand).toBe(numbers(2001).slice(2))
  expect(existsSync(join(home, '.dsh-funnel'))).toBe(false)
})

test('an empty config gives the defaults', async () => {
  const steps = { count: bash('seq 1 2001'), fetch: call('web_fetch', { url: 'http://127.0.0.1/page' }) }
  const { got } = await runSteps(steps, { home: homeWith('- id: dsh-funnel\n  config:\n'), patch: EXTRA_TOOLS })
  expect(got.count).toMatch(/^\[funnel: kept 40 of 2001 lines/)
  expect(spillOf(got.count)).toBe(numbers(2001))
  expect(got.fetch).toMatch(/^Fetched [^]*Part 59/)
})

test('a misspelt key, a bad regex and a tiny budget are refused at load, each by name', async () => {
  const patch = [funnelConfig({ keepHaed: 3, keepPatterns: ['ok', '(open'], tools: { bash: { maxChars: 50 } } })]
  const { exitCode, stderr, requests } = await runSteps({}, { patch, mayFail: true })
  // From 0.2 the host starts without a plugin that fails to load.
  expect([exitCode, requests.length]).toEqual(host.since('0.2.0') ? [0, 1] : [1, 0])
  expect(stderr).toContain('"keepHaed"')
  expect(stderr).toMatch(/not a valid.*\(at keepPatterns\.1\)/)
  expect(stderr).toMatch(/room for the notice \(at tools\.bash\.maxChars\)/)
})
