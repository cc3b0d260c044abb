import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { bash, call, expectInManual, insertPlugin, PROGRAMS_ONLY, readSessionLog, scratchFolder } from '../../harness/index.ts'
import { FIXTURES, runSteps } from './support.ts'

const TASK = 'Refunds are off by a cent. Fix settleRefund.'
const check = (n) => `export function check${n}(value: number): void {\n  const limit = limits.get(${n})\n  if (value > limit) throw new RangeError('value ${n} is too large')\n  report(value, limit, 'checked against the limit of step ${n}')\n}\n\n`
const checks = (count) => Array.from({ length: count }, (_, n) => check(n)).join('')
const refund = (remark = 'The fee is not refunded.') => `// ${remark}\nexport function settleRefund(order: Order): number {\n  const amount = order.total - order.fee\n  return Math.floor(amount * 100) / 100\n}\n`
const huge = (remark) => `${checks(600).replace("'value 500 is", "'UNQUOTED 500 is")}${refund(remark)}`
const log = Array.from({ length: 3000 }, (_, n) => `2026-01-01T00:00:00Z ${n === 200 ? 'ERROR disk quota exceeded' : `INFO served request ${n}`}\n`).join('')

const FILES = {
  'billing.ts': checks(225) + refund(),
  'fits.ts': checks(146).replaceAll('check', 'prove'),
  'plan.md': Array.from({ length: 300 }, (_, n) => `## Step ${n}\n\nMove the rows of table ${n} to the new store, and then drop the old table.\n\n`).join(''),
  'server.log': log,
  'huge.ts': huge().replaceAll('limit', 'bound'),
  'secret.ts': huge('The key is SECRET-hunter2.').replaceAll('limit', 'quota'),
  'forbidden.ts': huge('FORBIDDEN').replaceAll('limit', 'ceiling'),
  'by-value.ts': huge('BY-VALUE SECRET-hunter2').replaceAll('limit', 'upper'),
  'annotated.ts': huge('ANNOTATE').replaceAll('limit', 'most'),
  'printed.ts': huge().replaceAll('limit', 'roof').replace('100) / 100', '10) / 10'),
}
const read = (file) => call('read', { file_path: file })
const edit = (file) => call('edit', { file_path: file, old_string: 'Math.floor(amount * 100)', new_string: 'Math.round(amount * 100)' })
const numbered = (text, first) => text.trimEnd().split('\n').map((line, at) => `${first + at}: ${line}`).join('\n')

let run, got

beforeAll(async () => {
  const steps = {
    billing: read('billing.ts'),
    editBilling: edit('billing.ts'),
    fits: read('fits.ts'),
    plan: read('plan.md'),
    log: read('server.log'),
    huge: read('huge.ts'),
    editHuge: edit('huge.ts'),
    secret: read('secret.ts'),
    forbidden: read('forbidden.ts'),
    byValue: read('by-value.ts'),
    annotated: read('annotated.ts'),
    printed: bash('cat printed.ts'),
  }
  run = await runSteps(steps, { task: TASK, workspace: scratchFolder('workspace', FILES), patch: [insertPlugin('guard', join(FIXTURES, 'guard.mjs'))] })
  got = run.got
})

test('a function that the task names is shown whole from the end of a long file', () => {
  expect(FILES['billing.ts'].length).toBeGreaterThan(45_000)
  expect(got.billing).toContain(numbered(refund(), 1351))
  expect(got.billing.length).toBeLessThanOrEqual(16_000)
  expectInManual('file', got.billing, run.workspace)
})

test("a threshold counts a file's own text, and prose has that of source", () => {
  expect(got.fits.length).toBeGreaterThan(32_000)
  expect(got.fits).toContain(numbered(FILES['fits.ts'], 1))
  expect(got.plan).toContain(numbered(FILES['plan.md'], 1))
})

test("the view and its outline go on past the host's cap", () => {
  expect(got.huge).toMatch(/\[funnel: kept \d+ of 3605 lines, in place of a tool result of \d{5} chars\. File: /)
  expect(got.huge).toContain(numbered(refund(), 3601))
  expect(got.huge).toMatch(/^» 3595 .*check599/m)
})

test('a footer claims no line that the view hides', () => {
  expect(got.billing).toMatch(/\n\n\(The file has 1355 lines\. Not shown here: the gaps\.\)\n<\/content>$/)
  const [, covered] = /kept \d+ of the first (\d+) lines/.exec(got.log)
  expect(got.log).toContain(`\n\n(The file has 3000 lines. Not shown here: the gaps, and all after line ${covered}.)\n</content>`)
  expect(got.log).toMatch(/\n201: .*ERROR disk quota exceeded\n/)
})

test('edit works on a part in question, on either side of the cap', () => {
  for (const file of ['billing.ts', 'huge.ts']) expect(readFileSync(join(run.workspace, file), 'utf8')).toContain('Math.round(amount')
})

test('a guard redacts or blocks text from past the cap', () => {
  expect(got.secret).toContain(numbered(refund('The key is [redacted].'), 3601))
  expect(got.forbidden).toBe('Blocked by the guard.')
  expect(JSON.stringify(run.allRequests)).not.toContain('hunter2')
})

test("where a guard rebuilds the result, the model gets the host's part with the host's footer", () => {
  for (const text of [got.byValue, got.annotated]) {
    const [, last] = /\n(\d+): .*\n\n\(/.exec(text)
    expect(Number(last)).toBeLessThan(2001)
    expect(text).toContain(`Showing lines 1-${last}. Use offset=${Number(last) + 1} to continue.)`)
  }
  expect(got.annotated).toMatch(/\nChecked by the guard\.$/)
})

test('text past the cap that no view quotes stays out of the log', () => {
  const results = readSessionLog(run).filter(({ type, data }) => type === 'tool/result' && JSON.stringify(data).includes('<type>file</type>'))
  expect(results.length).toBeGreaterThan(5)
  expect(JSON.stringify(results)).not.toContain('UNQUOTED')
})

test('a file that the shell prints gets the same view', () => {
  expect(got.printed).toContain(refund().replace('100) / 100', '10) / 10').trimEnd())
  expect(got.printed).toMatch(/^» 3595 .*check599/m)
})

test('a program gets the value that the host read', async () => {
  const code = `const { lines } = await tools.read({ file_path: 'huge.ts' }); return lines.at(-1).number === lines.length && lines.length < 2001`
  const options = { task: TASK, workspace: scratchFolder('workspace', FILES), env: PROGRAMS_ONLY }
  expect((await runSteps({ program: call('run_code', { code, description: 'Read' }) }, options)).got.program).toContain('true')
})
