import { readFileSync } from 'node:fs'
import { parseCitation } from '@dsh-context/shared'
import { expect, test } from 'vitest'
import { numbered, setUp, texts } from './support/fixture.ts'
import { noticeFor } from './support/log.ts'

const FACTS = {
  'commit message format': 'Commit messages must begin with PERF-812.',
  'Where is the retry limit set?': 'src/net/client.ts:40: const MAX_RETRY_LIMIT = 3',
  'parse config file': 'export function parseConfigFile(path) {}',
  'userProfileCache': 'The user_profile_cache is cleared at night.',
  'formset factory': 'def inlineformset_factory(parent):',
  'what did we buy': 'We bought a second build machine.',
  'Which city?': 'Two cities are left: Oslo and Bergen.',
  '数据库的端口是多少？': '测试数据库监听在 5433 端口。',
  'порт БАЗЫ': 'Новый Порт тестовой базы: 5433',
}

function buildLog(fact: string, at: number, lines: number = 20_000): string {
  return numbered(lines, (n) => (n === at ? fact : `compiling unit ${n} \x1b[32mok\x1b[0m`)).join('\n')
}

test.each(Object.entries(FACTS))('"%s" finds "%s" first, and says that it ranked', async (text, fact) => {
  const { log, query } = await setUp()
  for (const each of Object.values(FACTS)) log.user(each)
  const found = await query({ text })
  expect(texts(found)[0]).toBe(fact)
  expect(found).toMatchObject({ ranked: true, note: expect.stringMatching(/^No exact match/) })
})

test.each(['kubernetes ingress', 'what is the', 'xq3zz', '量子纠缠数', 'comet'])('"%s" gives no match, and what to try next', async (text) => {
  const { log, query } = await setUp()
  for (const each of Object.values(FACTS)) log.user(each)
  expect(await query({ text })).toEqual({ matches: [], total: 0, note: expect.stringMatching(/user\/message.*"workspace"/) })
})

test('a ranked answer names the words that it found nowhere', async () => {
  const { log, query } = await setUp()
  log.user('Deploy on Fridays only.')
  expect((await query({ text: 'deploying Kubernetes' })).note).toContain('No match has: Kubernetes.')
})

test('the text of a match is its best passage, however long the event', async () => {
  const { log, query } = await setUp()
  log.bash(`a timeout here\n${buildLog('refund service: timeout after 30 s', 9000)}\na refund there`)
  const [{ text }] = (await query({ text: 'why did the refund time out? timeout' })).matches
  expect(text).toContain('\nrefund service: timeout after 30 s\n')
  expect(text.length).toBeLessThanOrEqual(302)
})

