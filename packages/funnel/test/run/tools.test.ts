import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { RESERVED_CHARS, view } from './view.ts'

const recorded = (tool) => JSON.parse(gunzipSync(readFileSync(new URL(`fixtures/${tool}.json.gz`, import.meta.url))))
const viewOf = ({ command, stdout, stderr, exitCode }) => view(stdout, { command, stderr, failed: exitCode !== 0 })

const NODE_DIFF = ['+   total: 135', '-   total: 136']
const NODE_FIRST = ['rejects empty cart twice', '+   total: 1\n', '-   total: 2\n', 'cart.test.mjs:8:10']

/** What the view of one failure must hold, what it must hold of the first of 200, and the summary of those. */
const TOOLS = {
  vitest: {
    one: ['FAIL  cart.test.js > merges quota twice', '-   "total": 136', '+   "total": 135', 'cart.test.js:409:22', '1 failed | 299 passed'],
    many: ['rejects empty cart twice', '-   "total": 2,', '+   "total": 1,', 'cart.test.js:7:20', '200 failed | 100 passed'],
  },
  jest: {
    one: ['● merges quota twice', '-   "total": 136', '+   "total": 135', 'cart.test.js:409:22', '1 failed, 299 passed'],
    many: ['● rejects empty cart twice', '-   "total": 2,', '+   "total": 1,', 'cart.test.js:7:20', '200 failed, 100 passed'],
  },
  mocha: {
    one: ['1) merges quota twice:', ...NODE_DIFF, 'test/cart.js:409:10', '299 passing', '1 failing'],
    many: ['1) rejects empty cart twice:', '+   total: 1\n', '-   total: 2\n', 'test/cart.js:7:10', '200 failing'],
  },
  'node-spec': { one: ['✖ merges quota twice', ...NODE_DIFF, 'cart.test.mjs:410:10', 'ℹ pass 299', 'ℹ fail 1'], many: [...NODE_FIRST, 'ℹ fail 200'] },
  'node-tap': { one: ['not ok 136 - merges quota twice', ...NODE_DIFF, 'cart.test.mjs:410:10', '# fail 1'], many: [...NODE_FIRST, '# fail 200'] },
  pnpm: {
    one: ['✖ merges quota twice', ...NODE_DIFF, 'cart.test.mjs:410:10', 'b test: ℹ fail 1', 'ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL'],
    many: [...NODE_FIRST, 'ℹ fail 200'],
  },
  npm: { one: ["Error: Cannot find module './config/pricing.json'", 'build.js:301:1'] },
  tsc: {
    one: ['src/merges_quota_twice.ts(2,14): error TS2322', "Type 'string' is not assignable to type 'number'"],
    many: ['src/fails_on_address_in_bulk.ts(2,14)', "Type 'string' is not assignable to type 'number'"],
  },
  eslint: {
    one: ['src/merges_quota_twice.js\n', "2:18  error    'missing_merges_quota_twice' is not defined", '101 problems (1 error, 100 warnings)'],
    many: ['src/fails_on_address_in_bulk.js\n  2:18  error', '300 problems (200 errors, 100 warnings)'],
  },
  unittest: {
    one: ['FAIL: test_merges_quota_twice', "{'total': 135} != {'total': 136}", 'test_cart.py", line 274', 'Ran 300 tests', 'FAILED (failures=1)'],
    many: ['FAIL: test_fails_on_address_in_bulk', "{'total': 214} != {'total': 215}", 'line 432', 'FAILED (failures=200)'],
  },
  pytest: {
    one: ['_ test_merges_quota_twice _', "{'total': 135} != {'total': 136}", 'test_cart.py:410', '1 failed, 299 passed'],
    many: ['_ test_rejects_empty_cart_twice _', "{'total': 1} != {'total': 2}", 'test_cart.py:8:', '200 failed, 100 passed'],
  },
  cargo: {
    one: ['---- merges_quota_twice stdout', 'left: 135', 'right: 136', 'src/lib.rs:273:27', '299 passed; 1 failed'],
    many: ['---- fails_on_address_in_bulk stdout', 'left: 214', 'right: 215', 'src/lib.rs:431:33', '100 passed; 200 failed'],
  },
  rustc: {
    one: ['error[E0308]: mismatched types', 'src/lib.rs:137:23', 'expected `u32`, found `&str`', 'due to 1 previous error'],
    many: ['error[E0308]: mismatched types', 'src/lib.rs:3:21', 'expected `u32`, found `&str`', 'due to 200 previous errors'],
  },
  go: {
    one: ['--- FAIL: TestMergesQuotaTwice', 'cart_test.go:409: Total() = 135, want 136', 'FAIL\tshop'],
    many: ['--- FAIL: TestRejectsEmptyCartTwice', 'cart_test.go:7: Total() = 1, want 2', 'FAIL\tshop'],
  },
  gcc: {
    one: ['src/merges_quota_twice.c:3:10: error: ‘price_135’ undeclared', 'return price_135;', 'make: *** [Makefile:3: src/merges_quota_twice.o] Error 1'],
    many: ['src/fails_on_address_in_bulk.c:3:10: error', 'return price_214;', 'not remade because of errors'],
  },
  javac: {
    one: ['src/MergesQuotaTwice.java:2: error: cannot find symbol', 'variable price135', '1 error'],
    many: ['src/FailsOnAddressInBulk.java:2: error: cannot find symbol', 'variable price214', '100 errors'],
  },
  maven: {
    one: ['total(MergesQuotaTwiceTest)', 'expected:<136> but was:<135>', 'MergesQuotaTwiceTest.java:2', 'Tests run: 300, Failures: 1', 'BUILD FAILURE'],
    many: ['total(RejectsTaxRateTwiceTest)', 'expected:<42> but was:<41>', 'RejectsTaxRateTwiceTest.java:2', 'Tests run: 300, Failures: 200'],
  },
  rspec: {
    one: ['1) Cart merges quota twice', 'expected: {:total=>136}', 'got: {:total=>135}', 'cart_spec.rb:102', '300 examples, 1 failure'],
    many: ['1) Cart rejects empty cart twice', 'expected: {:total=>103}', 'got: {:total=>102}', 'cart_spec.rb:3:', '300 examples, 200 failures'],
  },
  minitest: {
    one: ['test_merges_quota_twice [cart_test.rb:103]', 'Expected: 136', 'Actual: 135', '1 failures'],
    many: ['test_returns_discount_twice [cart_test.rb:355]', 'Expected: 220', 'Actual: 219', '200 failures'],
  },
  phpunit: {
    one: ['✘ Merges quota twice', "-    'total' => 136", "+    'total' => 135", 'CartTest.php:103', 'Failures: 1.'],
    many: ['✘ Rejects empty cart twice', "-    'total' => 103", "+    'total' => 102", 'CartTest.php:4\n', 'Failures: 200.'],
  },
  gtest: {
    one: ['[  FAILED  ] Cart.MergesQuotaTwice', 'Which is: 135\n  136', 'cart_test.cc:103', '1 FAILED TEST'],
    many: ['[  FAILED  ] Cart.RejectsEmptyCartTwice', 'Which is: 102\n  103', 'cart_test.cc:4:', '200 FAILED TESTS'],
  },
  ctest: {
    one: ['#34: merges_quota_twice', 'total is 135, should be 136', '1 tests failed out of 300'],
    many: ['#1: rejects_empty_cart_twice', 'total is 102, should be 103', '200 tests failed out of 300'],
  },
  bats: {
    one: ['not ok 34 merges quota twice', '135 -eq 136', 'cart.bats, line 135'],
    many: ['not ok 1 rejects empty cart twice', '102 -eq 103', 'cart.bats, line 3)'],
  },
  prove: {
    one: ["Failed test 'merges quota twice'", "got: '135'", "expected: '136'", 't/cart.t line 35', 'Failed 1/300'],
    many: ["Failed test 'rejects empty cart twice'", "got: '102'", "expected: '103'", 't/cart.t line 2.', 'Failed 200/300'],
  },
  exunit: {
    one: ['1) test merges quota twice', 'left:  %{total: 135}', 'right: %{total: 136}', 'cart_test.exs:104', '300 tests, 1 failure'],
    many: ['1) test rejects empty cart twice', 'left:  %{total: 102}', 'right: %{total: 103}', 'cart_test.exs:5:', '300 tests, 200 failures'],
  },
  bun: {
    one: ['(fail) merges quota twice', '-   "total": 136', '+   "total": 135', 'cart.test.ts:102:26', ' 299 pass\n 1 fail'],
    many: ['(fail) rejects empty cart twice', '-   "total": 103', '+   "total": 102', 'cart.test.ts:3:26', ' 100 pass\n 200 fail'],
  },
  deno: {
    one: ['merges quota twice =>', ...NODE_DIFF, 'cart.test.ts:102:10', '299 passed | 1 failed'],
    many: ['rejects empty cart twice =>', '+   total: 102', '-   total: 103', 'cart.test.ts:3:10', '100 passed | 200 failed'],
  },
  mypy: {
    one: ['merges_quota_twice.py:2: error: Incompatible return value type (got "str", expected "int")', 'Found 1 error'],
    many: ['warns_on_stock_level_twice.py:2: error: Incompatible return value type', 'Found 200 errors'],
  },
  ruff: {
    one: ['F821 Undefined name `price_135`', 'merges_quota_twice.py:2:12', 'Found 1 error'],
    many: ['F821 Undefined name `price_294`\n --> shop/fails_on_address_in_bulk.py:2:12', 'return price_294', 'Found 200 errors'],
  },
  shellcheck: {
    one: ['merges_quota_twice.sh line 3', 'if [ 135 = 1 ]; then', "SC1073 (error): Couldn't parse this then clause"],
    many: ['fails_on_address_in_bulk.sh line 3', 'if [ 294 = 1 ]; then', "SC1073 (error): Couldn't parse this then clause"],
  },
  ninja: {
    one: ['merges_quota_twice.cc:2:10: error: ‘price_135’ was not declared', 'return price_135;', 'ninja: build stopped'],
    many: ['fails_on_address_in_bulk.cc:2:10: error', 'return price_294;', 'ninja: build stopped'],
  },
}
const WITH_WARNINGS = new Set(['eslint', 'rustc', 'maven'])
/** Even without a failure these print more than routine: a list of files, a verbose compiler's trace, a few warnings, notes. */
const WITH_MORE = new Set(['tsc', 'javac', 'gcc', 'shellcheck'])
/** javac stops after 100 errors, and shellcheck has two for each fault. */
const REPORTED = { javac: 100, shellcheck: 400 }
const FIVE = ['coupontwice', 'stockleveltwice', 'quotatwice', 'taxrateinbulk', 'giftcardinbulk']
const letters = (text) => text.toLowerCase().replace(/[^a-z\n]/g, '')

