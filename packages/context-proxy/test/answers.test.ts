import { parseSources } from '@dsh-context/shared'
import { parseNote, sentence } from '@dsh-context/shared/notes'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { numbered, setUp, texts } from './support/fixture.ts'
import { noticeFor } from './support/log.ts'

const TASK = `Speed up the importer. ${'It is slow, as the nightly report shows. '.repeat(45)}Never touch the billing tables.`
const CONTEXT = 'Current runtime context. The file policy is workspace-write, so the sandbox allows changes under the workspace.'
const accessLog = (count, status) => numbered(count, (n) => `03:${n} api-2 GET /v1/orders/${n} ${status} ${n % 90}ms`)

test.each([{ text: 'the importer' }, { text: 'importing speed' }, { types: 'user/message' }])("a user's message of up to 2,000 characters comes whole for %j", async (args) => {
  const { log, query } = await setUp()
  log.user(TASK)
  expect(texts(await query(args))).toEqual([TASK])
})

test("the host's boilerplate is in no listing, and matches only its own words", async () => {
  const { log, query } = await setUp()
  log.user('Which changes did the importer need?')
  for (let round = 0; round < 3; round++) log.boilerplate(CONTEXT)
  expect(await query({ types: 'user' })).toMatchObject({ total: 1, note: expect.stringContaining('left out') })
  expect((await query({ text: 'importer changes needed' })).total).toBe(1)
  expect((await query({ text: 'policy of the sandbox' })).matches).toMatchObject([{ from: 'host', text: CONTEXT }])
})

