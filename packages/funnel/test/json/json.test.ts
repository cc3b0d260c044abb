import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Scanner } from '../../src/views/json/scanner.ts'
import { curated, lines, python, viewOf } from '../curated.ts'

const items = (count, more = () => ({})) => Array.from({ length: count }, (_, id) => ({ id, name: `user ${id}`, error: null, ...more(id) }))
const suite = lines(400, (n) => (n === 170 ? 'FAIL sum.test.js\nAssertionError: expected 5 to be 4' : `✓ case ${n} (1ms)`))
const run = (exitCode, text) => ({ exitCode, stdout: { text }, stderr: { text: 'one warning\n' } })

test('one line of 500 KB shows its shape, counts and samples', async () => {
  const view = await curated(JSON.stringify({ items: items(12_000), next: 'abc' }))
  expect(view).toMatchObject({ kind: 'json', totalLines: 1 })
  expect(view.spillText).toBeUndefined()
  for (const row of ['"items": array, 12000 items\n', '[0]: {"id":0,"name":"user 0","error":null}', '[11999]: {"id":11999,', '… 11989 more items', '"next": "abc"']) {
    expect(view.text).toContain(row)
  }
})

test.each([{ error: 'quota' }, { status: 'FAILED' }, { ok: false }, { statusCode: 503 }, { result: { errors: [{ code: 'E1' }] } }, { message: '错误：超时' }, { conclusion: 'TIMED_OUT' }, { level: 'warning' }])(
  'the one item with %j is shown',
  async (problem) => {
    const { text } = await curated(JSON.stringify(items(3000, (id) => (id === 2500 ? problem : {}))))
    expect(text).toContain('3000 items, 1 reporting a failure or warning')
    expect(text).toMatch(/\[2500\]: .*user 2500/)
  },
)

test('a rare error is shown among a thousand alike, which are counted', async () => {
  const { text } = await curated(JSON.stringify(items(3000, (id) => ({ error: id === 2900 ? 'disk full' : id % 3 ? null : `timeout ${id}` }))))
  expect(text).toContain('disk full')
  expect(text).toContain('1001 reporting a failure or warning')
})

test.each([{ failureThreshold: 3 }, { errors: [] }, { status: 'no errors' }, { title: 'x', message: 'Fix the error page' }])('%j reports nothing', async (member) => {
  expect((await curated(JSON.stringify(items(3000, () => member)))).text).not.toContain('reporting')
})

test.each([
  ['a rare state deep in it', (odd) => ({ health: { checks: [{ mode: odd ? 'draining' : 'serving' }] } }), '"mode":"draining"'],
  ['a key that the others lack', (odd) => ({ link: odd ? { down: { since: 'noon' } } : { up: true } }), '"since":"noon"'],
  ['a number far above the others', (odd, id) => ({ lag: odd ? 90_000 : 10 + (id % 40) }), '"lag":90000'],
])('an item with %s is shown, in an array or under its name', async (_, members, shown) => {
  const records = items(900, (id) => members(id === 640, id))
  for (const list of [records, Object.fromEntries(records.map((record) => [`k${record.id}`, record]))]) {
    expect((await curated(JSON.stringify({ list }))).text.split('\n').find((row) => row.includes('user 640'))).toContain(shown)
  }
})

test.each([3, 12, 40])('of %i API records, each shows what was written in it and by whom, before its diff and links', async (count) => {
  const comment = (id) => ({
    url: `https://api.example.test/comments/${id}`,
    diff_hunk: `@@ -1 +1 @@\n${lines(2000 / count, (n) => `+// Weighs crate ${n} of this lot`)}`,
    user: { login: `picker${id}`, ...Object.fromEntries(items(12).map(({ id: n }) => [`link${n}`, `https://api.example.test/users/${id}/${n}`])) },
    body: `Remark ${id}: ${id % 2 ? 'LGTM' : 'the scale is read before it settles. '.repeat(20)}`,
  })
  const { text } = await curated(JSON.stringify(items(count, comment)))
  for (let id = 0; id < count; id++) expect(text).toMatch(new RegExp(`"picker${id}".*"Remark ${id}: (?:LGTM|the scale is read before)`))
  expect(text).toContain('keys of the items: id, name, error, url, diff_hunk, user, body')
})

