import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { numbered, setUp, texts } from './support/fixture.ts'

test('a match has exactly the documented keys, and a snippet around the phrase', async () => {
  const { log, query } = await setUp()
  const seq = log.user(`${'a '.repeat(900)}Keep   the\n  OLD api${' z'.repeat(900)}`)
  const found = await query({ text: 'keep the old API' })
  const text = expect.stringMatching(/^…[a ]+Keep {3}the\n {2}OLD api[ z]+…$/)
  expect(found).toEqual({ matches: [{ citation: expect.stringMatching(/^session:\w{16}:0$/), seq, type: 'user/message', surface: 'current', ago: '0 calls', text }], total: 1 })
})

test.each(['错误', '🚀', 'foo(', '-rf', '(a+)+$', 'red alert', 'say("hi") twice'])('%s is found once, however often it is looked for', async (text) => {
  const { log, query, grep } = await setUp()
  log.user(`编译错误了 🚀 foo(x) rm -rf (a+)+$ ${'b'.repeat(50)}`)
  log.bash('\x1b[31mred\x1b[0m alert', 'say("hi")\ntwice')
  for (let round = 0; round < 2; round++) {
    expect((await query({ text })).total).toBe(1)
    expect((await grep({ pattern: text, literal: true })).total).toBe(1)
  }
})

test('a call logged twice is one match, and the other copy stands in when filters exclude it', async () => {
  const { log, query } = await setUp()
  log.bash('ok', 'deploy staging')
  expect((await query({ text: 'staging' })).matches).toMatchObject([{ type: 'tool/call' }])
  expect((await query({ text: 'staging', surface: 'current' })).matches).toMatchObject([{ type: 'assistant/message' }])
})

test('a pruned result is one match: the original, or its copy among the current events', async () => {
  const { log, query, grep } = await setUp()
  const original = log.bash('head line\nmiddle\ntail line')
  const copy = log.prune(original, 'head li\n\n[... tool result middle pruned ...]\n\ntail line')
  expect((await query({ text: 'head' })).matches).toMatchObject([{ seq: original, surface: 'shadowed' }])
  expect((await query({ text: 'head', surface: 'current' })).matches).toMatchObject([{ seq: copy }])
  expect(texts(await grep({ pattern: 'head|middle|tail' }))).toEqual(['head line', 'middle', 'tail line'])
})

test("a program's calls are searched, and what it printed of them is no second match", async () => {
  const { log, query, grep } = await setUp()
  const program = log.request('run_code', { code: 'report()' })
  log.dispatch(program, 'bash', { command: 'make' }, 'printed line\nsilent line')
  log.result(program, 'printed line\nline count: 2')
  expect((await query({ text: 'printed' })).matches).toMatchObject([{ type: 'tool/code-dispatch', surface: 'log-only' }])
  expect((await query({ text: 'line' })).total).toBe(2)
  expect((await query({ text: 'line', tool: 'bash' })).total).toBe(1)
  expect(texts(await grep({ pattern: 'line' }))).toEqual(['printed line', 'silent line', 'line count: 2'])
})

test('a reused call id does not hide the next tool that gets it', async () => {
  const { log, query } = await setUp()
  log.result(log.request('context_query', { text: 'marker' }, 'call_0'), 'marker')
  const seq = log.result(log.request('bash', {}, 'call_0'), 'marker')
  expect((await query({ text: 'marker' })).matches).toMatchObject([{ seq }])
})

test('pages hold each match once while the session grows and is compacted', async () => {
  const { host, log } = await setUp({ config: { maxResultChars: 700 } })
  const seqs = numbered(60, (n) => `item ${n}`).map((text) => log.user(text))
  const pages = await host.pages(log, 'context_query', { text: 'item', surface: 'current' }, () => log.compact('item summary'))
  expect(pages.flatMap((page) => page.matches.map(({ seq }) => seq))).toEqual(seqs)
  expect(new Set(pages.map(({ total }) => total))).toEqual(new Set([60]))
  expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThanOrEqual(700)
})

