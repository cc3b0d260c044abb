// Reports and failures whose answer is one line among many of its like.
import { expect, test } from 'vitest'
import { curated } from '../curated.ts'
import { numbered, view, word } from './view.ts'

const passed = (log, facts) => view(log, { failed: false, ...facts })
const name = (n) => word(n * 7919)

test('a sorted table shows its top rows under the names of its columns', async () => {
  const row = (n) => `${String((n * 37) % 900).padStart(8)}  ${(2 / n).toFixed(3)}  ${(n % 7) / 8}  0.001  ${name(n)}.py:${n}(${'of type '.repeat(n % 3)}${name(n + 1)})`
  const shown = await passed(['Profile of the run', '', '  calls  own  total  each  function', ...numbered(2000, row)])
  for (let n = 1; n <= 8; n++) expect(shown).toContain(`${name(n)}.py:${n}(`)
})

test('a row that the command names shows among its like', async () => {
  const row = (n) => `  + ${n === 333 ? 'python' : `python-${name(n)}`} 1.${n % 9}.0 stable`
  expect(await passed(numbered(900, row), { command: './install python' })).toContain('+ python 1.0.0 stable')
})

test('lines that only count up fold, but the first says what they count', async () => {
  const shown = await view(['checking the disk', ...numbered(400, (n) => `disconnected inode ${640 + n}, would move to lost+found`), 'nothing was changed'])
  expect(shown).toContain('disconnected inode 641, would move to lost+found\n[… lines 3-')
})

test('an odd line deep in a long record comes with the line that says whose the record is', async () => {
  const request = (n) => ['Request begins', `Path /cart/${name(n)}`, ...numbered(20, (step) => `${name(step)} ${'done '.repeat(step % 12)}${word(step)}`), `Status ${n === 41 ? 503 : 200}`, '']
  expect(await passed(numbered(60, request).flat())).toMatch(new RegExp(`Path /cart/${name(41)}\\n[^]*Status 503`))
})

test("a program's answer shows among the lines that it prints as comments", async () => {
  const figures = (from) => numbered(200, (n) => `c ${name(from + n)} ${'per '.repeat(n % 9)}${name(from + n + 7)}: ${n}`)
  expect(await view([...figures(0), 'c', 'c --- [ result ] ---', 'c', 's UNSATISFIABLE', 'c', ...figures(900), 'c exit 20'])).toContain('s UNSATISFIABLE')
})

test('among many reports that are nearly the same, the line that only one has shows', async () => {
  const report = (n) => [`______ GET /${name(n)} ______`, `case ${name(n + 50)} of this run`, '- bad input was accepted', '    it should have been refused', '    Expected: 400', 'Reproduce with:', `    curl -X GET /${name(n)}`, ...(n === 23 ? ['and then the server closed its socket'] : []), '']
  expect(await view(numbered(40, report).flat())).toMatch(new RegExp(`GET /${name(23)} _[^]*the server closed its socket`))
})

test("a linter's rarest message shows, and one that opens with the word error is not counted as an error", async () => {
  const message = (n) => (n === 150 ? 'assignment to nil map (SA5000)' : n % 2 ? 'error strings should not be capitalized (ST1005)' : `comment on ${name(n)} is missing (ST1020)`)
  const shown = await view(numbered(300, (n) => `pkg/${name(n >> 2)}.go:${n}:3: ${message(n)}`))
  expect(shown).toContain(':150:3: assignment to nil map (SA5000)')
  expect(shown).toMatch(/^» 300 messages /m)
  expect(shown).toMatch(/^» 150× ST1005 “error strings should not be capitalized”/m)
})

test('a failed check is shown with the line above it, which names the check', async () => {
  const check = (n) => [`Check: ${n === 77 ? 'a container runs privileged' : 'the image has no digest'}`, `\tFAILED for resource: ${name(n)}`, `\tFile: /base/${name(n)}.yaml:1-19`]
  expect(await view(numbered(130, check).flat())).toContain(`Check: a container runs privileged\n\tFAILED for resource: ${name(77)}`)
})

test("a program's records with braces are a report, and no source code", async () => {
  const sample = (n) => ['Sample {', `  thread = "main"`, `  state = "${n === 500 ? 'BLOCKED' : 'RUNNABLE'}"`, `  depth = ${n % 9}`, '}', '']
  expect(await passed(numbered(900, sample).flat(), { command: './print-samples' })).toContain('BLOCKED')
})

test.each([
  ['a title', '# Exported: 2026-02-11\n# Source: shop\n'],
  ["a spreadsheet's separator line", 'sep=,\n'],
])('a CSV file with %s above its header shows its odd row', async (_, title) => {
  const rows = numbered(1200, (n) => `${n},item${n},${n === 700 ? 'blocked' : 'open'},${n % 50}`)
  expect((await curated(`${title}id,name,state,amount\n${rows.join('\n')}\n`, { command: 'cat items.csv' })).text).toContain('700,item700,blocked')
})

test('JSON that does not parse shows its odd item', async () => {
  const items = JSON.stringify(numbered(900, (id) => ({ id, state: id === 600 ? 'stuck' : 'ok' })), null, 1).replace(/\n]$/, ',\n]')
  expect((await curated(items, { command: 'cat items.json' })).text).toContain('"stuck"')
})

test('an error that names no location comes with the step above it', async () => {
  const shown = await view([...numbered(400, (n) => `checking for ${name(n)}.h... ${n % 3 ? 'yes' : 'no'}`), 'checking for acl.h... no', 'configure: error: support not detected'])
  expect(shown).toContain('checking for acl.h... no\nconfigure: error')
})

test('the line that heads a list shows, among lines that all differ', async () => {
  const list = (title, count, from) => [`${title} (${count})`, ...numbered(count, (n) => `${name(from + n)}  src/${name(from + n + 1)}.ts:${n}`)]
  const shown = await view([...list('Unused files', 170, 0), ...list('Unused exports', 141, 500), ...list('Unused types', 200, 900)])
  for (const title of ['files (170)', 'exports (141)', 'types (200)']) expect(shown).toContain(`Unused ${title}`)
})

test("a program's list of settings is data, and no source code", async () => {
  const settings = numbered(900, (n) => `net.${name(n)}.limit = ${n}\n`).join('')
  expect(await curated(settings, { command: 'sysctl -a' })).toMatchObject({ kind: 'data' })
})

test("a failed build's log is a run, even if it prints a long document", async () => {
  const readme = numbered(900, (n) => (n % 30 ? `- The ${name(n)} library is made for those who need it` : `## ${name(n)}`))
  const log = ['Build started', ...readme, 'Done. Your build exited with 1.'].join('\n')
  expect(await curated(log, { command: 'cat build-output; exit 1', failed: true })).toMatchObject({ kind: 'log' })
})