test("a report of many failed files names each and shows the rare cause, not a few files' text", async () => {
  const check = (file, id) => ({ title: `check ${id}`, status: 'failed', error: `${file === 7 && id === 20 ? 'no checksum' : 'no rates'}\n${'    at weigh (farm.js:2:9)\n'.repeat(20)}` })
  const { text } = await curated(JSON.stringify(items(9, (file) => ({ source: python(30), checks: items(30, (id) => check(file, id)) }))))
  for (let file = 0; file < 9; file++) expect(text).toMatch(new RegExp(`"name": ?"user ${file}"`))
  expect(text).toContain('no checksum')
})

test('each of many large records is named, and one whose last value differs shows it', async () => {
  const settings = Object.fromEntries(items(300).map(({ id }) => [`key${id}`, id]))
  const { text } = await curated(JSON.stringify(items(60, (id) => ({ settings, health: { ready: id !== 55 } }))))
  for (let id = 0; id < 60; id++) expect(text).toContain(`"user ${id}"`)
  expect(text).toMatch(/user 55.*"ready":false/)
})

test('JSON that fits without its indentation loses nothing else', async () => {
  const value = { a: { b: { c: items(110) } } }
  const { text, isUnindented } = await curated(JSON.stringify(value, null, 8))
  expect([JSON.parse(text), isUnindented]).toEqual([value, true])
})

test('numbers are shown as written', async () => {
  const { text } = await curated(`[12345678901234567890123, 1.10, 1e999, ${'7, '.repeat(9000)}0]`)
  expect(text).toContain('12345678901234567890123')
  expect(text).toMatch(/1\.10\b[^]*1e999/)
})

test('the largest member is shown, however many keys come first', async () => {
  const settings = Object.fromEntries(items(300).map(({ id }) => [`key${id}`, id]))
  expect((await curated(JSON.stringify({ ...settings, rows: items(3000) }))).text).toContain('"rows": array, 3000 items')
})

test('CRLF and a BOM change nothing', async () => {
  const pretty = JSON.stringify(items(900), null, 2)
  expect((await curated(`\ufeff${pretty.replaceAll('\n', '\r\n')}\r\n`)).text).toBe((await curated(pretty)).text)
})

test('JSON Lines are one list, unless they are log records', async () => {
  expect((await curated(lines(900, (id) => JSON.stringify({ id, ok: id !== 700 }).padEnd(30)))).text).toContain('[699] (line 700): {"id":700,"ok":false}')
  expect((await curated(lines(900, (time) => JSON.stringify({ level: 30, time, msg: 'served' })))).kind).toBe('log')
})

test.each([
  ['alone', JSON.stringify(run(1, suite), null, 2)],
  ['after printed lines', `starting\n{ not json\n${JSON.stringify(run(1, suite), null, 2)}`],
  ['after a long log', `${lines(900, (n) => `Downloading part ${n}`)}${JSON.stringify(run(1, suite), null, 2)}`],
  ['printed after a label', `result: ${JSON.stringify(run(1, suite))}\ndone\n`],
  ['among passing ones', JSON.stringify([0, 0, 0, 0, 0, 0, 1].map((code) => run(code, code ? suite : suite.replace(/FAIL.*\n.*\n/, ''))), null, 2)],
])('a failing suite returned as JSON %s shows its failure and exit code, as a log would', async (_, json) => {
  const view = await curated(json)
  expect(view.text).toContain('\nFAIL sum.test.js\nAssertionError: expected 5 to be 4\n')
  expect(view.text).toContain('"exitCode": 1')
  expect(view.text.length).toBeLessThanOrEqual(4000)
  const spilled = view.spillText.split('\n')
  for (const row of view.rows) if (row.type === 'line') expect(spilled[row.number - 1]).toBe(row.text)
  expect(view.spillText.replace(/"""\n([^]*?)\n"""/g, (_block, text) => JSON.stringify(text))).toBe(json)
})

