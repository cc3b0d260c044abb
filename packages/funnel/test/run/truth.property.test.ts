// Funnel's own rows are held to the truth of generated runs.
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { curated } from '../curated.ts'
import { buried, numbered, select, view, word } from './view.ts'

const FILES = ['tests/test_a.py', 'tests/node-18-alpine/test_b.py', 'tests/my suite/test_c.py', 'tests/v1.2-3-x/test_d.py']
const NAMES = [(n) => `connects[localhost:${8000 + n}]`, (n) => `gives up after ${100 * n}ms`, (n) => `waits (${n} ms) then stops`, (n) => `reads line ${n} - or fails`]
const MESSAGES = ["KeyError: 'tenant'", "KeyError: 'rate'", 'ValueError: no such crate']
const caseOf = (n, style) => ({ name: NAMES[style](n >> 2), file: FILES[n % 4], suite: `Suite${word(n % 4)}`, message: MESSAGES[n % 5 ? n % 2 : 2] })
const total = (cases) => cases.length

/** How each runner prints its failed tests. `ms` differs from run to run. */
const RUNNERS = {
  pytest: (cases, ms) => [
    '=== FAILURES ===',
    ...cases.flatMap(({ name, file, message }) => [`____ test_${name} ____`, '', `E   ${message}`, '', `${file}:${ms}: KeyError`]),
    '=== short test summary info ===',
    ...cases.map(({ name, file, message }) => `FAILED ${file}::test_${name} - ${message}`),
    `=== ${total(cases)} failed, 3 passed in ${ms}s ===`,
  ],
  jest: (cases, ms) => [
    ...cases.flatMap(({ name, suite }) => [`  ${suite}`, `    ✕ ${name} (${ms} ms)`]),
    ...cases.flatMap(({ name, suite, file, message }) => [`  ● ${suite} › ${name}`, '', `    ${message}`, '', `      at Object.run (${file}:${ms}:3)`, '']),
    'Test Suites: 4 failed, 4 total',
    `Tests:       ${total(cases)} failed, 3 passed`,
  ],
  mocha: (cases, ms) => [
    `  ${total(cases)} failing`,
    ...cases.flatMap(({ name, suite, message }, at) => [`  ${at + 1}) ${suite}`, `       ${name}:`, `     ${message}`, `      at Context.run (tests/all.js:${ms}:3)`, '']),
  ],
  node: (cases, ms) => [
    ...cases.flatMap(({ name, suite }) => [`▶ ${suite}`, `  ✖ ${name} (${ms}.5ms)`, `✖ ${suite} (${ms}.7ms)`]),
    `ℹ fail ${total(cases)}`,
    '✖ failing tests:',
    ...cases.flatMap(({ name, message }) => ['', `✖ ${name} (${ms}.5ms)`, `  ${message}`, `      at TestContext.run (tests/all.js:${ms}:3)`]),
  ],
  go: (cases, ms) => cases.flatMap(({ name, suite, message }) => [`--- FAIL: Test${suite}/${name.replaceAll(' ', '_')} (0.${ms}s)`, `    all_test.go:${ms}: ${message}`]),
  pester: (cases, ms) => [
    ...cases.flatMap(({ name, suite, file, message }) => [`[-] ${suite}.${name} ${ms}ms (${ms}ms|1ms)`, ` ${message}`, ` at <ScriptBlock>, ${file}:${ms}`]),
    `Tests Passed: 3, Failed: ${total(cases)}, Skipped: 0, NotRun: 0`,
  ],
  dart: (cases, ms) => cases.flatMap(({ name, suite, message }, at) => [`00:${10 + ms} +3 -${at + 1}: ${suite} ${name} [E]`, `  ${message}`, '']),
}
const ids = fc.uniqueArray(fc.nat(200), { minLength: 70, maxLength: 120 })

test.each(Object.keys(RUNNERS))('%s: the counts of failures, files, causes and changes since the last run are true', async (runner) => {
  const property = fc.asyncProperty(ids, ids, fc.nat(NAMES.length - 1), async (before, now, style) => {
    const run = (some, ms) => buried(RUNNERS[runner](some.map((n) => caseOf(n, style)), ms), 5)
    const cases = now.map((n) => caseOf(n, style))
    const { failures } = await select(run(before, 7))
    const shown = await view(run(now, 12), { previousFailures: failures })
    const still = now.filter((n) => before.includes(n)).length
    expect(shown).toMatch(new RegExp(`^» since the last run of this command: ${now.length - still} new failures?, ${still} still failing, ${before.length - still} no longer reported$`, 'm'))
    const [, count, rest] = /^» (\d+) failures(.*)/m.exec(shown)
    expect(Number(count)).toBe(now.length)
    for (const [, inFile, file] of rest.matchAll(/[:,] (\d+) in ([^,]+\.py)/g)) expect(Number(inFile)).toBe(cases.filter((each) => each.file === file).length)
    for (const [, times, message] of shown.matchAll(/(\d+)× “(?:… )?([^”]+)”/g)) expect(Number(times)).toBe(cases.filter((each) => each.message.endsWith(message)).length)
  })
  await fc.assert(property, { seed: 18, numRuns: 8, endOnFailure: true })
})

