import { expect, test } from 'vitest'
import { viewOf } from '../curated.ts'
import { buried, numbered, select, view, word } from './view.ts'

const scatter = (n) => (n * 7919) % 97
const passed = (lines, facts) => view(lines, { failed: false, ...facts })
const request = (n, status = 200, ms = 20 + scatter(n)) => `10:00:${10 + (n % 50)} INFO served /${word(n * 31)}/page status=${status} took=${ms}ms`

test('a run that passed shows what it printed, and none of its routine', async () => {
  const table = numbered(60, (n) => `src/${word(n * 7919)}.py   ${scatter(n)}   ${scatter(n + 1)}%`)
  const shown = await passed([...numbered(900, (n) => `test_${word(n)} ... ok`), ...table, '900 passed in 3s'])
  expect(shown).toBe(['[… lines 1-900 …]', ...table, '900 passed in 3s'].join('\n'))
})

test('a run that passed and has nothing to fold passes whole while it is within the cap of its view', async () => {
  const rows = numbered(150, (n) => `2026-03-04 10:00:00 ${word(n * 7919)} ${scatter(n)}.50 settled\n`).join('')
  expect(rows.length).toBeGreaterThan(4000)
  expect(await viewOf(rows, { command: 'python rows.py', failed: false })).toBeUndefined()
})

test.each([
  ['a rare status', (n) => request(n, n === 700 ? 502 : 200)],
  ['the slowest', (n) => request(n, 200, n === 700 ? 9000 : undefined)],
  ['the first nan', (n) => `Epoch ${n} loss: ${n < 700 ? 1 / n : 'nan'}`],
  ['where values ran away', (n) => `round ${n} residual=${n < 700 ? 1 + scatter(n) : 1e6 * n}`],
])('of many lines of one pattern, %s shows', async (_, line) => {
  const shown = await passed(numbered(1500, line))
  expect(shown.split('\n')).toContain(line(700))
  expect(shown.length).toBeLessThan(2000)
})

test('results between long runs of repeats all show, under their labels', async () => {
  const round = (n) => [`== size ${n}`, ...numbered(200, (step) => request(step)), `size ${n} accuracy 0.${scatter(n)}`]
  const shown = await passed(numbered(12, round).flat())
  for (const lines of numbered(12, round)) for (const line of [lines[0], lines.at(-1)]) expect(shown).toContain(line)
})

test('a record that stands out comes with the lines that say whose it is', async () => {
  const record = (n) => [`package ${word(n * 7919)}`, `Severity: ${n === 150 ? 'critical' : 'low'}`, 'a fix is available', '']
  expect(await view(numbered(300, record).flat())).toContain(record(150).slice(0, 2).join('\n'))
})

test('a long table shows its header, its beginning, the row that stands out and its ending, without padding', async () => {
  const row = (n) => `${word(n * 7919).padEnd(30)}${n === 500 ? 'CrashLoopBackOff' : 'Running         '}    ${scatter(n)}d`
  const shown = await passed(['NAME      STATUS      AGE', ...numbered(900, row)], { command: 'kubectl get pods' })
  expect(shown).toMatch(/^» the padding between columns is squeezed\nNAME {2}STATUS {2}AGE\n/)
  for (const n of [1, 500, 900]) expect(shown).toContain(row(n).replace(/ {3,}/g, '  '))
})

test('what tail picked shows its end, and a failure further up', async () => {
  const lines = numbered(2000, (n) => (n === 300 ? '10:00:00 ERROR ledger is locked' : request(n)))
  const shown = await passed(lines, { command: 'tail -n 2000 app.log' })
  expect(shown).toContain('ledger is locked')
  expect(shown.endsWith(lines.slice(-80).join('\n'))).toBe(true)
})

test.each([['web-1  | ', 'api-1  | '], ['@shop/web: ', '@shop/api: '], ['web: ', 'api: ']])('a failure that %j interrupts stays whole', async (web, api) => {
  const failure = ['● tax › rounds', '  Expected: 11', '  Received: 10', '    at tax (src/tax.test.ts:22:17)'].map((line) => api + line)
  const built = (from, count) => numbered(count, (n) => `${web}emitted ${word((from + n) * 7919)} for ${word(n)} with ${word(from + n)}`)
  const shown = await view([...built(0, 300), ...failure.flatMap((line, at) => [line, ...built(400 + 20 * at, 15)]), ...built(600, 300)])
  for (const line of failure) expect(shown).toContain(line)
})