test('a call comes with the start of its result, and a result says which call it came from and how long ago', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const { log, query, slice } = await setUp()
  log.bash(`coverage: 71%\n${'more\n'.repeat(99)}`, 'npm run\n  cover')
  vi.advanceTimersByTime(5 * 60_000)
  log.bash('ok')
  log.bash('coverage: 84%', 'npm run cover -- --all')
  expect((await query({ text: 'coverage' })).matches).toMatchObject([
    { call: 'bash: npm run cover', ago: '2 calls, 5 min' },
    { call: 'bash: npm run cover -- --all', ago: '0 calls' },
  ])
  const [{ result }] = (await query({ text: 'npm run' })).matches
  expect(result.text).toMatch(/^coverage: 71%\n[more\n]{186}…$/)
  expect(texts(await slice({ citation: result.citation }))[0]).toHaveLength(509)
})

test('matches that overflow a page say how to get the newest first, and those pages hold each match once', async () => {
  const { host, log, query } = await setUp()
  const items = numbered(30, (n) => `item ${n}`)
  for (const item of items) log.user(item)
  expect((await query({ text: 'item' })).note).toContain('order "newest"')
  const pages = await host.pages(log, 'context_query', { text: 'item', order: 'Newest', limit: 7 }, () => log.user('item of later'))
  expect(pages.flatMap(texts)).toEqual(items.toReversed())
})

test('equal messages have different citations, and a damaged citation gives no event', async () => {
  const { log, query, slice } = await setUp()
  const seqs = numbered(3, () => 'again').map((text) => log.user(text))
  const citations = (await query({ text: 'again' })).matches.map(({ citation }) => citation.split(':'))
  for (const [index, [, word]] of citations.entries()) expect((await slice({ citation: `session:${word}:99` })).items).toMatchObject([{ seq: seqs[index] }])
  await expect(slice({ citation: `session:${citations[0][1].slice(0, 8)}00000000:0` })).rejects.toThrow('names no event')
})

const words = fc.array(fc.constantFrom('alpha', 'Beta', '错误', '🚀', ' ', '\n', 'a.b'), { maxLength: 5 }).map((parts) => parts.join(' '))
const step = fc.record({
  kind: fc.constantFrom('user', 'assistant', 'chunk', 'bash', 'prune', 'compact', 'ask'),
  text: words,
  at: fc.nat(20),
  surface: fc.constantFrom(undefined, 'current', 'shadowed', 'log-only'),
})

test("answers stay sessionQuery's across appends and compactions", async () => {
  const { host } = await setUp()
  const sessionQuery = host.ctx.get('sessionQuery')
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 40 }), async (steps) => {
    const [log, reader] = [host.session(), host.session()]
    const originals = new Map()
    for (const { kind, text, at, surface } of steps) {
      const { nodes } = log.session.surface
      const result = nodes.filter((seq) => log.session.events[seq].type === 'tool/result')[at % 2]
      if (kind === 'prune' && result !== undefined) originals.set(log.prune(result, text), [result, ...(originals.get(result) ?? [])])
      else if (kind === 'compact' && nodes.length > 0) log.compact(text, at % nodes.length, (at % nodes.length) + 3)
      else if (['user', 'assistant', 'chunk', 'bash'].includes(kind)) log[kind](text)
      if (kind !== 'ask' || !text.trim()) continue
      const filters = [{ kind: 'text', text }, { kind: 'seq', from: at }, ...(surface ? [{ kind: 'surface', values: [surface] }] : [])]
      const theirs = await sessionQuery.filterEvents(log.session.id, filters)
      const facts = theirs.filter(({ seq }) => !theirs.some((other) => originals.get(seq)?.includes(other.seq)))
      const ours = await host.ask(reader, 'context_query', { text, from: at, ...(surface && { surface }), session: log.session.id, limit: 99 })
      const exact = ours.ranked ? [] : ours.matches
      expect(exact).toMatchObject(facts.map((fact) => ({ seq: fact.seq, type: fact.type, surface: fact.surface })))
      for (const [index, { citation }] of exact.entries()) {
        expect(texts(await host.ask(reader, 'context_slice', { citation }))[0].trim()).toBe(facts[index].text)
      }
    }
  })
  await fc.assert(property, { seed: 3, numRuns: 150 })
})
