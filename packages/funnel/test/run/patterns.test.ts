// Outputs of tools that the table does not know.
import { expect, test } from 'vitest'
import { curate } from '../../src/views/index.ts'
import { expectInManual } from '../../../../e2e/harness/manual.ts'
import { curated, limitsOf, lines, outputOf } from '../curated.ts'
import { numbered, view, word } from './view.ts'

const passed = (log, facts) => view(log, { failed: false, ...facts })
const name = (n) => word(n * 7919)
const clock = (n) => new Date(Date.UTC(2026, 2, 14, 3, 0, n)).toISOString().replace('.000', '')

test("an incident in a service's log is one row, with its cause and its first and last line", async () => {
  const isDown = (n) => n > 1000 && n < 1900 && n % 3 === 0
  const request = (n) => `${clock(n)} api-${isDown(n) ? 2 : 1 + (n % 2)} GET ${isDown(n) || n % 5 === 0 ? `/v1/orders/${n}` : '/healthz'} ${isDown(n) ? 503 : 200} ${10 + (n % 7)}ms`
  const shown = await passed(numbered(30_000, (n) => (n === 990 ? `${clock(n)} api-2 config reloaded: pool.max 40 -> 4` : request(n))), { command: 'cat app.log' })
  expect(shown).toContain('» 300× “api-2 GET /v1/orders/… 503 …”, lines 1002-1899, from 03:16:42 to 03:31:39')
  expect(shown.length).toBeLessThan(1500)
  expectInManual('incident', shown)
})

test('a dump of many idle threads shows the odd one with its frames', async () => {
  const thread = (n, state, frames) => [`"worker-${n}" #${n} prio=5`, `   State: ${state}`, ...frames.map((frame) => `\tat ${frame}`), '']
  const idle = (n) => thread(n, 'WAITING', ['jdk.Unsafe.park(Native Method)', 'pool.Queue.take(Queue.java:435)', 'pool.Worker.run(Worker.java:635)'])
  const odd = thread(150, 'BLOCKED', ['depot.Stock.reserve(Stock.java:6)', 'pool.Worker.run(Worker.java:635)'])
  expect(await passed(numbered(300, (n) => (n === 150 ? odd : idle(n))).flat())).toContain(odd.join('\n'))
})

test('a passing run that logs errors keeps its totals, its skipped test with the reason, and the row of each package', async () => {
  const tests = (from) => numbered(150, (n) => [`ERROR: ${name(n + from)} gave up on ${name(n)}`, `--- PASS: Test${name(n + from)} (0.00s)`]).flat()
  const told = ['ok  \tdepot/cart\t0.4s\tcoverage: 12.5% of statements', '    live_test.go:18: DATABASE_URL is unset', '--- SKIP: TestLive (0.00s)', '301 checks, 0 problems']
  const shown = await passed([...tests(0), told[0], '=== RUN   TestLive', told[1], told[2], ...tests(150), '', told[3]])
  for (const line of told) expect(shown).toContain(line)
})

test.each([
  ['a spike', (n) => `Epoch ${n}: loss ${n === 611 ? 950.2 : (2 / n).toFixed(4)}`],
  ['a dip', (n) => `second ${n}: ${n === 611 ? 3 : 1000 + ((n * 7) % 17)} requests`],
  ['a size in another unit', (n) => `copied ${name(n)} ${n === 611 ? '1.2G' : `${100 + n}K`}`],
  ['another word in a routine line', (n) => `Checking host${n}: certificate ${n % 47 === 0 ? 'EXPIRED' : 'valid'}`],
  ['a rare error number', (n) => `open("/lib/${name(n)}.so") = -1 ${n === 611 ? 'ENOTDIR (Not a directory)' : 'ENOENT (No such file or directory)'}`],
])('%s shows', async (_, line) => {
  expect((await passed(numbered(900, line))).split('\n')).toContain(line(611))
})

test.each([
  ['plain', (n, key, from, to) => [`${n}c${n}`, `<   ${key}: ${from}`, '---', `>   ${key}: ${to}`], []],
  ['unified', (n, key, from, to) => [`@@ -${n},2 +${n},2 @@`, `   name: ${name(n)}`, `-  ${key}: ${from}`, `+  ${key}: ${to}`], ['--- a.yml', '+++ b.yml']],
])('the one other change in a %s diff of version bumps shows in its hunk', async (_, hunk, header) => {
  const odd = hunk(333, 'replicas', 6, 0)
  const diff = [...header, ...numbered(600, (n) => (n === 333 ? odd : hunk(n, 'image', `shop/${name(n)}:4.1.0`, `shop/${name(n)}:4.2.0`))).flat()]
  const shown = await view(diff, { command: 'diff a.yml b.yml' })
  for (const line of odd.filter((each) => !each.includes('name'))) expect(shown).toContain(line)
  expect(shown.length).toBeLessThan(4000)
})

test('the one odd hit, the largest folders and the gravest box show', async () => {
  const hits = lines(900, (n) => `${n}:    ${n === 500 ? 'Registry::flush();' : `$m${n} = Registry::get('${name(n)}');`}`)
  expect((await curated(hits, { command: 'grep -n Registry:: app.php' })).text).toContain('Registry::flush();')
  expect((await curated(lines(1500, (n) => `${n === 700 ? '2.1G' : `${n % 90}M`}\t./srv/${name(n)}`), { command: 'du -h' })).text).toContain(`2.1G\t./srv/${name(700)}`)
  const box = (n) => ['┌──────────┐', `│ ${n === 120 ? 'critical' : 'low'} │ Path escape │`, '├──────────┤', `│ Package │ ${name(n)} │`, '└──────────┘']
  expect(await view(numbered(200, box).flat())).toMatch(new RegExp(`critical.*\\n.*\\n│ Package │ ${name(120)} `))
})

