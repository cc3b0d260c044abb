import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { withAllNumbers } from '@dsh-context/shared/numbering'
import { bash, call, expectInManual, insertPlugin, PROGRAMS_ONLY, readSessionLog, scratchFolder } from '../../harness/index.ts'
import { FIXTURES, runSteps, spillsIn } from './support.ts'

const TASK = 'Refunds are off by a cent. Fix settleRefund.'
const check = (n) => `export function check${n}(value: number): void {\n  const limit = limits.get(${n})\n  if (value > limit) throw new RangeError('value ${n} is too large')\n  report(value, limit, 'checked against the limit of step ${n}')\n}\n\n`
const checks = (count) => Array.from({ length: count }, (_, n) => check(n)).join('')
const refund = (remark = 'The fee is not refunded.') => `// ${remark}\nexport function settleRefund(order: Order): number {\n  const amount = order.total - order.fee\n  return Math.floor(amount * 100) / 100\n}\n`
const huge = (remark) => `${checks(600).replace("'value 500 is", "'UNQUOTED 500 is")}${refund(remark)}`
const log = Array.from({ length: 3000 }, (_, n) => `2026-01-01T00:00:00Z ${n === 200 ? 'ERROR disk quota exceeded' : `INFO served request ${n}`}\n`).join('')

const rate = (n) => `def rate_${n}(order):\r\n\tcodes = {\r\n${n}: 'listed',\r\n\t}\r\n\r\n\treturn order.total * ${n}\r\n`
const rates = (word) => Array.from({ length: 60 }, (_, n) => rate(n).replaceAll('order', word)).join('')

const FILES = {
  'rates.py': rates('order'),
  'small.py': rate(1).repeat(20),
  'guarded.py': `${rates('sale')}# SECRET-hunter2\n`,
  'short-lines.txt': Array.from({ length: 2400 }, (_, n) => `- a${n}\n`).join(''),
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

let run, got, sent

beforeAll(async () => {
  const steps = {
    rates: read('rates.py'),
    editRates: call('edit', { file_path: 'rates.py', old_string: "7: 'listed',\n\t}\n\n\treturn order.total * 7\n", new_string: "7: 'listed',\n\t}\n\treturn 0\n" }),
    small: read('small.py'),
    ranged: call('read', { file_path: 'rates.py', offset: 1 }),
    guarded: read('guarded.py'),
    shortLines: read('short-lines.txt'),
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
  const workspace = scratchFolder('workspace', FILES)
  const plugins = [insertPlugin('guard', join(FIXTURES, 'guard.mjs')), insertPlugin('witness', join(FIXTURES, 'witness.mjs'), { file: join(workspace, 'seen.log') })]
  run = await runSteps(steps, { task: TASK, workspace, patch: plugins })
  sent = run.got
  got = Object.fromEntries(Object.entries(sent).map(([key, text]) => [key, withAllNumbers(text)]))
})

test('a long read has few numbers and all of its text, with no notice', () => {
  expect(sent.rates).toContain("\n7: def rate_1(order):\n\tcodes = {\n9: 1: 'listed',\n10: \t}\n\n\treturn order.total * 1\n13: def rate_2(order):\n")
  expect(got.rates).toContain(`<content>\n${numbered(FILES['rates.py'].replaceAll('\r', ''), 1)}\n\n(End of file - total 360 lines)\n</content>`)
  expect(sent.rates).not.toContain('[funnel')
  expect(spillsIn(run.home).filter((path) => path.includes('read'))).toEqual([])
  expectInManual('thin', sent.rates, run.workspace)
})

test('edit works with text that is copied from a thinly numbered read', () => {
  expect(sent.rates).toContain("45: 7: 'listed',\n\t}\n\n\treturn order.total * 7\n")
  expect(readFileSync(join(run.workspace, 'rates.py'), 'utf8')).toContain("\n7: 'listed',\r\n\t}\r\n\treturn 0\r\n")
})

test('a small or ranged read keeps every number', () => {
  for (const text of [sent.small, sent.ranged]) expect(text.split('\n').slice(3, -3).every((row, at) => row.startsWith(`${at + 1}: `))).toBe(true)
  expect(sent.ranged.length).toBeGreaterThan(4000)
})

test("a read that stops at the host's cap is numbered thinly and still says how to go on", () => {
  expect(sent.shortLines).toContain('\n- a1998\n2000: - a1999\n\n(Showing lines 1-2000 of 2400. Use offset=2001 to continue.) (Only some')
})

test("a guard sees the host's own numbers before they are thinned", () => {
  expect(sent.guarded).toContain('\n# [redacted]\n')
  expect(readFileSync(join(run.workspace, 'seen.log'), 'utf8')).toContain(got.rates)
})

test('the read card has every line with its number', () => {
  const { data } = readSessionLog(run).find(({ type }) => type === 'tool/result')
  expect(data.meta.lines).toEqual(FILES['rates.py'].trimEnd().split('\r\n').map((text, at) => ({ number: at + 1, text })))
})

test('a function that the task names is shown whole from the end of a long file', () => {
  expect(FILES['billing.ts'].length).toBeGreaterThan(45_000)
  expect(got.billing).toContain(numbered(refund(), 1351))
  expect(got.billing.length).toBeLessThanOrEqual(16_000)
  expectInManual('file', sent.billing, run.workspace)
})

test("a threshold counts a file's own text, and prose has that of source", () => {
  expect(got.fits.length).toBeGreaterThan(32_000)
  expect(got.fits).toContain(numbered(FILES['fits.ts'], 1))
  expect(got.plan).toContain(numbered(FILES['plan.md'], 1))
})

test("the view and its outline go on past the host's cap", () => {
  expect(got.huge).toMatch(/\[funnel: kept \d+ of 3605 lines, in place of a tool result of \d{5} chars\. File: /)
  expect(got.huge).toContain(numbered(refund(), 3601))
  expect(got.huge).toMatch(/^» 3595-3599 check599$/m)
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
  expect(got.printed).toMatch(/^» 3595-3599 check599$/m)
})

test('a program gets the value that the host read', async () => {
  const code = `const { lines } = await tools.read({ file_path: 'huge.ts' }); return lines.at(-1).number === lines.length && lines.length < 2001`
  const options = { task: TASK, workspace: scratchFolder('workspace', FILES), env: PROGRAMS_ONLY }
  expect((await runSteps({ program: call('run_code', { code, description: 'Read' }) }, options)).got.program).toContain('true')
})
