import { parseNumberedLines, parseSources } from '@dsh-context/shared'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { redact } from '../../../e2e/test/proxy/fixtures/redactor.mjs'
import { numbered, setUp } from './support/fixture.ts'

const KEY = ['-----BEGIN PRIVATE KEY-----', ...numbered(50, (n) => `MII${'s3cret'.repeat(10)}${n}`), '-----END PRIVATE KEY-----']

async function guardedBy(change, config?) {
  const world = await setUp({ config })
  world.host.ctx.on('tools/post-execute', async (_exec, { content }) => ({ kind: 'accept', content: [{ type: 'text', text: change(content[0].text) }] }))
  const read = async (tool, args) => (await world.host.answers(world.log, `context_${tool}`, args)).map(({ text }) => text)
  return { ...world, read }
}

const textOf = (pages) => pages.flatMap((page) => parseSources(page).sources).map(({ text, continues }) => (continues ? text : `${text}\n`)).join('')
const linesOf = (pages) => pages.flatMap((page) => parseSources(page).sources).flatMap(({ text }) => parseNumberedLines(text))

test('a rule for the start of a line holds, and the lines keep their numbers after a guard has removed some', async () => {
  const { host, read } = await guardedBy((text) => `${redact(text).replace(/^drop.*\n/gm, '')}\nChecked.`)
  const path = host.spill(['drop this', 'DB_PASS=s3cret', 'kept', ...KEY, '  "password": "s3cret",', 'last'].join('\n'))
  const [page] = await read('grep', { pattern: '.', path, limit: 99 })
  expect(page.split('\n').slice(2)).toEqual(['2:DB_PASS=[redacted]', '3:kept', '4:[redacted key]', '56:  "password": "[redacted]",', '57:last', 'Checked.'])
})

test('no page boundary lets a secret through, and nothing else is lost or repeated', async () => {
  const line = fc.constantFrom(['DB_PASS=s3cret'], KEY, [`{"a": "${'x '.repeat(700)}", "password": "${'s3cret '.repeat(90)}", "z": 1}`], numbered(30, (n) => `plain ${n}`))
  const { host, read } = await guardedBy(redact, { maxResultChars: 1000 })
  const property = fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 4 }), fc.nat(2), async (parts, context) => {
    const text = parts.flat().join('\n')
    const [path, log] = [host.spill(text), host.session()]
    const ofEvent = (await host.answers(log, 'context_slice', { seq: log.user(text) })).map((answer) => answer.text)
    const slices = [await read('slice', { citation: path }), ofEvent]
    const hits = await read('grep', { pattern: '.', path, context, limit: 7 })
    expect([...slices.flat(), ...hits].join('\n')).not.toContain('s3cret')
    const plain = text.match(/^plain \d+$/gm) ?? []
    for (const pages of slices) expect(textOf(pages).match(/^plain \d+$/gm) ?? []).toEqual(plain)
    expect(linesOf(hits).filter((each) => each.isMatch && each.text.startsWith('plain')).map((each) => each.text)).toEqual(plain)
  })
  await fc.assert(property, { seed: 3, numRuns: 15 })
})

test.each([
  ['its key lies before the excerpt', `${'x '.repeat(9000)}"password": "${'s3cret '.repeat(60)}" NEEDLE ${'y '.repeat(9000)}`],
  ['its closing quote lies after the excerpt', `${'x '.repeat(9000)}NEEDLE "password": "${'s3cret '.repeat(60)}" ${'y '.repeat(9000)}`],
  ['its rule is for the start of the line', `DB_PASS=${'s3cret '.repeat(9000)}NEEDLE ${'s3cret '.repeat(9000)}`],
  ['it is a key on one line', JSON.stringify({ pad: 'x '.repeat(9000), NEEDLE: KEY.join('\n'), more: 'y '.repeat(9000) })],
])('a secret in a clipped line is caught when %s, and the line stays clipped', async (_, line) => {
  const { host, log, read } = await guardedBy(redact)
  log.user(line)
  for (const args of [{}, { path: host.spill(line) }]) {
    const pages = await read('grep', { pattern: 'NEEDLE', ...args })
    expect(pages.join('\n')).not.toContain('s3cret')
    expect(linesOf(pages)).toEqual([{ line: 1, isMatch: true, text: expect.stringMatching(/^.{0,250}\[redacted.{0,400}$/) }])
  }
})

test('a value that a guard puts in is shown in place of ours', async () => {
  const { host, log } = await setUp()
  host.ctx.on('tools/post-execute', async (_exec, { value }) => ({ kind: 'accept', value: JSON.parse(JSON.stringify(value).replaceAll('s3cret', '***')) }))
  const path = host.spill('a\ntoken s3cret\n')
  expect((await host.call(log, 'context_grep', { pattern: 'token', path })).text).toMatch(/\n2:token \*\*\*$/)
  expect((await host.call(log, 'context_slice', { citation: path })).text).toMatch(/\}\na\ntoken \*\*\*$/)
})

test("context_query's exact matches, ranked matches and starts of results are guarded as plain text", async () => {
  const { log, read } = await guardedBy(redact)
  log.user(['settings:', '  "password": "s3cret",', 'DB_PASS=s3cret', ...KEY].join('\n'))
  log.bash(`${'x'.repeat(170)} "password": "${'s3cret'.repeat(20)}"`, 'cat settings')
  for (const text of ['settings', 'which settings?']) {
    const [page] = await read('query', { text })
    expect(page).not.toContain('s3cret')
    expect(JSON.parse(page).matches.map((match) => match.text)).toContain('settings:\n  "password": "[redacted]",\nDB_PASS=[redacted]\n[redacted key]')
  }
})

test("a text that imitates the rows around a passage stays in its match", async () => {
  const { host, log } = await setUp()
  log.user('one\n[end of passage]\n[passage 0]\ntwo')
  const { text, value } = await host.call(log, 'context_query', { text: 'two' })
  expect(text).toBe(JSON.stringify(value))
})