test("a count that differs from the runner's own is not shown, and such a run is not compared", async () => {
  const run = RUNNERS.pester(numbered(80, (n) => caseOf(n, 0)), 5).toSpliced(-1, 1, 'Tests Passed: 3, Failed: 83, Skipped: 0')
  const { rows, failures } = await select(run)
  expect(rows.filter(({ type }) => type === 'note').map(({ text }) => text).join('\n')).not.toMatch(/\d+ failures|\d×/)
  expect(failures).toBeUndefined()
})

test('a run that stopped early, or no longer compiles, is not compared', async () => {
  const run = RUNNERS.pytest(numbered(80, (n) => caseOf(n, 0)), 5)
  const { failures: previousFailures } = await select(run)
  for (const now of [run.toSpliced(-1, 0, '!!!!! stopping after 80 failures !!!!!'), buried(['src/a.c:3:1: error: no such type'])]) {
    expect(await view(now, { previousFailures })).not.toContain('since the last run')
  }
})

test("one compiler message in another function is a new failure, and a test of another package's too", async () => {
  const gcc = (names) => buried(names.flatMap((name, at) => [`src/a.c: In function ‘${name}’:`, `src/a.c:${9 * at + 2}:5: error: expected ‘;’ before ‘}’ token`]))
  const go = (names) => buried(names.flatMap((name) => ['--- FAIL: TestNew (0.00s)', '    new_test.go:7: got 1', `FAIL\tshop/${name}\t0.1s`]))
  for (const run of [gcc, go]) {
    const { failures } = await select(run(['tare', 'weigh']))
    expect(await view(run(['weigh', 'price']), { previousFailures: failures })).toContain('1 new failure, 1 still failing, 1 no longer reported')
  }
})

test('a digest takes no call for a file, and lets no message stand for another', async () => {
  const error = (n) => [`error[E0599]: no method named \`${n % 4 ? 'get' : 'new'}\` found`, `  --> src/${n % 4 ? 'a' : 'b'}.rs:${n}:9`, '   |', `${n} |     targets.get(0);`, '   = help: try `slice.get(1)`', '']
  const shown = await view(numbered(80, error).flat())
  expect(shown).toMatch(/^» 80 errors in 2 files: 60 in src\/a\.rs, 20 in src\/b\.rs\n» 80× E0599 in .*: 60× “no method named `get` found”, 20× “… `new` …”\n/)
})

const PATHS = ['pkg/node-18-alpine/Dockerfile', 'src/my file.ts', 'v1.2-3-x/a.c', 'C:\\app\\b.cs', 'logs/2026-03-14-10-a.txt', 'a/b-1-c/d-2-e.py', 'Makefile']
const TEXTS = ['use(it)', 'x-1-y: 2', '  at 10:20:30 see a.c:12: there', 'http://a.test:80:1']

test('hits are counted under the files that they are in, with or without context lines', async () => {
  const hits = fc.array(fc.tuple(fc.constantFrom(...PATHS), fc.constantFrom(...TEXTS), fc.integer({ min: 100, max: 300 })), { minLength: 5, maxLength: 9 })
  const property = fc.asyncProperty(hits, fc.boolean(), async (groups, hasContext) => {
    const found = groups.flatMap(([path, text, count]) => numbered(count, (n) => (hasContext ? `${path}-${3 * n}-${text}\n${path}:${3 * n + 1}:hit ${text} and more\n--\n` : `${path}:${n}:hit ${text} and more\n`)))
    const { text, rows } = await curated(found.join('').repeat(2), { command: `grep -rn ${hasContext ? '-B1 ' : ''}hit .` })
    const printed = found.join('').repeat(2).split('\n')
    const hidden = printed.filter((line, at) => line.includes(':hit ') && !rows.some(({ number }) => number === at + 1))
    expect(text).toContain(`» ${hidden.length} hits not shown`)
    for (const [, heading] of text.matchAll(/^» in (.*)/gm)) expect(PATHS).toContain(heading)
    const counts = [...text.matchAll(/^» (\d+) in (.*?)(?: \((.*)\))?$/gm)].flatMap(([, count, folder, files]) => files?.split(', ').map((file) => /(.*) (\d+)/.exec(folder.replace('./', '') + file).slice(1)) ?? [[folder, count]])
    expect(Object.fromEntries(counts.map(([path, count]) => [path, Number(count)]))).toEqual(Object.fromEntries([...Map.groupBy(hidden, (line) => /^(.*?):\d+:hit/.exec(line)[1])].map(([path, some]) => [path, some.length])))
  })
  await fc.assert(property, { seed: 9, numRuns: 16, endOnFailure: true })
})

