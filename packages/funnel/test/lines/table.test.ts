import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ruleFor, RULES, PREFIXES, readLine, reportOf } from '../../src/lines/read.ts'
import { cleanLine } from '../../src/text/clean.ts'

const CASES = RULES.flatMap(({ name, cases }) => cases.map(([regex, example]) => ({ name, regex, example })))

test.each(CASES)('$example is read as "$name", by its own regex', ({ name, regex, example }) => {
  expect(example).toMatch(regex)
  expect(readLine(example).rule?.name).toBe(name)
  expect(readLine(cleanLine(`2026-01-02T03:04:05.0000000Z   \x1b[31m${example}\x1b[0m\r`), { hasCiStamps: true }).rule?.name).toBe(name)
})

test.each(PREFIXES.map(([, example]) => example))('a line is read without the prefix %j', (prefix) => {
  expect(readLine(`${prefix}   ✖ adds up`)).toMatchObject({ body: '✖ adds up', indent: 2, rule: { role: 'test' } })
})

test('the fast path finds what trying every regex of the table in turn finds', async () => {
  // Besides the examples, the bits of text in the regexes themselves reach the alternatives that have none.
  const literals = CASES.flatMap(({ regex }) => regex.source.replace(/\\d[+*]?|\{[\d,]+\}/g, '7').replace(/\\[a-zA-Z]|\\|\(\?<?[:=!]/g, '').split(/[|()^$?]/))
  const fragments = [...CASES.map(({ example }) => example), ...literals, ...PREFIXES.map(([, example]) => `${example} `), ' ', '\t', ': ', '1', 'x'.repeat(150)]
  const line = fc.array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...fragments) }, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 4 })
  const found = new Set()
  const property = fc.property(line, (pieces) => {
    const clean = cleanLine(pieces.join('').replaceAll('\n', ' '))
    const { body, rule } = readLine(clean)
    expect(ruleFor(body)).toBe(RULES.find(({ cases }) => cases.some(([regex]) => regex.test(body))))
    found.add(rule)
  })
  await fc.assert(property, { seed: 12, numRuns: 20_000, examples: CASES.map(({ example }) => [[example]]) })
  expect(found.size).toBe(RULES.length + 1)
})

test.each(['Segmentation fault', 'Connection refused'])('%s is found in a line of any usual length, whatever came before', (failure) => {
  for (const padding of [0, 60, 140, 300]) {
    expect(reportOf('a'.repeat(padding + 1 + failure.length))).toBeUndefined()
    expect(reportOf(`${'a'.repeat(padding)} ${failure}`)?.role).toBe('error')
  }
})

test.each([
  ['test', '  1) Tests\\CartTest::testTotal'],
  ['test', '[info] - should add up *** FAILED ***'],
  ['test', '> Task :app:test FAILED'],
  ['test', '  Failed Shop.Tests.Total [12 ms]'],
  ['test', '[  FAILED  ] Cart.Total (0 ms)'],
  ['test', '(fail) cart > adds up [0.1ms]'],
  ['test', "── Failure ('test-cart.R:4:3'): adds up ──"],
  ['test', '✕ retrying reports 3 errors (3 ms)'],
  ['test', 'FAILED tests/test_cli.py::test_usage - assert exit code 2'],
  ['test', 'unit\tRun tests\t2026-01-02T03:04:05.0000000Z not ok 3 - adds up'],
  ['test', '2026-01-02T03:04:05.000000Z 01O --- FAIL: TestTotal (0.00s)'],
  ['error', '[error] /app/Cart.scala:12:3: not found: value total'],
  ['error', "cart.rb:3:in 'total': undefined method 'sum' for nil (NoMethodError)"],
  ['error', 'django.core.exceptions.ImproperlyConfigured: no database'],
  ['error', '  1:11  ✖  Unexpected unit  unit-no-unknown'],
  ['error', '│ Error: Invalid reference'],
  ['error', "Module not found: Error: Can't resolve './cart'"],
  ['error', "cart.c:(.text+0x1a): undefined reference to `total'"],
  ['error', '{"level":"error","msg":"no database"}'],
  ['error', '^[[31merror^[[0m: no database'],
  ['error', 'e\0r\0r\0o\0r\0:\0 \0n\0o\0'],
  ['error', 'Building wheel for cart: Error: no compiler'],
  ['error', 'AssertionError: 500 != 200 OK'],
  ['error', 'error: the status was expected to be ok'],
  ['error', '测试未通过'],
  ['test', 'not ok 3 - answers ok'],
  ['test', '✕ answers 200 OK (3 ms)'],
  ['exit', 'Job exited with code 137'],
  ['summary', '12 files inspected, 3 offenses detected'],
  ['summary', 'Failed!  - Failed:     1, Passed:    10, Skipped:     0'],
  ['tally', '# FAIL: 0'],
  ['tally', '0 个错误'],
  [undefined, '  ✓ 1 failed login is counted'],
  [undefined, 'not ok 3 - adds up # TODO'],
  [undefined, '[gw2] [ 44%] PASSED tests/test_errors.py::test_raises[Error: x]'],
  [undefined, '测试 处理错误 通过'],
  [undefined, '  12 |   throw new TypeError(message)'],
  [undefined, 'cc -Werror -c src/error_handler.c'],
])('the role %s is given to %j', (role, raw) => {
  expect(reportOf(raw)?.role).toBe(role)
})
