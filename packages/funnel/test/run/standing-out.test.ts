import { expect, test } from 'vitest'
import { buried, numbered, view, word } from './view.ts'

const NOUNS = ['cart', 'order', 'user', 'invoice', 'header', 'coupon', 'token']
const noun = (n) => NOUNS[n % NOUNS.length]
const STALE = 'lockfile is out of date'

/** Routine lines, and a failure that begins as they do. */
const LOOKALIKES = [
  [(n) => `compiling unit ${n} ok`, 'compiling unit 701 stale'],
  [(n) => `${['Building', 'Packing', 'Loading'][n % 3]} ${noun(n)} for ${noun(n >> 3)}`, 'Building cart gave up: lockfile is out of date'],
  [(n) => `   Compiling ${word(n * 7919)} v0.${n}.1`, '   Compiling halted, toolchain too old for this edition'],
  [(n) => `10:20:${n % 60} INFO [${noun(n)}] stored ${noun(n >> 2)}`, '10:20:07 INFO [cart] lease lost to another node'],
  [(n) => JSON.stringify({ level: 'info', msg: 'stored item', id: word(n) }), '{"level":"info","msg":"lease lost to another node"}'],
  [(n) => `${word(n * 7919)} built in ${n}ms`, 'cart needs a newer toolchain'],
  [(n) => `正在编译模块 ${noun(n)} 第${n}个`, '正在编译模块 cart 时磁盘空间不足'],
].map(([routine, failure]) => [failure, routine])

test.each(LOOKALIKES)('%j shows amid lines that begin like it, in either stream and whatever the exit', async (failure, routine) => {
  const log = numbered(3000, (n) => (n === 1400 ? failure : routine(n)))
  for (const failed of [true, false]) {
    expect(await view(log, { failed })).toContain(failure)
    expect(await view(buried([], 100), { stderr: log, failed })).toContain(failure)
  }
})

test('routine lines that each name something new do not stand out', async () => {
  expect((await view(numbered(3000, (n) => `packed ${word(n * 7919)}`), { failed: false })).match(/\[… lines/g)).toHaveLength(1)
})

test.each([STALE, 'compiling unit 7 needs a newer toolchain'])('the cause %j shows though its echoes come megabytes later', async (cause) => {
  const echoes = numbered(2000, (n) => `src/${word(n)}.c:1: error: ${word(n)} is undeclared`)
  expect(await view([...buried([cause], 40_000), ...echoes, 'make: *** [all] Error 2'])).toContain(cause)
})

test('a lone failure shows though it begins like a step of a build', async () => {
  expect(await view(buried([`Building stopped: ${STALE}`]))).toContain(STALE)
})

test('a failure without a keyword shows though it comes back ten times', async () => {
  expect(await view(numbered(10, () => buried([STALE], 150)).flat())).toContain(STALE)
})

test('a long message without a keyword shows its beginning', async () => {
  expect(await view(buried([STALE, ...numbered(14, (n) => `${word(n * 7919)} differs`)]))).toContain(STALE)
})

test('errors that passing tests log are counted, and leave room for one that says something new', async () => {
  const logged = (n) => [`ERROR ${noun(n)} ${noun(n >> 2)} of ${noun(n >> 5)} was refused`, `ok ${n} - rejects it`]
  const shown = await view(numbered(600, (n) => (n === 400 ? ['ERROR cart is locked'] : logged(n))).flat())
  expect(shown).toContain('ERROR cart is locked')
  expect(shown).toMatch(/\d{3} error lines …\]/)
  expect(shown.length).toBeLessThan(2500)
})

test('a logged error is new even if it differs only far into its line', async () => {
  const record = (message) => `{"level":"error","context":"${'a b '.repeat(50)}","msg":"${message}"}`
  expect(await view(buried(numbered(300, (n) => record(n === 200 ? 'disk full' : 'was refused'))))).toContain('disk full')
})

test('the headings of passing tests are not counted as failures', async () => {
  const passes = numbered(300, (n) => [`_____ test_${word(n)} _____`, '----- Captured stdout call -----', 'done']).flat()
  const failures = ['===== FAILURES =====', '_____ test_total _____', 'E   assert 41 == 42']
  const shown = await view([...failures, '===== PASSES =====', ...passes, ...buried(failures.with(1, '_____ test_tax _____'), 50)])
  for (const name of ['test_total', 'test_tax']) expect(shown).toContain(name)
  expect(shown).not.toContain('failure line')
})

test('warnings outrank the routine lines above the exit of a run that failed with no error', async () => {
  const warnings = ['a.swift:1:1: warning: colon is misplaced', 'b.swift:2:2: warning: parentheses are empty']
  const steps = numbered(55, (n) => `${word(n * 7919)} was read, and held against each of the rules that this project has turned on`)
  expect(await view([...buried([], 100), ...warnings, ...steps, 'lint exited with 3'])).toContain(warnings.join('\n'))
})
