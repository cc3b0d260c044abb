import { expect, test } from 'vitest'
import { curated, lines } from '../curated.ts'

const shown = ({ rows }) => rows.filter(({ type }) => type === 'line')
const rowCounts = (text) => [...text.matchAll(/^» (\d+) in (.*?)(?: \((.*)\))?$/gm)]
const sum = (text) => rowCounts(text).reduce((total, [, count]) => total + Number(count), 0)

/** The count of each file or folder that the view names. */
function counts(text) {
  const named = ([, count, place, names]) => names?.split(', ').map((name) => /(.*) (\d+)$/.exec(name)).filter(Boolean).map(([, name, n]) => [place + name, Number(n)]) ?? [[place, Number(count)]]
  return Object.fromEntries(rowCounts(text).flatMap(named))
}

test('hits that are not shown are counted by file, in rows that read as no source location', async () => {
  const view = await curated(lines(1000, (n) => `src/my file${Math.ceil(n / 100)}.ts:${n}: const a = 1`), { form: 'search' })
  expect(counts(view.text)['src/my file9.ts']).toBe(100)
  expect(view.text).toContain(`» ${1000 - shown(view).length} hits not shown`)
  expect(sum(view.text) + shown(view).length).toBe(1000)
  for (const { type, text } of view.rows) if (type === 'note') expect(text).toMatch(/^» [^:]*$/)
})

test('every one of 250 files is named', async () => {
  const view = await curated(lines(1000, (n) => `packages/app/src/part${n % 5}/file${Math.ceil(n / 4)}.ts:${n}:use(it)`.replace(/part\d/, `part${Math.ceil(n / 200)}`)), { form: 'search' })
  for (let file = 1; file <= 250; file++) expect(view.text).toContain(`file${file}.ts`)
})

test('context lines are no hits', async () => {
  const found = lines(600, (n) => `a-1-b/f${n % 2}.py-${n}-x: int\na-1-b/f${n % 2}.py:${n + 1}:hit\n--`)
  const view = await curated(found, { command: 'grep -rn -B1 hit .' })
  expect(Object.keys(counts(view.text)).toSorted()).toEqual(['a-1-b/f0.py', 'a-1-b/f1.py'])
  expect(sum(view.text) + shown(view).filter(({ text }) => text.endsWith('hit')).length).toBe(600)
})

test.each([
  ['many folders', (n) => `./pkg${n % 7}/lib/m${n % 9000}/index.js`],
  ['many top folders', (n) => `m${n % 3000}/index${n}.js`],
  ['Windows paths', (n) => `C:\\app\\m${n % 5}\\f${n}.cs\r`],
])('counts stay exact for a listing of %s', async (_, path) => {
  const view = await curated(lines(20_000, path), { form: 'listing' })
  expect(sum(view.text) + shown(view).length).toBe(20_000)
})

test.each([
  ['ls -R', lines(30, (n) => `./dir${n}:\n${lines(100, (file) => `file${file}.txt`)}`), './dir29/'],
  ['tree', lines(30, (n) => `├── dir${n}\n${lines(100, (file) => `│   ├── file${file}.txt`)}`.trimEnd()), 'dir29/'],
])('the entries of %s are counted by folder, and one that stands out comes under its folder', async (command, listing, folder) => {
  const { text } = await curated(listing.replace(/(dir20[^]*?)file50.txt/, '$1server.pem'), { command })
  expect(counts(text)[folder]).toBe(100)
  expect(text).toMatch(/» in (?:\.\/)?dir20\/\n.*server\.pem/)
})

test('a name beyond the last quotable line is counted in a folder that was seen', async () => {
  const view = await curated(lines(1000, (n) => `src/${n > 250 ? 'secret' : 'open'}.ts:${n}: some text`), { form: 'search', lastQuotableLine: 250 })
  expect(view.text).not.toContain('secret')
  expect(counts(view.text)['src/']).toBe(750)
})

test('a symbolic link is counted where it is, not where it points', async () => {
  const listing = lines(900, (n) => `lrwxrwxrwx 1 me me   28 Feb 17  2023 bin/tool${n} -> /etc/alternatives/tool${n}`)
  const { text } = await curated(listing, { command: 'ls -l bin/*' })
  expect(Object.keys(counts(text))).toEqual(['bin/'])
  expect(text).toContain('me 28 Feb 17 2023 bin/tool1 ->')
})

test('a listing of more top folders than can be held still has its exact total', async () => {
  const view = await curated(lines(20_000, (n) => `m${n}/index.js`), { form: 'listing' })
  expect(view.rows.at(-1).text).toBe(`» ${20_000 - shown(view).length} entries not shown`)
})

test('hits that name no file are counted, and given no place', async () => {
  const view = await curated(lines(2000, (n) => `${n}:#define KEY_${n}`), { form: 'search' })
  expect(view.rows.at(-1).text).toBe(`» ${2000 - shown(view).length} hits not shown`)
})