test('a failure shows under the label of its round of a loop', async () => {
  const round = (n) => [`== packages/${word(n)}`, ...numbered(30, (step) => `  ✓ adds ${step}`), ...(n === 90 ? ['  ● totals', '    Received: 10'] : [])]
  expect(await view(numbered(400, round).flat())).toMatch(new RegExp(`^== packages/${word(90)}\\n.*\\n  ● totals`, 'm'))
})

test('the changed line of a long diff shows', async () => {
  const diff = numbered(400, (n) => (n === 300 ? `  -   "option_${n}": 5,` : `      "option_${n}": ${n},`))
  expect(await view(buried(['FAIL settings > defaults', ...diff]))).toContain(diff[299])
})

test('lines that the model has seen become a gap that says so, and a failure among them still shows', async () => {
  const lines = [...numbered(100, (n) => `${word(n * 7919)} ${word(n * 31)}`), 'error: no disk', 'bye']
  const shown = await passed(lines, { seen: [{ first: 1, last: 101, note: 'as shown before' }] })
  expect(shown).toMatch(/^\[… lines 1-\d+: as shown before …\]\n(?:.*\n){0,3}error: no disk\nbye$/)
})

const report = (name, at) => [`FAIL cart > ${name} (${at} ms)`, `TypeError: no ${name} in the cart`, `    at run (cart.test.js:${at}:1)`, '']
const NAMES = numbered(400, (n) => word(n * 7919))

test('a rerun leads with its new failure, counts those that remain and those no longer reported, and shows the first in full', async () => {
  const { failures } = await select(buried(NAMES.flatMap(report)))
  const now = NAMES.slice(5).toReversed().toSpliced(195, 0, 'fresh')
  const shown = await view(buried(now.flatMap((name, at) => report(name, at + 100))), { previousFailures: failures })
  expect(shown).toMatch(/^» since the last run of this command: 1 new failure, 395 still failing, 5 no longer reported\n» new, .*fresh/)
  for (const lines of [report(now[0], 100), report('fresh', 295)]) expect(shown).toContain(lines.join('\n').trimEnd())
})

test('diagnostics keep their identities when lines shift, and are the same in a spill as in two streams', async () => {
  const errors = (shift) => numbered(60, (n) => `src/${word(n % 7)}.ts(${n + shift},1): error TS2532: Object is possibly 'undefined'.`)
  const { failures } = await select(['checking'], { stderr: errors(0) })
  expect(new Set(failures).size).toBe(60)
  expect((await select(['checking', '[stderr]', ...errors(9)])).failures).toEqual(failures)
})

test('the summary shows though more distinct causes than fit stand just above it', async () => {
  const failure = (n) => [`FAIL cart > ${word(n)}`, `TypeError: ${word(n * 7919)} ${word(n * 31)}`, `    at run (${'deep/'.repeat(40)}cart.test.js:${n}:1)`]
  expect(await view([...numbered(60, failure).flat(), '60 failed, 3 passed', 'make: *** [test] Error 1'])).toMatch(/^60 failed, 3 passed\nmake: /m)
})

test('labels over nothing but routine fold above a count of failures too', async () => {
  const tasks = numbered(200, (n) => [`TASK [step ${n}] ****`, n === 77 ? 'fatal: [web]: FAILED! => no such package' : 'ok: [web]']).flat()
  const shown = await passed([...tasks, 'web : ok=199 failed=1'])
  expect(shown).toContain('TASK [step 77] ****\nfatal: [web]: FAILED! => no such package')
  expect(shown.match(/^TASK/gm).length).toBeLessThanOrEqual(3)
})

test('an early exit that names its cause shows before the repeats of other failures', async () => {
  const reports = numbered(200, (n) => [`FAIL suite ${word(n)}`, `  AssertionError: ${n * 7} is not ${n * 11}`, `    at check (test/${word(n)}.js:${n}:3)`]).flat()
  const shown = await view(['No tests found, exiting with code 1', ...numbered(3000, (n) => `Compiling unit ${n}`), ...reports, 'Process completed with exit code 1.'])
  expect(shown).toContain('No tests found, exiting with code 1')
})

test("a rerun keeps its counts where long paths leave no room for all of funnel's own rows", async () => {
  const run = (from) => numbered(60, (n) => [`FAIL ${word(n + from)}`, `  Error: no ${word(n + from)}`, `    at t (/${'deep/'.repeat(36)}${word(n)}.test.js:${n}:3)`]).flat()
  const { failures } = await select(run(0))
  expect(await view(run(100), { previousFailures: failures })).toMatch(/^» since the last run of this command: 60 new failures, 0 still failing, 60 no longer reported\n» new, /)
})