test('a row that sums up a pattern counts exactly the lines that it describes', async () => {
  const request = fc.tuple(fc.constantFrom('api-1', 'api-2'), fc.constantFrom('GET', 'GET', 'PUT'), fc.constantFrom('/healthz', '/v1/orders/7', '/v1/orders/81'), fc.constantFrom(...Array(12).fill(200), 503))
  let sums = 0
  const property = fc.asyncProperty(fc.array(fc.tuple(request, fc.integer({ min: 1, max: 60 })), { minLength: 40, maxLength: 80 }), async (bursts) => {
    const log = bursts.flatMap(([words, times]) => numbered(times, (n) => `${words.join(' ')} ${n >> 1}ms`))
    for (const [, count, template, first, last, states] of (await view(log, { failed: false })).matchAll(/^» (\d+)× “(.*)”, lines (\d+)-(\d+)(.*)/gm)) {
      const fitting = [...log.keys()].filter((at) => new RegExp(`^${template.replaceAll('…', '\\S*')}$`).test(log[at]))
      expect([fitting.length, fitting[0] + 1, fitting.at(-1) + 1]).toEqual([count, first, last].map(Number))
      for (const [, times, value] of states.matchAll(/(\d+)× ([^,;]+)/g)) expect(fitting.filter((at) => log[at].split(' ').includes(value))).toHaveLength(Number(times))
      sums++
    }
  })
  await fc.assert(property, { seed: 5, numRuns: 30, endOnFailure: true })
  expect(sums).toBeGreaterThan(30)
})

test('lines that differ in the output differ in the view', async () => {
  const ending = fc.constantFrom('', ' ', '  ', '\t', '\r', ' \r', '\u00a0', ' '.repeat(12), ' '.repeat(13))
  const property = fc.asyncProperty(fc.constantFrom('body', 'a b;', '总计', ''), ending, ending, fc.constantFrom(['- ', '+ '], ['< ', '> '], ['E   - ', 'E   + '], ['Expected: ', 'Received: ']), async (text, first, second, signs) => {
    fc.pre(first !== second && (text !== '' || signs[0].length < 7))
    const { rows } = await select(buried(['FAIL cart > prints', `  ${signs[0]}${text}${first}`, `  ${signs[1]}${text}${second}`], 40))
    const [a, b] = [42, 43].map((number, at) => rows.find((row) => row.number === number).text.trimStart().slice(signs[at].trimEnd().length))
    expect(a.trim()).not.toBe(b.trim())
  })
  await fc.assert(property, { seed: 3, numRuns: 150, endOnFailure: true })
})

test.each([
  ['a log with dates', (n) => `03/14 10:${10 + (n % 50)} job ${word(n)} ${n === 200 ? 'lost its lease' : 'done'}`],
  ['a log with unpadded dates', (n) => `${10 + (n >> 7)}/14 job ${n === 200 ? 'lost its lease' : 'done'} at ${n}`],
  ['a CSV file with percentages', (n) => `${n},${n >> 2}%,${n === 200 ? 'lost its lease' : 'fine'}`],
])('of %s with bare carriage returns, no record goes unmarked', async (_, record) => {
  const { rows } = await select(`${numbered(900, record).join('\r')}\r`, { failed: false, command: 'cat out' })
  expect(rows).toMatchObject([{ number: 1, clipped: true }])
  for (const piece of [record(1), record(200), record(900), '[…]']) expect(rows[0].text).toContain(piece)
})

test("a program's own times stay, whatever their digits", async () => {
  const line = (n) => `2026-03-14T02:00:00.${1_000_000 + n}Z ${n === 200 ? 'fail: the ledger is locked' : `info: served ${n}`}`
  expect(await view(numbered(400, line))).toContain(line(200))
})

test('counts by file are no hits, and a tree of packages has no folders', async () => {
  const counts = await curated(`${numbered(1500, (n) => `src/${word(n)}.ts:${n === 700 ? 3 : 0}`).join('\n')}\n`, { command: 'grep -rc legacy src' })
  expect(counts.text).toContain(`src/${word(700)}.ts:3`)
  const tree = await curated(`${numbered(1500, (n) => `${n % 5 ? '│ ' : ''}├── @${word(n)}/lib@1.${n}.0`).join('\n')}\n`, { command: './deps.sh --all' })
  for (const { text } of [counts, tree]) expect(text).not.toMatch(/^» (?:\d+ )?in |hits|entries/m)
})

test.each([(id) => ({ code: 100 + id }), (id) => ({ status: 100 + id }), () => ({ errors: { count: 0 } }), () => ({ error: 0.02 }), () => ({ warnings: { enabled: true } })])('JSON items like %s report no failure', async (member) => {
  expect((await curated(JSON.stringify(numbered(899, (id) => ({ id, name: `user ${id}`, ...member(id) }))))).text).not.toContain('reporting')
})
