import { callCheck, formatNotice, hostSessionFolderName, newSpillFileName, recapMessage, sessionFolderName } from '@dsh-context/shared'
import { parseRead, withFewNumbers } from '@dsh-context/shared/numbering'
import { expect, test } from 'vitest'
import { expectInManual } from '../../../e2e/harness/manual.ts'
import { countEvent, emptyCount } from '../src/savings/count.ts'
import { requestsWith, totalsOf } from '../src/savings/ledger.ts'
import { savingsProjection } from '../src/savings/projection.ts'
import { report } from '../src/savings/report.ts'
import { estimateTokens } from '../src/savings/tokens.ts'

const HEADER = { id: 'session-1', cwd: '/app', parentSession: 'session-0' }

/** Each step is a call's tool and arguments, and its result as a function of the call's id. A request comes before each, and one after the last. */
function eventsOf(steps) {
  const answer = { type: 'assistant/message', data: { message: { content: [] } }, surfaceOp: 'append' }
  const events = steps.flatMap(([name, args, result], index) => {
    const callId = `call-${index}`
    return [
      answer,
      { type: 'tool/call', data: { callId, name, arguments: JSON.stringify(args) } },
      { type: 'tool/result', data: { turn: 1, message: { source: { callId }, content: [{ type: 'text', text: result(callId) }] } }, surfaceOp: 'append' },
    ]
  })
  return [...events, answer]
}

const numbered = (events) => events.map((event, seq) => ({ ...event, seq, time: seq }))
const ledgerOf = (events, header = HEADER) => numbered(events).reduce(countEvent, emptyCount(header)).ledger
const entriesOf = (...steps) => ledgerOf(eventsOf(steps)).entries.flat()
const requestsOf = (ledger) => ledger.entries.flat().map((entry) => requestsWith(entry, ledger.requests))
const make = (result) => ['bash', { command: 'make' }, result]
const pointing = (path) => `[funnel: kept 1 of 900 lines. Full text: ${path}]\n1\n[… lines 2-900 …]`
const spilled = (callId) => pointing(`/home/.dsh-funnel/w00000000/00000000/${newSpillFileName('bash', 9000, callId)}`)
const unsaved = (callId) => formatNotice({ keptLines: 1, totalLines: 900, rest: { at: 'nowhere', call: { stockChars: 9000, check: callCheck(callId) } } })
const oldSpill = (session) => () => pointing(`/app/.dsh-funnel/${sessionFolderName(session)}/0a1b2c3d-9000-bash.log`)
const fileView = () => '<path>/app/a.ts</path>\n<type>file</type>\n<content>\n[funnel: kept 1 of 900 lines. Covers lines 1-900, 9000 chars. File: /app/a.ts (use read)]\n1: const a=1\n[… lines 2-900 …]'
const WHOLE_READ = `<path>/app/a.ts</path>\n<type>file</type>\n<content>\n${Array.from({ length: 50 }, (_, n) => `${n + 1}: call()`).join('\n')}\n\n(End of file - total 50 lines)\n</content>`
const thinRead = () => withFewNumbers(parseRead(WHOLE_READ), (line) => line % 10 === 0)

test.each([
  ['a spill that was made for the call', make(spilled)],
  ['a view with no spill', make(unsaved)],
  ['the view of a file that was read', ['read', { file_path: 'a.ts' }, fileView]],
  ["a spill of 0.1.0 in the session's folder", make(oldSpill('session-1'))],
  ['a spill of 0.1.0 that a fork inherited', make(oldSpill('session-0'))],
  ["a spill of 0.1.0 in the host's store", make(() => pointing(`/tmp/${hostSessionFolderName('session-1')}/0123456789ab-0a1b2c3d-9000-bash.log`))],
])('%s counts', (_, step) => {
  expect(entriesOf(step)).toMatchObject([{ stockChars: 9000, sentChars: step[2]('call-0').length }])
})