test('a listing of calls gives the model each command and the start of its result, and a program its documented keys', async () => {
  const { host, log } = await setUp()
  log.result(log.request('bash', { command: 'npm test', description: 'Run the tests' }), `3 passed\n${'more\n'.repeat(99)}`)
  log.result(log.request('write', { file_path: 'a.ts', content: '"text"\n'.repeat(99) }), 'Created')
  const { text, value } = await host.call(log, 'context_query', { types: 'tool/call' })
  expect(JSON.parse(text).matches).toMatchObject([{ text: 'bash: npm test', result: { text: expect.stringMatching(/^3 passed/) } }, { text: 'write: a.ts' }])
  expect(text).not.toMatch(/log-only|\\"/)
  expect(text.length).toBeLessThan(500)
  expect(value.matches[0]).toMatchObject({ surface: 'log-only', ago: '1 call' })
})

test.each(['deploy staging', 'staging deployed'])('a call that matches "%s" is shown without its JSON', async (text) => {
  const { log, query } = await setUp()
  log.result(log.request('bash', { command: 'deploy staging', timeoutMs: 5 }), 'ok')
  expect(texts(await query({ text }))).toEqual(['bash: deploy staging\ntimeoutMs: 5'])
})

test('a question is about its subject, not about words such as "root cause"', async () => {
  const { log, query } = await setUp()
  const outage = log.bash(`${accessLog(40, 200).join('\n')}\nWARN pool exhausted, answering 503`)
  log.bash('## 2.1\n- Resizing the root window can cause flicker.', 'cat CHANGELOG.md')
  expect((await query({ text: 'root cause of the 503s' })).matches).toMatchObject([{ seq: outage }])
})

test('a question about a failure gets the lines of a long output that report one', async () => {
  const { log, query } = await setUp()
  log.bash(['deploy started', ...accessLog(40, 200), 'FATAL: the deploy key has expired', ...accessLog(40, 200)].join('\n'))
  expect(texts(await query({ text: 'why did the deploy fail?' }))[0]).toContain('key has expired')
})

test("a question about the user that finds no message of theirs is pointed to the recap, once there is one", async () => {
  const { log, query } = await setUp()
  log.user('Use tabs.')
  expect((await query({ text: 'what did the user ask for?' })).note).not.toContain('recap')
  log.compact('A summary.')
  expect((await query({ text: 'what did the user ask for?' })).note).toContain('recap true')
})

test("a log's rare line comes before its routine lines with the same words, and before such lines in a spill", async () => {
  const { host, log, query } = await setUp()
  const routine = numbered(60, (n) => `worker ${n}: connection pool ok`)
  const seq = log.bash([...routine, 'db: no connection left in the pool', ...routine].join('\n'))
  log.bash(noticeFor(host.spill(routine.join('\n'))))
  expect((await query({ text: 'pool connections' })).matches[0]).toMatchObject({ seq, text: expect.stringContaining('no connection left') })
})

test("what the user said comes before a file that has the same words", async () => {
  const { log, query } = await setUp()
  const rule = log.user('can we keep the retries below three?')
  for (let step = 0; step < 6; step++) log.bash('ok')
  log.bash(`${'const other = 1\n'.repeat(400)}// retry at most three times, and keep the result`, 'cat client.ts')
  expect((await query({ text: 'keep three retries' })).matches[0].seq).toBe(rule)
})

test('a question with one good answer gets that one, and the weak ones by the cursor or a limit', async () => {
  const { log, query } = await setUp()
  const fact = 'The staging database listens on port 5433.'
  log.user(fact)
  for (const weak of numbered(9, (n) => ['database', 'port', 'staging'][n % 3] + ` step${'s'.repeat(n)}`)) log.bash(`${weak} done`)
  const page = await query({ text: 'which port has the staging database?' })
  expect([texts(page), page.total]).toEqual([[fact], 10])
  expect((await query({ cursor: page.next })).matches).toHaveLength(9)
  expect((await query({ text: 'which port has the staging database?', limit: 5 })).matches).toHaveLength(5)
})

test.each([300, 60_000])('a log with %i matches does not fill the first page of a grep', async (count) => {
  const { host, log } = await setUp()
  log.user('Find out why we answer 503.')
  log.bash('pool exhausted, answering 503')
  log.bash(noticeFor(host.spill(accessLog(count, 503).join('\n'))))
  const { text, value } = await host.call(log, 'context_grep', { pattern: '503' })
  expect(texts(value).slice(15)).toEqual(['pool exhausted, answering 503', 'Find out why we answer 503.'])
  expect(parseSources(text).sources.map(({ more }) => more)).toEqual([value.total - 17, undefined, undefined])
})

test.each([undefined, 600])('with grepMaxBytes %s, the pages of a grep hold each match once, however the outputs share the first', async (grepMaxBytes) => {
  const { host } = await setUp({ config: { grepMaxBytes } })
  const outputs = fc.array(fc.record({ count: fc.constantFrom(1, 2, 4, 16, 40), isSpilled: fc.boolean() }), { minLength: 2, maxLength: 6 })
  const property = fc.asyncProperty(outputs, fc.constantFrom(7, 50), async (each, limit) => {
    const log = host.session()
    const lines = each.flatMap(({ count, isSpilled }, output) => {
      const own = numbered(count, (n) => `row ${output}.${n}`)
      log.bash(isSpilled ? `${noticeFor(host.spill(own.join('\n')))}\n${own[0]}` : own.join('\n'))
      return own
    })
    expect((await host.pages(log, 'context_grep', { pattern: '^row', limit })).flatMap(texts).toSorted()).toEqual(lines.toSorted())
  })
  await fc.assert(property, { seed: 2, numRuns: 10 })
})

test.each([
  ['GBK', Buffer.from('b4edcef3204534320a', 'hex')],
  ['UTF-16', Buffer.from('\ufeff错误 E42\r\n', 'utf16le')],
  ['bytes that the host had replaced', '\ufffd\ufffd E42\n'],
])('all three tools name the cause where a spill is in %s', async (_, content) => {
  const { host, log, query, grep, slice } = await setUp()
  const file = host.spill(content)
  log.bash(`${noticeFor(file)}\n\ufffd\ufffd E42`)
  const answers = [query({ text: '错误' }), query({ text: 'error' }), query({ text: 'E42' }), grep({ pattern: 'error' }), slice({ citation: `${file}:1` })]
  for (const answer of await Promise.all(answers)) expect(answer.note).toContain('not UTF-8')
})

test('short output that is not UTF-8 is named by its citation, and no answer about other text mentions it', async () => {
  const { log, query, grep, slice } = await setUp()
  const seq = log.bash('\ufffd\ufffd E42')
  log.bash('all is well')
  for (const answer of [await query({ text: '错误' }), await slice({ seq })]) expect(answer.note).toMatch(/not UTF-8.*session:.*run the command again/)
  expect([(await query({ text: 'is well' })).note, (await grep({ pattern: 'well' })).note]).toEqual([undefined, undefined])
})

test("a note's sentences can be told apart, whatever their values hold", () => {
  const sentences = [sentence('notUtf8', '/home/a. b/x.log'), sentence('recapMessagesFollow', 12), 'Words of another release.', sentence('readJob', 'bash-1')]
  expect(parseNote(sentences.join(' '))).toEqual([
    { kind: 'notUtf8', text: sentences[0], values: ['/home/a. b/x.log'], isAdvice: false },
    { kind: 'recapMessagesFollow', text: sentences[1], values: ['12'], isAdvice: false },
    { text: sentences[2], values: [], isAdvice: false },
    { kind: 'readJob', text: sentences[3], values: ['bash-1'], isAdvice: true },
  ])
  expect(parseNote(sentence('recap'))).toMatchObject([{ kind: 'recap' }])
})
