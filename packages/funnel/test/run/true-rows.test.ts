// Outputs that invite a false row: odd paths, source that names exceptions, and errors that a passing run prints.
import { expect, test } from 'vitest'
import { curated } from '../curated.ts'
import { numbered, select, view, word } from './view.ts'

const rerun = async (before, after) => view(after, { previousFailures: (await select(before)).failures })
const typeErrors = (path) => numbered(60, (n) => `${path}(${n},14): error TS2322: Type 'string' is not assignable to type 'number'.`)
const pytest = (report) => [...numbered(200, (n) => [`______ test_${word(n)} ______`, '', ...report(n), '']).flat(), '====== 200 failed in 1.2s ======']

test.each(['app/(shop)/[id]/page.ts', 'app/[[...slug]]/+page.ts', '用户/订单.ts', 'src/my app/a.ts', 'C:\\Program Files\\a.ts'])('errors in %s are counted under that very path', async (path) => {
  expect(await view(typeErrors(path))).toContain(`» 60 errors in ${path}\n`)
})

test('the end of a path with a blank is not given as a file, and two such files are told apart in a rerun', async () => {
  expect(await view(typeErrors('api v2/page.ts'))).toMatch(/^» 60 errors(?: in api v2\/page\.ts)?$/m)
  expect(await rerun(typeErrors('old v2/page.ts'), typeErrors('new v2/page.ts'))).toContain('60 new failures, 0 still failing, 60 no longer reported')
})

test('source code that names an exception is not taken for the message', async () => {
  const shown = await view(pytest(() => ['    try:', '        n = int(i)', '    except ValueError:', '>       return 1 / 0', 'E       ZeroDivisionError: division by zero', '', 'app.py:6: ZeroDivisionError']))
  expect(shown).toContain('» 200× “ZeroDivisionError: division by zero”')
})

test('of chained exceptions, the one that was not handled is counted', async () => {
  const chain = (n) => ["E   KeyError: 'cache'", '', 'During handling of the above exception, another exception occurred:', '', n === 17 ? 'E   PermissionError: read-only' : 'E   ValueError: bad port', 'app.py:6: ValueError']
  expect((await view(pytest(chain))).match(/^» \d+× “.*?”/gm)).toEqual(['» 199× “ValueError: bad port”', '» 1× “PermissionError: read-only”'])
})

test('a run that passed is given no count of the errors that its tests print', async () => {
  const shown = await view([...numbered(300, (n) => [`${n}) Error: step failed`, `src/a.js:${n}:3: error: expected failure`, `  ✔ retries ${n}`]).flat(), '  300 passing (26ms)'], { failed: false })
  expect(shown).toContain('300 passing')
  expect(shown).not.toMatch(/^» .*(?:error|fail)s?\b(?!.*”)|^» \d+ failures|failure line/m)
})

test("a duration in a test's own name is part of that name", async () => {
  const jest = (ms) => [...numbered(30, (n) => [`  ● retry ${n} › gives up (${ms}ms)`, '', '    Error: no answer', '      at run (a.test.js:2:3)', '']).flat(), 'Tests:       30 failed, 30 total']
  expect(await rerun(jest(100), jest(200))).toContain('30 new failures, 0 still failing')
})

test('among many failed comparisons, the one with another value shows', async () => {
  const report = (n) => [`  ● case ${n}`, '', '    expect(received).toBe(expected)', '', '    Expected: 200', `    Received: ${n === 27 ? 500 : 401}`, '', `      at Object.toBe (a.test.js:${n}:13)`, '']
  expect(await view(numbered(60, report).flat())).toMatch(/● case 27\n[^●]*Received: 500/)
})

const goPackage = (name) => [...numbered(60, (n) => [`--- FAIL: TestDial${n} (0.00s)`, `    x_test.go:${n}: no route to the upstream host`]).flat(), `FAIL\texample.test/${name}\t0.1s`]

test("files of one name in different packages are each their package's", async () => {
  expect(await view([...goPackage('a'), ...goPackage('b')])).toMatch(/^» 120 failures in 2 files.*60 in \S*a\/x_test\.go, 60 in \S*b\/x_test\.go/m)
})

test('a run that a panic ended is not compared', async () => {
  expect((await select(goPackage('a').toSpliced(-1, 0, 'panic: assignment to entry in nil map'))).failures).toBeUndefined()
})

test('records that count up between bare carriage returns are not taken for progress', async () => {
  const records = numbered(900, (n) => `Invoice ${n}/2026 amount ${(n * 7919) % 9000}.00`)
  expect((await curated(records.join('\r'), { command: 'cat invoices.txt' })).text).toContain(records[0])
})

test('trailing blanks that are marked on one line are marked on all', async () => {
  const diff = ['--- a', '+++ b', '@@ -1,900 +1,900 @@', ...numbered(900, (n) => `-setting ${n} = on`), ...numbered(900, (n) => `+setting ${n} = on  `)]
  const added = (await view(diff, { command: 'diff -u a b' })).match(/^\+setting.*/gm)
  expect(added.filter((line) => !line.endsWith('␠␠'))).toEqual([])
})

test('the text of a hit is not taken for a path where grep prints no names', async () => {
  const hits = numbered(900, (n) => `db${n % 3}.example.test:5432: timeout on connection ${n}\n`).join('')
  expect((await curated(hits, { command: 'grep -h timeout logs/*' })).text).not.toMatch(/^» (?:\d+ )?in /m)
})

test.each([
  { errors: { total: 0, name: 'counter' }, failed: '0.0', warnings: '0 warnings' },
  { errors: { type: 'array' } },
  { status: 'not_failed', error: '无', failures: [null] },
  { message: 'Error handling improved' },
])('an item with %j reports no failure', async (fields) => {
  const { text } = await curated(JSON.stringify(numbered(900, (id) => ({ id, ...fields }))), { command: 'curl localhost/items' })
  expect(text).toMatch(/array, 900 items$/m)
})

test('marks in the output of a command that passed are not counted as failed tests', async () => {
  const shown = await view(numbered(900, (n) => `${n % 9 ? '+' : '✗'} feature ${word(n * 7919)}`), { failed: false })
  expect(shown).toContain('✗ feature')
  expect(shown).not.toMatch(/failure/)
})

test.each(['error MD025 more than one title', 'MD025 more than one title'])('messages without a column, such as "%s", are counted too, or there is no count', async (message) => {
  const shown = await view(numbered(300, (n) => (n % 5 ? `README.md:${n}:81 error MD013 the line is too long` : `README.md:${n} ${message}`)))
  expect(shown.match(/^» \d+ messages/m)?.[0]).toBe(message.startsWith('error') ? '» 300 messages' : undefined)
})

test('where a test fails and then fails to clean up, no count is given', async () => {
  const report = ['>       assert total == 2', 'E       assert 1 == 2']
  const teardown = ['______ ERROR at teardown of test_r ______', '', 'E       OSError: busy', '']
  const shown = await view([...teardown, ...pytest(() => report).slice(0, -1), '====== 200 failed, 1 error in 1.2s ======'])
  expect(shown).toContain('200 failed, 1 error')
  expect(shown).not.toMatch(/^» \d+ failures/m)
})

test('failed build targets are not called tests', async () => {
  const shown = await view(numbered(200, (n) => [`FAILED: out/${word(n)}.o`, `src/${word(n)}.c:2:10: error: no such name`]).flat())
  expect(shown).toMatch(/^» 200 failures/)
  expect(shown).not.toMatch(/test/)
})
