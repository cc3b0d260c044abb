import { expect, test } from 'vitest'
import { curated, lines } from '../curated.ts'

const counts = (text) => [...text.matchAll(/^@\d+ (.*): (\d+) (?:other )?(?:hits?|entry|entries)$/gm)].map(([, place, count]) => [place, Number(count)])
const sum = (text) => counts(text).reduce((total, [, count]) => total + count, 0)
const shown = ({ rows }) => rows.filter(({ type }) => type === 'line')

test('hits that are not shown are counted by file', async () => {
  const view = await curated(lines(1000, (n) => `src/my file${Math.ceil(n / 100)}.ts:${n}: const a = 1`), { form: 'search' })
  expect(counts(view.text)).toContainEqual(['src/my file10.ts', 100])
  expect(view.text).toContain(`[not shown: ${1000 - shown(view).length} hits`)
  expect(sum(view.text) + shown(view).length).toBe(1000)
})

test('context lines are no hits', async () => {
  const found = lines(600, (n) => `a-1-b/f${n % 2}.py-${n}-x: int\na-1-b/f${n % 2}.py:${n + 1}:hit\n--`)
  const view = await curated(found, { command: 'grep -rn -B1 hit .' })
  expect(counts(view.text).map(([place]) => place).toSorted()).toEqual(['a-1-b/f0.py', 'a-1-b/f1.py'])
  expect(sum(view.text) + shown(view).filter(({ text }) => text.endsWith('hit')).length).toBe(600)
})

test.each([
  ['many folders', (n) => `./pkg${n % 7}/lib/m${n % 9000}/index.js`],
  ['many top folders', (n) => `m${n}/index.js`],
  ['Windows paths', (n) => `C:\\app\\m${n % 5}\\f${n}.cs\r`],
])('counts stay exact for a listing of %s', async (_, path) => {
  const view = await curated(lines(20_000, path), { form: 'listing' })
  expect(sum(view.text) + shown(view).length).toBe(20_000)
})

test.each([
  ['ls -R', lines(30, (n) => `./dir${n}:\n${lines(100, (file) => `file${file}.txt`)}`), './dir30/'],
  ['tree', lines(30, (n) => `├── dir${n}\n${lines(100, (file) => `│   ├── file${file}.txt`)}`.trimEnd()), 'dir30/'],
])('the entries of %s are counted by folder', async (command, listing, folder) => {
  expect(counts((await curated(listing, { command })).text)).toContainEqual([folder, 100])
})

test('a name beyond the last quotable line is counted in a folder that was seen', async () => {
  const view = await curated(lines(1000, (n) => `src/${n > 250 ? 'secret' : 'open'}.ts:${n}: some text`), { form: 'search', lastQuotableLine: 250 })
  expect(view.text).not.toContain('secret')
  expect(counts(view.text)).toContainEqual(['src/', 750])
})

test('hits in the spill folder are counted, not shown, and not spilled again', async () => {
  const own = lines(900, (n) => `./src/a.ts:${n}:see .dsh-funnel/ for more`)
  const found = `${lines(500, (n) => `./.dsh-funnel/0a1b2c3d/00000000-9-bash.log:${n}:old`)}${own}`
  const stderr = 'grep: x: Permission denied\n'
  const view = await curated(found, { command: 'grep -rn e .', stderr })
  expect(view.text).toContain('[500 lines from .dsh-funnel/')
  expect(view.text + view.spillText).not.toContain('0a1b2c3d')
  expect(view.spillText.startsWith(own)).toBe(true)
  for (const { number, text } of shown(view)) expect(`${view.spillText}[stderr]\n${stderr}`.split('\n')[number - 1]).toBe(text)
})

test("the spill folder's sections of ls -R are left out", async () => {
  const view = await curated(`.:\nsrc\n\n./.dsh-funnel/0a1b2c3d:\n${lines(900, (n) => `0000${n}-9000-bash.log`)}\n./src:\na.ts\n`, { command: 'ls -RA' })
  expect(view.text).toMatch(/^\.:\nsrc\n+\.\/src:\na\.ts\n\[901 lines from/)
})

test('a search that was aimed at the spills shows them', async () => {
  const found = lines(900, (n) => `.dsh-funnel/0a1b2c3d/00000000-9-bash.log:${n}:old`)
  for (const facts of [{ form: 'readback' }, { form: 'search' }, { command: 'grep -rn old .dsh-funnel' }]) {
    const view = await curated(found, facts)
    expect([view.spillText, view.rows[0].text]).toEqual([undefined, found.split('\n')[0]])
  }
})

test('a symbolic link is counted where it is, not where it points', async () => {
  const listing = lines(900, (n) => `lrwxrwxrwx 1 me me 28 Feb 17  2023 bin/tool${n} -> /etc/alternatives/tool${n}`)
  expect(counts((await curated(listing, { command: 'ls -l bin/*' })).text).map(([place]) => place)).toEqual(['bin/'])
})

test('hits that name no file are counted, and given no place', async () => {
  const view = await curated(lines(2000, (n) => `${n}:#define KEY_${n}`), { command: 'grep -n define keys.h' })
  expect(view.rows.at(-1).text).toBe(`[not shown: ${2000 - shown(view).length} hits]`)
})
