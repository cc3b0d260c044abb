import { expect, test } from 'vitest'
import { FORMS } from '../../src/views/run/forms.ts'
import { PREFIXES, prefixLength } from '../../src/views/run/prefix.ts'
import { Scanner } from '../../src/views/run/scan.ts'
import { SIGNALS } from '../../src/views/run/signal-table.ts'
import { keepMatcher } from '../../src/views/keep-patterns.ts'

const scan = (raw) => new Scanner(keepMatcher([]), 1000).scan(raw, 1)

test.each(SIGNALS)('the example of the signal "$name" has a cue and matches no earlier row', ({ name, example }) => {
  expect(scan(example).signal?.name).toBe(name)
  expect(scan(`2026-01-02T03:04:05.0000000Z   \x1b[31m${example}\x1b[0m\r`).signal?.name).toBe(name)
})

test.each(FORMS)('the example of the form "$name" matches no earlier row', ({ name, example }) => {
  expect(FORMS.find(({ pattern }) => pattern.test(example))?.name).toBe(name)
})

test.each(PREFIXES)('signals look past the prefix "$name"', ({ example }) => {
  expect(prefixLength(`${example}  text`)).toBe(example.length)
  expect(scan(`${example}✖ adds up`).signal?.role).toBe('test')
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
  expect(scan(raw).signal?.role).toBe(role)
})