test.each([
  ["another call's spill", make(() => spilled('another call'))],
  ["another call's notice with no spill", make(() => unsaved('another call'))],
  ["a file's view, printed by a command", make(fileView)],
  ['a thinly numbered read, printed by a command', make(thinRead)],
  ["another session's spill of 0.1.0", make(oldSpill('session-2'))],
])('%s does not count', (_, step) => expect(entriesOf(step)).toEqual([]))

test('a name of 0.1.0 counts once, and never after a later version has shortened a result', () => {
  expect(entriesOf(make(oldSpill('session-1')), make(oldSpill('session-1')))).toHaveLength(1)
  expect(entriesOf(make(spilled), make(oldSpill('session-1')))).toHaveLength(1)
})

test('a spill that lacks a part of the output is known as such', () => {
  const entries = entriesOf(make(spilled), make((callId) => spilled(callId).replace('Full text', 'The end is missing. Saved text')))
  expect(entries.map(({ isPartial }) => isPartial)).toEqual([undefined, true])
})

test('a thinly numbered read counts against the same read with all its numbers, and has no file to open', () => {
  const [entry] = entriesOf(['read', { file_path: 'a.ts' }, thinRead])
  expect(entry).toMatchObject({ stockChars: WHOLE_READ.length, tokensSaved: estimateTokens(WHOLE_READ) - estimateTokens(thinRead()) })
  expect(entry).not.toHaveProperty('path')
})

test('a ranged read is a read-back only of lines that a view hid and the host would have shown', () => {
  const ranged = (path, offset, limit) => ['read', { file_path: path, offset, limit }, () => 'five']
  const viewed = ['read', { file_path: '/app/a.ts' }, fileView]
  const entries = entriesOf(ranged('a.ts', 5), viewed, ranged('./a.ts', 5, 40), ranged('b.ts', 5), ranged('a.ts', 1, 1), ranged('a.ts', 850, 40), ranged('/app/./a.ts', 5))
  expect(entries.map(({ subject, stockChars }) => [subject, stockChars])).toEqual([['a.ts', 9000], ['./a.ts', undefined], ['./a.ts', undefined]])
})

test("a background job's output is listed under its command", () => {
  expect(entriesOf(make(() => 'started background job bash-7'), ['job_output', { job_id: 'bash-7' }, unsaved])).toMatchObject([{ tool: 'job_output', subject: 'make' }])
})

test('a result counts in each request that carries it, until a compaction prunes it or sums it up', () => {
  const events = eventsOf([make(spilled), make(spilled), make(spilled)])
  const [request, , result] = events
  const prune = { ...result, surfaceOp: { startSeq: 2, endSeq: 2 } }
  // The pruned copy has a late seq, and stands first.
  const summary = { type: 'user/message', data: { content: [] }, surfaceOp: { startSeq: events.length, endSeq: 5 } }
  expect(requestsOf(ledgerOf(events))).toEqual([3, 2, 1])
  expect(requestsOf(ledgerOf([...events, prune, request]))).toEqual([3, 3, 2])
  const summed = ledgerOf([...events, prune, request, summary, request])
  expect(requestsOf(summed)).toEqual([3, 3, 3])
  expect(summed.sentTokens - ledgerOf([...events, prune, request]).sentTokens).toBe(estimateTokens(events[8].data.message.content[0].text))
})

test('a recap that was added after a compaction counts as read back', () => {
  const events = [{ type: 'turn/start', data: { turn: 7 } }, { type: 'user/message', data: recapMessage('id', 'what you said'), surfaceOp: 'append' }, ...eventsOf([])]
  expect(ledgerOf(events).entries.flat()).toMatchObject([{ turn: 7, sentChars: 13 }])
  expect(totalsOf(ledgerOf(events)).savedTokens).toBe(-estimateTokens('what you said'))
})

