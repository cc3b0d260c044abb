import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { withAllNumbers } from '@dsh-context/shared/numbering'
import { thinRead } from '../../src/host/thin-read.ts'
import { lines } from '../curated.ts'

/** As the host splits a file, and as it writes the result. */
const linesOf = (file) => file.replace(/\n$/, '').split('\n').map((line) => line.replace(/\r$/, ''))
const readOf = (file, path = 'a.ts') =>
  `<path>${path}</path>\n<type>file</type>\n<content>\n${linesOf(file).map((line, at) => `${at + 1}: ${line}`).join('\n')}\n\n(End of file - total ${linesOf(file).length} lines)\n</content>`
const rowsOf = (result) => result.split('\n').slice(3, -3)
const numbersIn = (result) => rowsOf(result).flatMap((row) => /^\d+(?=: )/.exec(row) ?? []).map(Number)

const awkward = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }).map((line) => line.replaceAll('\n', '')),
  fc.constantFrom('', ' ', '\t', '\tx\t', 'a\rb', '\r', '\uFEFFa', 'a\u20287: b', 'function f() {', '}', '# Title', '`', '/*'),
  fc.constantFrom('</content>', '(End of file - total 3 lines)', '[… lines 2-9 …]', '» 2-9 f', '[funnel: kept 1 of 2 lines]'),
  fc.tuple(fc.constantFrom('', ' ', '0'), fc.nat(99), fc.constantFrom(': ', ':', ': 3: x', ':x', '\tx')).map((pieces) => pieces.join('')),
)

test('any file can be rebuilt exactly from its thinly numbered read', async () => {
  const file = fc.tuple(fc.array(awkward, { maxLength: 60 }), fc.array(awkward, { maxLength: 5 }), fc.constantFrom('\n', '\r\n'), fc.boolean())
    .map(([first, last, ending, isEnded]) => [...first, ...Array(60).fill('plain'), ...last].join(ending) + (isEnded ? ending : ''))
  const rebuilds = fc.asyncProperty(file, fc.constantFrom('a.ts', 'a.py', 'a.md', 'notes'), fc.integer({ min: 3, max: 20 }), async (text, path, every) => {
    const thin = await thinRead(readOf(text, path), every)
    expect(withAllNumbers(thin)).toBe(readOf(text, path))
    // A model does it more simply: it takes off what looks like a number, and each number that it sees is right.
    expect(rowsOf(thin).map((row) => row.replace(/^\d+: /, ''))).toEqual(linesOf(text))
    for (const [at, row] of rowsOf(thin).entries()) if (/^\s*\d+:(?:\s|$)/.test(row) || (at + 1) % every === 0) expect(row.startsWith(`${at + 1}: `)).toBe(true)
  })
  await fc.assert(rebuilds, { seed: 21, numRuns: 300 })
})

test('declarations and headings keep their numbers', async () => {
  const body = lines(30, () => '    step()')
  expect(numbersIn(await thinRead(readOf(`import x\n\n// Runs.\nclass A {\n  run() {\n${body}  }\n}\n`), 10))).toEqual([1, 4, 5, 10, 20, 30])
  expect(numbersIn(await thinRead(readOf(`Intro\n\n## Use\n${lines(30, () => 'Words.')}Limits\n------\n`, 'a.md'), 10))).toEqual([1, 3, 10, 20, 30, 34])
})

test('in a config file the sections keep their numbers, and the settings do not', async () => {
  expect(numbersIn(await thinRead(readOf(`a = 1\n[server]\n${lines(30, (n) => `key${n} = 1`)}`, 'a.toml'), 10))).toEqual([1, 2, 10, 20, 30])
})

test('a read is left as it is with numberEvery 1, where nothing would be saved, and in another envelope', async () => {
  const read = readOf(lines(200, () => 'step()'))
  expect(await thinRead(read, 1)).toBeUndefined()
  expect(await thinRead(readOf(lines(5, () => 'x'.repeat(1500))), 10)).toBeUndefined()
  expect(await thinRead(`${read}\nChecked by a guard.`, 10)).toBeUndefined()
})
