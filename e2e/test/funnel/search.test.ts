import { beforeAll, expect, test } from 'vitest'
import { bash, call, scratchFolder } from '../../harness/index.ts'
import { runSteps, spillOf } from './support.ts'

const range = (count, each) => Array.from({ length: count }, (_, at) => each(at + 1))
const uses = (count) => range(count, (n) => `  const lot${n} = weigh(crates[${n}], { scale: 'north shed', unit: 'kg', rounding: 'half up' })\n`).join('')
const comment = (id) => ({ id, diff_hunk: `@@ -1 +1 @@\n${'+  total += weigh(crate)\n'.repeat(30)}`, user: { login: `picker${id}` }, body: `Crate ${id} is weighed twice.` })

const files = {
  'src/cart.js': uses(120),
  'src/press.js': `${uses(60)}export function weigh(crate) {\n${uses(40)}`,
  'src/shed.js': uses(20),
  ...Object.fromEntries(range(30, (n) => [`wide/part${n}/lots.js`, uses(20)])),
  'dist/app.js': `${'var a=1;'.repeat(3000)}retry_limit=5;${'var b=2;'.repeat(3000)}\n`,
  'dist/config.js': 'export const retry_limit = 3\n',
  ...Object.fromEntries(range(20, (n) => [`min/m${n}.js`, `${'var a=1;'.repeat(150)}tare(${n});${'var b=2;'.repeat(400)}\n`])),
  ...Object.fromEntries(range(150, (n) => [`deep/${'orchard-'.repeat(22)}/f${n}.txt`, ''])),
  'comments.json': JSON.stringify(range(30, comment)),
  'indented.json': JSON.stringify({ shed: { lots: range(150, (id) => ({ id, kilos: id * 7 })) } }, null, 8),
}
let got

beforeAll(async () => {
  const steps = {
    grep: call('grep', { pattern: 'weigh', path: 'src' }),
    capped: call('grep', { pattern: 'weigh', path: 'wide' }),
    longLines: call('grep', { pattern: 'tare\\(\\d+', path: 'min' }),
    short: call('grep', { pattern: 'weigh', path: 'src/cart.js' }),
    glob: call('glob', { pattern: 'deep/**' }),
    huge: bash('grep -n retry_limit dist/*'),
    indented: bash('cat indented.json'),
    comments: bash('cat comments.json'),
  }
  got = (await runSteps(steps, { workspace: scratchFolder('workspace', files) })).got
})

const hitsShown = (view) => view.match(/^(?: |\S+:)\d+: /gm).length
const hiddenIn = (view) => Number(/^» (\d+) (?:hits|entries) not shown$/m.exec(view)[1])

test("the host's grep says each path once, shows the definition, and counts the rest exactly", () => {
  expect(got.grep).toMatch(/^\[funnel: kept \d+ of 241 lines\. .*\nFound 241 matches\n» in src\/\w+\.js\n 1: {3}const lot1 /)
  expect(got.grep).toContain('61: export function weigh(crate) {')
  expect(hitsShown(got.grep) + hiddenIn(got.grep)).toBe(241)
  expect(spillOf(got.grep)).toContain('src/press.js:61: export function weigh(crate) {\n')
})

test("hits past the host's cap are counted and saved, but their files are not named", () => {
  expect(hitsShown(got.capped) + hiddenIn(got.capped)).toBe(600)
  expect(new Set(got.capped.match(/part\d+/g)).size).toBe(13)
  expect(new Set(spillOf(got.capped).match(/part\d+/g)).size).toBe(30)
})

test("the pattern of the host's grep finds the match in each long line, which is not counted as kept", () => {
  expect(got.longLines).toMatch(/^\[funnel: kept 0 of 20 lines/)
  expect(got.longLines.match(/\[…\].*tare\(\d+\)/g)).toHaveLength(20)
  expect(spillOf(got.longLines).length).toBeGreaterThan(20 * 4400)
})

test('a search within the threshold arrives whole, with shorter line numbers', () => {
  expect(got.short.trimEnd()).toBe(`Found 120 matches\n\nsrc/cart.js\n${uses(120).trimEnd().split('\n').map((line, at) => `${at + 1}:${line}`).join('\n')}`)
})

test("the host's glob says a folder once, and saves the paths past its cap", () => {
  expect(got.glob.match(/^ f\d+\.txt$/gm)).toHaveLength(100)
  expect(hiddenIn(got.glob)).toBe(50)
  expect(new Set(spillOf(got.glob).trimEnd().split('\n')).size).toBe(150)
})

test("a shell's huge hit shows its match, and the hit after it", () => {
  expect(got.huge).toMatch(/\ndist\/app\.js:1:.*\[…\].*retry_limit=5;.*\ndist\/config\.js:1:export const retry_limit = 3/)
})

test('every API record shows who wrote what', () => {
  for (let id = 1; id <= 30; id++) expect(got.comments).toContain(`"user":{"login":"picker${id}"},"body":"Crate ${id} is weighed twice."`)
})

test('JSON that fits without its indentation is complete, and its notice does not say otherwise', () => {
  const [notice, json] = got.indented.split('\n')
  expect(notice).toMatch(/^\[funnel: JSON without its indentation\. /)
  expect(JSON.parse(json)).toEqual(JSON.parse(files['indented.json']))
})
