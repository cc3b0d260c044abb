import { expect, test } from 'vitest'
import { curated, lines } from '../curated.ts'

const FOLDER = 'packages/orchard/src/harvest/weighing/scales/'
const uses = (odd = {}) => lines(3000, (n) => `src/f${Math.ceil(n / 50)}.go:${n}:${odd[n] ?? `\tlot${n} := weigh(crate${'abcdefghij'[n % 10]})`}`)

test('hits that fit once each path is said once lose nothing', async () => {
  const found = lines(300, (n) => `\x1b[35m${FOLDER}file${Math.ceil(n / 100)}.ts\x1b[0m:${n}:  weigh(${n})`)
  const view = await curated(found, { command: 'grep -rn --color=always weigh packages' })
  expect(view.text).toBe(lines(3, (file) => `» in ${FOLDER}file${file}.ts\n${lines(100, (n) => ` ${file * 100 - 100 + n}:  weigh(${file * 100 - 100 + n})`)}`.trimEnd()).trimEnd())
  expect(view.rows.some(({ clipped }) => clipped)).toBe(false)
})

test('a listing says each folder once, and a path outside it stands whole', async () => {
  const { text } = await curated(`${lines(400, (n) => `${FOLDER}f${n}.ts`)}README.md\n`, { command: 'git ls-files' })
  expect(text).toBe(`» in ${FOLDER}\n${lines(400, (n) => ` f${n}.ts`)}README.md`)
})

test('the definition among many uses, a rare alternative and the ending are shown', async () => {
  const { text } = await curated(uses({ 900: 'func weigh(c Crate) Lot {', 1500: '\tlot := tare(c)' }), { command: "grep -rn 'weigh\\|tare' src" })
  for (const hit of ['src/f18.go:900:func weigh(', 'src/f30.go:1500:\tlot := tare(c)', '3000:\tlot3000']) expect(text).toContain(hit)
})

test('among hits in logs, each different failure is shown and the others are counted', async () => {
  const said = (n) => (n === 2000 ? 'ERROR scale is offline' : n > 1000 && n % 10 === 0 ? `ERROR lot ${n} is missing` : `INFO weighed lot ${n}`)
  const { text } = await curated(lines(3000, (n) => `logs/day${Math.ceil(n / 500)}.log:${n}:2026-09-14 08:00:00 ${said(n)}`), { form: 'search' })
  expect(text).toContain('ERROR scale is offline')
  expect(text).toContain(`${200 - text.match(/ERROR/g).length} hidden lines read as a failure or warning`)
})

test.each([
  [{ command: 'grep -rn retry_limit .' }],
  [{ command: "rg -n -t js -g '!x' -i 'RETRY_(limit|max)=' | head -50" }],
  [{ command: "cd app && git grep -n -e absent -e 'retry_l[a-z]\\+' -- dist" }],
  [{ command: "grep -rnF 'retry_limit=(5' ." }],
  [{ form: 'search', pattern: 'retry_\\w+' }],
])('a huge hit shows the text around its match and leaves room for the others, for %j', async (facts) => {
  const huge = `dist/retry_limit.js:1:${'var a=1;'.repeat(40_000)}retry_limit=(5);${'var b=2;'.repeat(40_000)}\n`
  const view = await curated(huge + lines(20, (n) => `src/a${n}.js:${n}:retry_limit=(5)`), facts)
  expect(view.rows[0]).toMatchObject({ clipped: true, text: expect.stringMatching(/^dist\/retry_limit\.js:1:var a=1;.*\[…\].*retry_limit=\(5\);var b/) })
  expect(view.rows).toHaveLength(21)
})

test.each(['(a+)+$', '(?<=x)a', '('])('the pattern %s neither hangs nor throws', async (pattern) => {
  const { text } = await curated(`a.txt:1:${'a'.repeat(20_000)}!\n`, { form: 'search', pattern })
  expect(text).toMatch(/^a\.txt:1:a+\[…\]$/)
})