const tools = (wanted = () => true) => Object.keys(TOOLS).filter(wanted)
const withMany = tools((tool) => TOOLS[tool].many)
const NAME = /(?:rejects|formats|failson|merges|handles|throws|parses|returns|sorts|warns)\w+?(?:twice|inbulk)/g
/** These tell failures apart by their places: rustc's are all in one file, and ShellCheck finds two in each. */
const PLACES = { rustc: /src\/lib\.rs:\d+/g, shellcheck: /\w+\.sh line [34]/g }

test.each(tools())('%s: one failure shows its name, message, values, place and the summary, with the streams apart or merged', async (tool) => {
  const run = recorded(tool)[1]
  const views = [await viewOf(run), ...(run.merged ? [await view(run.merged, { command: `${run.command} 2>&1` })] : [])]
  for (const shown of views) for (const wanted of TOOLS[tool].one) expect(shown).toContain(wanted)
})

test.each(withMany)('%s: five failures are all named', async (tool) => {
  const shown = await viewOf(recorded(tool)[5])
  if (tool === 'rustc') for (const name of ['C15', 'C75', 'C135', 'C195', 'C255']) expect(shown).toContain(`${name}:`)
  else for (const name of FIVE) expect(letters(shown)).toContain(`merges${name}`)
})

test.each(withMany)("%s: of 200 failures the first shows in full, others are named, and the count is the tool's own", async (tool) => {
  const shown = await viewOf(recorded(tool)[200])
  for (const wanted of TOOLS[tool].many) expect(shown).toContain(wanted)
  const named = PLACES[tool] ? shown.match(PLACES[tool]) : letters(shown).match(NAME)
  expect(new Set(named).size).toBeGreaterThanOrEqual(8)
  expect(shown).toMatch(new RegExp(`^» ${REPORTED[tool] ?? 200} (?:failures|errors)\\b`))
  expect(shown).toMatch(/: \d{2,} (?:failure|error) lines …\]/)
})

test.each(tools((tool) => !WITH_WARNINGS.has(tool) && !WITH_MORE.has(tool)))('%s: a passing run comes to at most 2,000 characters with its notice', async (tool) => {
  expect((await viewOf(recorded(tool)[0])).length + RESERVED_CHARS).toBeLessThanOrEqual(2000)
})

test.each(['ctest', 'exunit'])('%s: passing tests with a word of failure in their names are not sought out', async (tool) => {
  expect((await viewOf(recorded(tool)[1])).match(/^\[… line/gm).length).toBeLessThanOrEqual(3)
})

test.each([...WITH_WARNINGS])('%s: a passing run shows a warning, and shows or counts the others', async (tool) => {
  const shown = await viewOf(recorded(tool)[0])
  expect(shown).toMatch(/^[^…\n]*\bwarning\b/im)
  const hidden = recorded(tool)[0].stdout.split('\n').filter((line) => line.startsWith('[WARNING]') && !shown.includes(line))
  if (tool === 'maven') expect(hidden).toEqual([])
  else expect(shown).toMatch(/\d+ warning lines? …\]/)
})