test("a fork counts what it inherited in its own requests, and not in its parent's", () => {
  expect(requestsOf(ledgerOf(eventsOf([make(spilled), make(spilled), make(spilled)]), { ...HEADER, isSeeded: true, createdAt: 6 }))).toEqual([2, 2, 1])
})

test('our schemas cost in each request, whether as tools or as declarations for programs, and the provider is believed about its size', () => {
  const [request] = eventsOf([])
  const ours = { name: 'context_grep', description: 'Search the full text' }
  const declared = '  /** Search the full text */\n  context_grep: {\n    pattern: string;\n  };'
  const asTools = { type: 'request/header', data: { header: { tools: [{ name: 'bash' }, ours] } } }
  const inPrompt = { type: 'system/message', data: { message: { content: [{ text: `Use these.\n  bash: {\n    command: string;\n  };\n${declared}\n  edit: {\n  };` }] } } }
  expect(totalsOf(ledgerOf([asTools, request, request])).savedTokens).toBe(-2 * estimateTokens(JSON.stringify(ours)))
  expect(ledgerOf([inPrompt, request]).schemaTokens).toBe(estimateTokens(declared))
  const billed = (usage) => ledgerOf([asTools, { ...request, data: { ...request.data, usage } }]).sentTokens
  expect([billed({ inputTokens: 7, cacheReadTokens: 90 }), billed({ inputTokens: 1 })]).toEqual([97, billed(undefined)])
})

test.each([
  ['The build failed because the linker could not find the library that the tests depend on.', 17],
  ['export function total(prices: number[]): number {\n  return prices.reduce((sum, price) => sum + price, 0)\n}\n', 29],
  ['2026-03-02T10:07:11Z INFO GET /invoices/1431 200 12ms\n', 27],
  ['构建失败了，因为链接器找不到测试所依赖的库。请先安装这个库，然后再运行一次。', 23],
])("the estimate of %j is near DeepSeek V4's count", (text, tokens) => {
  expect(Math.abs(estimateTokens(text) / tokens - 1)).toBeLessThan(0.25)
})

test('a count that the host stored halfway goes on to the same ledger, and is never changed in place', () => {
  const { init, apply, stateSchema } = savingsProjection()
  const kinds = [make(spilled), ['read', { file_path: 'a.ts' }, fileView], ['context_grep', { pattern: 'x' }, () => 'found']]
  const events = numbered(eventsOf(Array.from({ length: 300 }, (_, n) => kinds[n % 3])))
  const halfway = events.slice(0, 302).reduce(apply, init(HEADER))
  const stored = JSON.stringify(halfway)
  const whole = events.slice(302).reduce(apply, halfway)
  expect(JSON.stringify(halfway)).toBe(stored)
  expect(events.slice(302).reduce(apply, stateSchema.parse(JSON.parse(stored)))).toEqual(whole)
  expect(totalsOf(whole.ledger)).toMatchObject({ shortened: { count: 200 }, readBacks: { count: 100, sentChars: 500 } })
})

test('the report adds results up by tool, and says so where more was sent than saved', () => {
  const entries = [
    { tool: 'bash', stockChars: 49_932, sentChars: 1200, tokensSaved: 15_300, enteredAt: 4 },
    { tool: 'read', stockChars: 44_900, sentChars: 12_950, tokensSaved: 9400, enteredAt: 9 },
    { tool: 'bash', stockChars: 8900, sentChars: 350, tokensSaved: 2700, enteredAt: 20 },
    { tool: 'context_grep', sentChars: 3300, tokensSaved: -1050, enteredAt: 5 },
  ]
  const ledger = { entries: [entries], requests: 30, sentTokens: 1_710_000, schemaTokens: 16_500 }
  expectInManual('savings', report(ledger, 1.4 * 2 ** 20))
  expect(report({ ...ledger, entries: [entries.slice(3)] }, 0)).toMatch(/^0 results shortened: about 42,800 more tokens sent, 2\.6% over the 1,670,000 /)
})