test('a failure inside JSON events shows as the lines that were printed', async () => {
  const event = (text) => JSON.stringify({ Time: clock(1), Action: 'output', Package: 'depot', Output: `${text}\n` })
  const failure = ['--- FAIL: TestTally (0.00s)', '    tally_test.go:7: got 1, want 2']
  const shown = await view([...numbered(200, (n) => `--- PASS: Test${name(n)} (0.00s)`), ...failure, 'FAIL'].map(event))
  expect(shown).toContain(failure.map((line) => `[…]${line}[…]`).join('\n'))
})

test('the short parts before a long failed run show whole, and so does a closing table', async () => {
  const opening = ['078d613 Mend the cart', '0f1ac26 Mend the tax', 'README.md', 'pyproject.toml']
  const reports = numbered(200, (n) => [`FAIL ${name(n)}`, `  TypeError: ${name(n)} ${word(n)}`, `    at run (a.js:${n}:1)`]).flat()
  expect(await view([...opening, '=== test session starts ===', ...reports], { command: 'git log --oneline | head -2; ls; pytest' })).toContain(opening.join('\n'))
  const table = numbered(50, (n) => `Bench.${name(n)}   avgt   ${n * 37}.5   us/op`)
  expect(await passed([...numbered(900, (n) => `${name(n)} ${word(n)} ${name(n + 1)} ${'x '.repeat(n % 9)}`), '', ...table])).toContain(table.join('\n'))
})

test('a list of names is data, whatever the exit status', async () => {
  const list = lines(200, (n) => `[warn] src/components/${name(n)}.tsx`)
  expect((await curate(outputOf(list, { command: 'npx prettier --check .', failed: true }), limitsOf(), { resultChars: list.length, reservedChars: 200 })).view).toBeUndefined()
})

test.each([
  ['a tree, under its parent', lines(1500, (n) => `${n % 5 ? '│ ├──' : '├─┬'} ${n === 702 ? 'left-pad' : name(n)}@1.${n % 9}.0`), { command: 'npm ls --all' }, `${name(700)}@`],
  ['a run', lines(2000, (n) => `packed ${n === 1200 ? 'left-pad' : name(n)}`), { command: './build.sh' }],
  ['a listing', lines(9000, (n) => `lib/${n === 8000 ? 'left-pad' : name(n)}.js`), { command: 'find lib' }],
  ['search hits', lines(2000, (n) => `lib/a.js:${n}:require('${n === 1200 ? 'left-pad' : name(n)}')`), { command: 'grep -rn require lib' }],
  ['JSON', JSON.stringify(numbered(2000, (id) => ({ id, package: id === 1200 ? 'left-pad' : name(id) }))), {}],
])('what the task names shows in %s', async (_, text, facts, beside = '') => {
  const clues = [{ text: 'Why do we still depend on left-pad?', weight: 1, isOutput: false }]
  expect((await curated(text, facts)).text).not.toContain('left-pad')
  const shown = (await curated(text, { ...facts, clues })).text
  for (const wanted of ['left-pad', beside]) expect(shown).toContain(wanted)
})

test('hits and a padded table that pass whole say the same in fewer characters', async () => {
  const respelt = async (text, command) => (await curate(outputOf(text, { command }), limitsOf(), { resultChars: text.length, reservedChars: 200 })).respelt
  const hits = lines(200, (n) => `packages/orchard/src/file${Math.ceil(n / 100)}.ts:${n}:  weigh(${n}) `)
  expect((await respelt(hits, 'grep -rn weigh packages')).split('\n').filter((row) => row).map((row, at, rows) => (row.startsWith(' ') ? `${rows.slice(0, at).findLast((above) => above.startsWith('»')).slice(5)}:${row.slice(1)}\n` : '')).join('')).toBe(hits)
  const table = (cell) => `NAME                          PORTS          STATE\n${lines(150, (n) => `${name(n).padEnd(30)}${cell(n).padEnd(15)}up`)}`
  expect(await respelt(table(() => '80'), 'docker ps')).toContain(`\n${name(1)}  80  up\n`)
  expect(await respelt(table((n) => (n % 2 ? '80' : '')), 'docker ps')).toBeUndefined()
})

test("a checker's total for each page shows, however many warnings lie between", async () => {
  const page = (count) => [...numbered(count, (n) => `line ${n} column 9 - Warning: trimming empty <i>`), `Page had ${count} remarks`]
  const shown = await view([290, 1222, 410].flatMap(page))
  for (const count of [290, 1222, 410]) expect(shown).toContain(`Page had ${count} remarks`)
})

test('an indented line near the end shows only with the line that it stands under', async () => {
  const shown = (await view(numbered(400, (n) => [`in function ${name(n)} of the depot`, `    ${numbered(1 + (n % 40), (at) => name(n * at)).slice(-5).join(' ')} ${'is '.repeat(n % 13)}odd`]).flat())).split('\n')
  expect(shown.at(-1)).toMatch(/^ {4}.* odd$/)
  expect(shown.filter((row, at) => row.startsWith('    ') && !shown[at - 1].startsWith('in function'))).toEqual([])
})

test('a rare word shows among logged lines that say ok', async () => {
  const shown = await passed(numbered(900, (n) => `${clock(n)} probe of host${n} ${n === 611 ? 'degraded' : 'steady'} ... ok`))
  expect(shown).toContain('host611 degraded')
})