test.each([1, 2500, 2501, 19_999])('line %i of a spill is found, and cited by the lines that are shown', async (line) => {
  const { host, log, query } = await setUp()
  const file = host.spill(buildLog('warning: ledger \x1b[1mchecksum\x1b[0m differs', line))
  const seq = log.bash(noticeFor(file), 'make all')
  const { matches } = await query({ text: 'checksums of the ledger' })
  expect(matches).toMatchObject([{ seq, call: 'bash: make all', text: expect.stringContaining('warning: ledger checksum differs') }])
  const { path, first, last } = parseCitation(matches[0].citation)
  const cited = readFileSync(path, 'utf8').replace(/\x1b\[\d+m/g, '').split('\n').slice(first - 1, last)
  expect(matches[0].text.replaceAll('…', '').trim().split('\n').map((shown, index) => cited[index].includes(shown))).toEqual(cited.map(() => true))
})

test('a phrase that only a spill holds comes before events with its words', async () => {
  const { host, log, query } = await setUp()
  log.user('Each unit is compiling, up to 7000.')
  log.bash(noticeFor(host.spill(buildLog('', 0))))
  const found = await query({ text: 'compiling unit 7000 ok' })
  expect(texts(found)[0]).toContain('compiling unit 7000 ok')
  expect(found.note).toContain('a spill has the phrase')
})

test("funnel's notice matches no question, and takes no room from the start of a result", async () => {
  const { host, log, query } = await setUp()
  log.bash(`${noticeFor(host.spill('built'))}\nbuilt`, 'make all')
  expect((await query({ text: 'Which port do we use for full text?' })).total).toBe(0)
  expect((await query({ text: 'make all' })).matches).toMatchObject([{ result: { text: 'built' } }])
})

test("a fact is one match, though a spill, a pruned copy or a program's result repeats it", async () => {
  const { host, log, query } = await setUp()
  const view = `${noticeFor(host.spill(buildLog('ledger checksum differs', 9)))}\nledger checksum differs`
  const viewed = log.bash(view)
  log.prune(viewed, view)
  const program = log.request('run_code', { code: 'report()' })
  const dispatched = log.dispatch(program, 'bash', { command: 'make' }, 'one\nquota was exceeded\ntwo')
  log.result(program, JSON.stringify({ stdout: 'one\nquota was exceeded\ntwo' }))
  expect((await query({ text: 'checksum ledger' })).matches).toMatchObject([{ seq: viewed, citation: expect.stringMatching(/^session/) }])
  expect((await query({ text: 'exceeded quota' })).matches).toMatchObject([{ seq: dispatched }])
})

test('filters hold for events and for spills', async () => {
  const { host, log, query } = await setUp()
  const said = log.user('The ledger has a checksum.')
  const spilled = log.bash(noticeFor(host.spill(buildLog('ledger checksum differs', 9, 99))))
  log.compact('A summary.', 0, 1)
  const seqs = async (filters) => (await query({ text: 'checksums ledgers', ...filters })).matches.map(({ seq }) => seq)
  for (const filters of [{ types: 'user' }, { to: said }, { surface: 'shadowed' }]) expect(await seqs(filters)).toEqual([said])
  for (const filters of [{ types: 'result' }, { from: said + 1 }, { surface: 'current' }, { tool: 'bash' }]) expect(await seqs(filters)).toEqual([spilled])
  expect((await query({ text: 'has a checksum', tool: 'read' })).note).toContain('outside these filters')
})

test("another session's events and spills are ranked when it is named", async () => {
  const { host, log, query } = await setUp()
  const other = host.session()
  other.user('Commit messages must begin with PERF-812.')
  other.bash(noticeFor(host.spill('the message of a commit was refused')))
  log.user('Something else.')
  expect((await query({ text: 'commit message format' })).total).toBe(0)
  for (const session of ['workspace', other.session.id]) expect((await query({ text: 'commit message format', session })).total).toBe(2)
})

test('ranked pages hold each match once, within their size, while the session grows', async () => {
  const { host, log } = await setUp({ config: { maxResultChars: 2500 } })
  const seqs = numbered(130, (n) => `${'deploy '.repeat(n % 5)}step ${n} was deployed`).map((text) => log.user(text))
  seqs.push(...numbered(12, (n) => `deploy step ${n}`).map((fact) => log.bash(noticeFor(host.spill(buildLog(fact, 400, 800))))))
  const pages = await host.pages(log, 'context_query', { text: 'steps of deploying' }, () => log.user('deploy step of later'))
  expect(pages.flatMap(({ matches }) => matches.map(({ seq }) => seq)).toSorted((a, b) => a - b)).toEqual(seqs)
  expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThanOrEqual(2500)
})

test('of equal outputs the newest comes first, and the others after what differs', async () => {
  const { log, query } = await setUp()
  const other = log.bash('the linker is slow')
  const runs = numbered(3, () => 'linker failed: exit 1').map((output) => log.bash(output))
  const seqs = (await query({ text: 'linker failing', limit: 4 })).matches.map(({ seq }) => seq)
  expect(seqs.slice(0, 2)).toEqual([runs[2], other])
})

test("the user's own question is an exact match that says how to rank instead", async () => {
  const { log, query } = await setUp()
  const fact = log.user('Commits are formatted as PERF-812: subject.')
  log.user('What was the commit format again?')
  expect(await query({ text: 'commit format' })).toMatchObject({ total: 1, note: expect.stringContaining('order "best"') })
  expect((await query({ text: 'commit format', order: 'best' })).matches.map(({ seq }) => seq)).toContain(fact)
})

test('neither the latest question nor what the model said as it searched lifts the events before it', async () => {
  const { log, query } = await setUp()
  const fact = log.bash('sqlite error: the database is locked')
  for (const filler of numbered(9, (n) => `step ${n}`)) log.bash(filler)
  log.bash('an error')
  const asked = log.user('Which database error did the import hit?')
  log.assistant('', [{ type: 'text', text: 'Let me look for the database error of the import.' }, { type: 'tool-call', id: 'c', name: 'context_grep', arguments: '{}' }])
  const { matches } = await query({ text: 'import hit by database error' })
  expect(matches.map(({ seq }) => seq).slice(0, 2)).toEqual([asked, fact])
})

test('the model gets the JSON of the value, with many spills on a page as with none', async () => {
  const { host, log } = await setUp()
  for (const fact of numbered(15, (n) => `"ledger" ${n}\t\\ checksum $& 🚀`)) log.bash(noticeFor(host.spill(buildLog(fact, 400, 800))))
  const { text, value } = await host.call(log, 'context_query', { text: 'checksum of ledger' })
  // Guards get 3,600 characters on each side of a spill's passage, enough for a private key, and this host caps a result at 50,000 bytes.
  expect(value.matches.length).toBe(6)
  expect(text).toBe(JSON.stringify(value))
})

test('more than eight equal matches share a page, of events and of spills with less around the passage', async () => {
  const { host, log, query } = await setUp()
  for (const fact of numbered(15, (n) => `ledger ${n} checksum`)) log.bash(noticeFor(host.spill(buildLog(fact, 80, 160))))
  for (const fact of numbered(15, (n) => `invoice ${n} total`)) log.bash(buildLog(fact, 400, 800))
  for (const text of ['checksum of ledger', 'total of invoice']) expect((await query({ text })).matches.length).toBeGreaterThan(8)
})

function sayAndSearch(log, said: string, text: string): number {
  const call = { name: 'context_query', arguments: JSON.stringify({ text }) }
  const seq = log.assistant('', [{ type: 'text', text: said }, { type: 'tool-call', id: 'c', ...call }])
  log.result('c', '{}')
  return seq
}

test('a second try is still ranked, though the model said the phrase as it made the first', async () => {
  const { host, log, query } = await setUp()
  host.session().user('Commit messages must begin with PERF-812.')
  sayAndSearch(log, 'Let me look up the commit message format.', 'commit message format')
  expect(texts(await query({ text: 'commit message format', session: 'workspace' }))).toEqual(['Commit messages must begin with PERF-812.'])
})

test('what the model worked out in a message that also searched is found', async () => {
  const { log, query } = await setUp()
  const seq = sayAndSearch(log, `The leak comes from the session pool. ${'That took a while to see. '.repeat(15)}Now the port.`, 'port')
  for (const text of ['session pool', 'what was leaking?']) expect((await query({ text })).matches).toMatchObject([{ seq }])
})
