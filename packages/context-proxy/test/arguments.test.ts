import { expect, test } from 'vitest'
import { Config } from '../src/config.ts'
import { numbered, setUp, texts } from './support/fixture.ts'

test('no config, an empty one and empty keys give the defaults', () => {
  const defaults = { readWindowDefault: 0, grepMaxBytes: 1_048_576, recapAfterCompaction: false, rgGraceMs: 5000, timeoutMs: 30_000 }
  for (const given of [undefined, null, {}, { timeoutMs: null }]) expect(Config.parse(given)).toEqual(defaults)
})

test.each([{ maxResultChar: 1 }, { maxResultChar: null }, { maxResultChars: 50 }, { timeoutMs: 0 }, { readWindowDefault: -1 }])('%o is refused by its key', (given) => {
  expect(() => Config.parse(given)).toThrow(Object.keys(given)[0])
})

test.each([
  { types: 'user/message', limit: '5', from: '0' },
  { types: '["user/message"]', tool: null, session: '', cursor: null, to: null },
  { types: 'user, todo/write', surface: ['current', 'Shadowed'] },
  { types: [], surface: 'current', session: 'current' },
])('context_query accepts %o', async (args) => {
  const { log, query } = await setUp()
  log.user('status 404')
  expect(texts(await query({ text: 404, ...args }))).toEqual(['status 404'])
})

test.each([
  ['context_query', { query: 'x' }, /"query".*The arguments are text, types/],
  ['context_query', { types: ['chat'] }, /Use any of user\/message/],
  ['context_query', { surface: 'old' }, /surface: .*"shadowed"/],
  ['context_query', { from: 5, to: 1 }, /Swap them/],
  ['context_query', { session: 'parent' }, /no parent/],
  ['context_query', { cursor: 'page 2' }, /cursor is damaged/],
  ['context_query', { text: 'x'.repeat(2001) }, /text: is over 2000 characters/],
  ['context_slice', {}, /Give a citation/],
  ['context_slice', { citation: 'session:abc:x' }, /Give a citation/],
  ['context_slice', { seq: 0, after: 1e9 }, /after: must be at most 100000/],
  ['context_grep', {}, /pattern: is required/],
  ['context_grep', { pattern: 'x'.repeat(1e6) }, /pattern: is over 2000 characters/],
  ['context_grep', { pattern: 'x', context: 101 }, /context: must be at most 100/],
  ['context_grep', { pattern: 'x', limit: 'many' }, /limit: /],
])('%s refuses bad arguments and says what to do (%#)', async (name, args, message) => {
  const { host, log } = await setUp()
  expect(await host.call(log, name, args)).toMatchObject({ isError: true, text: expect.stringMatching(message) })
})

test('the longest pattern allowed is found', async () => {
  const { log, query, grep } = await setUp()
  const text = 'k ſ.'.repeat(500)
  log.user(text)
  expect([(await query({ text })).total, (await grep({ pattern: text })).total]).toEqual([1, 1])
})

test('a cursor works alone or with another limit, but not with another search', async () => {
  const { log, query, grep } = await setUp()
  for (const text of numbered(3, (n) => `item ${n}`)) log.user(text)
  const { next } = await grep({ pattern: 'item', limit: 1 })
  expect(texts(await grep({ cursor: next }))).toEqual(['item 2'])
  expect(texts(await grep({ limit: 9, cursor: next, pattern: 'item', path: null }))).toEqual(['item 2', 'item 1'])
  await expect(grep({ pattern: 'other', cursor: next })).rejects.toThrow('does not belong')
  await expect(query({ cursor: next })).rejects.toThrow('does not belong')
})

test('a cursor that lost or changed any character is refused', async () => {
  const { host, slice } = await setUp({ config: { maxResultChars: 2000 } })
  const citation = host.spill(numbered(3000, String).join('\n'))
  const { next } = await slice({ citation })
  const damaged = [...next].flatMap((char, at) => ['', char === '1' ? '2' : '1'].map((other) => next.slice(0, at) + other + next.slice(at + 1)))
  for (const cursor of [...damaged, next.slice(0, next.lastIndexOf('.'))]) await expect(slice({ citation, cursor }), cursor).rejects.toThrow('damaged')
})

test('the three schemas take at most 2,400 characters of each request', async () => {
  const { host } = await setUp()
  const schemas = host.ctx.get('tools').schemas()
  expect(schemas).toHaveLength(3)
  expect(JSON.stringify(schemas).length).toBeLessThanOrEqual(2400)
})

test('a search that finds nothing says where else to look', async () => {
  const { host, log, query } = await setUp()
  log.user('status 404')
  expect((await query({ text: '404', tool: 'shell' })).note).toContain('outside these filters')
  expect(await query({ text: '500', tool: 'shell' })).toEqual({ matches: [], total: 0, note: expect.stringContaining('fewer filters') })
  const child = host.session({ parentSession: log.session.id })
  expect((await host.ask(child, 'context_query', { text: '404' })).note).toContain('session "parent"')
  expect((await host.ask(child, 'context_grep', { pattern: '404' })).note).toContain('session "parent"')
})