test("a failed command's JSON is JSON, but a failed build that dumps some is a log", async () => {
  const dump = JSON.stringify(items(3000))
  expect((await curated(`> app@1.0.0 audit\n\n${dump}\n`, { failed: true })).kind).toBe('json')
  expect((await curated(`${dump}\n${lines(50, (n) => `Compiling unit ${n}`)}error: no such type\n`, { failed: true })).kind).toBe('log')
})

test('source inside JSON has the threshold of source', async () => {
  expect(await viewOf(JSON.stringify({ content: python(200) }))).toBeUndefined()
  expect((await curated(JSON.stringify({ content: python(400) }))).text).toContain('\nimport os\n\ndef check_1(value):\n')
})

test('source inside JSON shows the function that the conversation names', async () => {
  const content = `${python(400)}def tare_scale(crate):\n    return crate.gross - crate.empty\n`
  const { text } = await curated(JSON.stringify({ content }), { clues: [{ text: 'Fix tare_scale', weight: 1, isOutput: false }] })
  expect(text).toContain('def tare_scale(crate):\n    return crate.gross - crate.empty')
})

test("a file read gives the file's line numbers and nothing to spill", async () => {
  const view = await curated(JSON.stringify({ log: suite, items: items(400) }, null, 2), { path: 'a.json', gutter: (line) => `${line}: ` })
  expect(view.spillText).toBeUndefined()
  expect(view.text).toContain('"items" (lines 3-2004): array, 400 items')
})

test.each([
  ['cut short', JSON.stringify({ items: items(900) }, null, 2).slice(0, 30_000)],
  ['nested too deep', `${'['.repeat(20_000)}${']'.repeat(20_000)}`],
  ['over 8 MiB', JSON.stringify(['x'.repeat(2 ** 23)])],
])('JSON that is %s is shown as text', async (_, json) => {
  const view = await curated(json)
  expect(view.kind).not.toBe('json')
  expect(view.text.slice(0, 20)).toBe(json.slice(0, 20))
})

test('the scanner accepts what JSON.parse does, and counts the same members', async () => {
  const damaged = fc.tuple(fc.json(), fc.nat(40), fc.constantFrom('', ',', '"', ']', '}', ':', '\\', '0', ' ', '\n'))
  const property = fc.asyncProperty(damaged, async ([json, at, char]) => {
    const text = `[${json.slice(0, at)}${char}${json.slice(at)}]`
    const node = await new Scanner(text).value(0)
    const count = await Promise.resolve(text).then(JSON.parse).then(({ length }) => length, () => undefined)
    expect(node?.end === text.length ? node.count : undefined).toBe(count)
  })
  await fc.assert(property, { seed: 1, numRuns: 2000 })
})

test('the lines of a file that a program read are source, not samples of an array', async () => {
  const read = (source) => {
    const numbered = source.split('\n').map((text, at) => ({ number: at + 1, text }))
    return JSON.stringify({ path: 'a.py', lines: numbered, end: [1, 2, 3] }, null, 2)
  }
  expect(await viewOf(read(python(80)))).toBeUndefined()
  const view = await curated(read(python(300)))
  const spilled = view.spillText.split('\n')
  expect(view.text).toContain('\n     3\tdef check_1(value):\n     4\t    assert')
  expect(spilled[/^» (\d+)-\d+ check_300/m.exec(view.text)[1] - 1]).toContain('def check_300(')
  expect(spilled[/"end" \(line (\d+)/.exec(view.text)[1] - 1]).toBe('  "end": [')
})
