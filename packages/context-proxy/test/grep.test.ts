import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { numbered, setUp, texts } from './support/fixture.ts'
import { noticeFor } from './support/log.ts'

test('sources come newest first, and a kept line is cited in its spill alone', async () => {
  const { host, log, grep } = await setUp()
  const files = ['old error\nerror 2\n', 'ok\n\x1b[1mnew\x1b[0m error\n', '2031-01-02T03:04:05.6780000Z last error\n'].map((text) => host.spill(text))
  log.bash(`${noticeFor(files[0])}\nold error\n[… line 2: 1 error …]`)
  log.user('an error of mine')
  log.bash(`${noticeFor(files[1])}\nnew error\n» 1 error in all\n[exit code: 2]`)
  log.bash(`${noticeFor(files[2])}\nlast error`)
  const found = await grep({ pattern: 'error' })
  expect(texts(found)).toEqual(['2031-01-02T03:04:05.6780000Z last error', 'new error', 'an error of mine', 'old error', 'error 2'])
  expect(found.matches[1]).toEqual({ citation: `${files[1]}:2`, call: 'bash: make', ago: '1 call', text: 'new error' })
  expect(found.total).toBe(5)
  expect(texts(await grep({ pattern: 'exit code|^ok' }))).toEqual(['ok', '[exit code: 2]'])
  expect((await grep({ pattern: 'full text' })).total).toBe(0)
})

test('a clipped line is no second match', async () => {
  const { host, log, grep } = await setUp()
  const line = `error ${'x'.repeat(9000)} error again ${'y'.repeat(50)}`
  log.bash(`${noticeFor(host.spill(line))}\nxxx[…]xxx error again yy[…]`)
  expect((await grep({ pattern: 'error' })).total).toBe(1)
})

test('an outline entry is no second match, and neither is the spilled result of a program that searched', async () => {
  const { host, log, grep } = await setUp()
  log.bash(`${noticeFor(host.spill('export function total() {}\n'))}\n» @1 total`)
  const program = log.request('run_code', { code: "return tools.context_grep({ pattern: 'total' })" })
  log.dispatch(program, 'context_grep', { pattern: 'total' }, '{"matches":[{"text":"export function total() {}"}]}')
  log.result(program, noticeFor(host.spill('export function total() {}\n')))
  expect((await grep({ pattern: 'total' })).total).toBe(1)
})

test.each([
  ['^first$', 1],
  ['^[[:alpha:])^]{5}$', 1],
  ['got 3$', 2],
  ['expected 2', 2],
  ['bold', 3],
  ['caf\ufffd au lait', 4],
  ['^error: late', 5],
  ['^done$', 6],
  ['--force', 7],
  ['end$', 8],
  ['\\x1b\\[32m', 2],
])('%s is found at line %i of a spill with every kind of raw byte', async (pattern, line) => {
  const { host, grep } = await setUp()
  const lines = ['\xef\xbb\xbffirst', 'expected \x1b[32m2\x1b[0m got 3\r', 'bo\0ld', 'caf\xe9 au lait', '2031-01-02T03:04:05.6780000Z error: late', '10%\rdone']
  const path = host.spill(Buffer.from([...lines, 'use --force', 'the end'].join('\n'), 'latin1'))
  expect((await grep({ pattern, path })).matches.map(({ citation }) => citation.split(':').at(-1))).toEqual([String(line)])
})

test.each([
  ['expect(total).toBe(2)', 'at expect(total).toBe(2)'],
  ['items[0] + $tax', 'items[0] + $tax is NaN'],
  ['is NaN\n', 'items[0] + $tax is NaN'],
  ['tax is\r\n', 'items[0] + $tax is NaN'],
  ['late;$', 'too late;  '],
  ['panic\\|too late', 'too late;  '],
  ['left\\|right', 'left|right'],
  ['user␟root␟0', 'user\x1froot\x1f0'],
  ['packager␍: not found', 'packager\r: not found'],
  ['web-1  Running', 'web-1      Running'],
])('%j finds the line that was meant', async (pattern, line) => {
  const { host, log, grep } = await setUp()
  log.bash(noticeFor(host.spill('at expect(total).toBe(2)\nitems[0] + $tax is NaN\ntoo late;  \nleft|right\nleft\nuser\x1froot\x1f0\npackager\r: not found\nweb-1      Running\nweb-1 Running\n')))
  expect(texts(await grep({ pattern }))).toEqual([line])
})

test('two calls of one program that print the same line are two matches', async () => {
  const { host, log, grep } = await setUp()
  const run = log.request('run_code', { code: 'build(); build()' })
  log.dispatch(run, 'bash', {}, `${noticeFor(host.spill('error: first try\n'))}\nerror: first try`)
  log.dispatch(run, 'bash', {}, 'error: first try')
  log.result(run, 'error: first try')
  expect((await grep({ pattern: 'error' })).matches.map(({ type }) => type)).toEqual([undefined, 'tool/code-dispatch'])
})

test('a path with a range searches the whole file, and says so', async () => {
  const { host, grep } = await setUp()
  const path = host.spill('a\nb\na\n')
  expect(await grep({ pattern: 'a', path: `${path}:1-2` })).toMatchObject({ total: 2, note: expect.stringContaining('whole file') })
  expect(await grep({ pattern: 'a', path: `${path}:1` })).not.toHaveProperty('note')
})

test("a program's own words match, though a call's output that it returns does not match again", async () => {
  const { log, grep, query } = await setUp()
  const run = log.request('run_code', { code: 'return build()' })
  log.dispatch(run, 'bash', {}, 'start\n\x1b[1mno\x1b[0m "C:\\new" disk\nstopped\n')
  log.result(run, JSON.stringify({ text: 'start\n\x1b[1mno\x1b[0m "C:\\new" disk\nstopped\n', state: 'stopped' }, null, 2))
  expect([(await grep({ pattern: 'disk' })).total, (await query({ text: 'disk' })).total]).toEqual([1, 1])
  expect(texts(await grep({ pattern: 'stopped' }))).toEqual(['stopped', '  "state": "stopped"'])
})

test.each(['foo(', 'a) or (b', '[unclosed', '(?=x)', 'C:\\Users\\me', '*.ts', 'x{9999}{9999}', 'ends\\'])('%s is searched literally, with a note', async (pattern) => {
  const { host, log, grep } = await setUp()
  log.bash(noticeFor(host.spill(`a or b\nsee ${pattern} here\n`)))
  expect(await grep({ pattern })).toMatchObject({ matches: [{ text: `see ${pattern} here` }], note: expect.stringContaining('literally') })
})

test('literal, caseSensitive and edge spaces hold for spills and for messages', async () => {
  const { host, log, grep } = await setUp()
  log.bash(noticeFor(host.spill('a.c\nabc\nA.C\n')))
  log.user('a.c!\nabc !\nA.C!')
  expect((await grep({ pattern: 'a.c' })).total).toBe(6)
  expect((await grep({ pattern: 'a.c', literal: 'true' })).total).toBe(4)
  expect(texts(await grep({ pattern: 'a.c', literal: true, caseSensitive: true }))).toEqual(['a.c!', 'a.c'])
  expect(texts(await grep({ pattern: 'c ' }))).toEqual(['abc !'])
})

test('a phrase broken across lines of a message is one match', async () => {
  const { log, grep } = await setUp()
  log.user('intro\nnever touch the\n  billing tables\noutro')
  for (const pattern of ['touch the billing', 'touch the\n  billing']) {
    expect((await grep({ pattern })).matches).toMatchObject([{ line: 2, text: 'never touch the\n  billing tables' }])
  }
})

test('context lines surround each match, and stop at the edges of its source', async () => {
  const { host, log, grep } = await setUp()
  const text = 'hit 1\nb\nhit 3\nd\ne\nf\ng\nh\nhit 9'
  log.bash(noticeFor(host.spill(`${text}\n`)))
  log.user(text)
  const expected = [{ after: ['b', 'hit 3'] }, { before: ['hit 1', 'b'], after: ['d', 'e'] }, { before: ['g', 'h'] }]
  const { matches } = await grep({ pattern: 'hit', context: 2 })
  expect(matches.map(({ before, after }) => ({ before, after }))).toEqual([...expected, ...expected])
})

test('a match deep in a huge line shows the text around it, on the smallest page too', async () => {
  const { host, log } = await setUp({ config: { maxResultChars: 300 } })
  const path = host.spill(`${'\x01'.repeat(900)}\n${'错'.repeat(900_000)}NEEDLE${'🚀'.repeat(900_000)}\nNEEDLE\n`)
  const { value: page, text } = await host.call(log, 'context_grep', { pattern: 'needle', path, context: 1 })
  expect(page).toMatchObject({ matches: [{ text: expect.stringMatching(/^…错+NEEDLE(🚀)+…$/u) }], total: 2 })
  expect(text.length).toBeLessThanOrEqual(300)
})

test('(a+)+$ does not hang on spills or on messages', async () => {
  const { host, log, grep } = await setUp()
  const bait = `${'a'.repeat(50_000)}!`
  log.bash(noticeFor(host.spill(bait)))
  log.user(bait)
  expect(texts(await grep({ pattern: '(a+)+$' }))).toEqual([])
})

test('past grepMaxBytes the total is a lower bound, and paging still misses nothing', async () => {
  const { host, log } = await setUp({ config: { grepMaxBytes: 400 } })
  const lines = numbered(120, (n) => `row ${n}`)
  log.bash(`${noticeFor(host.spill(lines.slice(60).join('\n')))}\nrow 61`)
  log.bash(`${noticeFor(host.spill(lines.slice(0, 60).join('\n')))}\nrow 60`)
  const pages = await host.pages(log, 'context_grep', { pattern: '^row', limit: 500 }, () => log.user('row added'))
  expect(pages.flatMap(texts).toSorted()).toEqual(lines.toSorted())
  expect(texts(pages[0])).toEqual(expect.arrayContaining(['row 1', 'row 61']))
  expect(pages[0].totalIsLowerBound).toBe(true)
  expect(pages.at(-1)).toEqual({ matches: expect.anything(), total: 120 })
})

test('more spills than fit one command line are all searched in order, coloured or not', async () => {
  const { host, log } = await setUp()
  const spills = numbered(70, (n) => `${'ok\n'.repeat(n)}${n % 3 ? '\x1b[1m' : ''}spill ${n}${n % 2 ? '\n' : ''}`).map((text) => host.spill(text))
  for (const path of spills) log.bash(noticeFor(path))
  const pages = await host.pages(log, 'context_grep', { pattern: 'spill \\d', context: 1 })
  const expected = spills.map((path, index) => ({ citation: `${path}:${index + 2}`, text: `spill ${index + 1}`, before: ['ok'], after: undefined }))
  expect(pages.flatMap(({ matches }) => matches).map(({ citation, text, before, after }) => ({ citation, text, before, after }))).toEqual(expected.toReversed())
})

test('when a spill has expired its view still matches, and the result says what is gone', async () => {
  const { host, log, grep } = await setUp()
  const file = host.spill('kept error\nlost error\n')
  log.bash(`${noticeFor(file)}\nkept error`)
  rmSync(file)
  expect(await grep({ pattern: 'error' })).toMatchObject({ matches: [{ text: 'kept error' }], note: expect.stringContaining('1 spill file that is gone') })
})

test("the model reads each source's path once, with its call and age, and each line once under its number", async () => {
  const { host, log } = await setUp()
  const path = host.spill('a\n\thit "one"\nhit two\nd\ne\nf\nhit \\three\n')
  log.bash(noticeFor(path), 'npm test')
  log.bash('ok')
  expect((await host.call(log, 'context_grep', { pattern: 'hit', context: 1 })).text.split('\n')).toEqual([
    '{"total":3}',
    JSON.stringify({ citation: `${path}:2`, call: 'bash: npm test', ago: '1 call' }),
    '1-a',
    '2:\thit "one"',
    '3:hit two',
    '4-d',
    '6-f',
    '7:hit \\three',
  ])
})

test.each([
  ['GBK', Buffer.concat([Buffer.from('ok\n'.repeat(200_000)), Buffer.from('b4edcef3', 'hex'), Buffer.from(' E42\n')])],
  ['UTF-16', Buffer.from('\ufeff错误 E42\r\n', 'utf16le')],
  ['UTF-16 that is also valid UTF-8', Buffer.from('сбой E42\r\n', 'utf16le')],
  ['bytes that the host had replaced', '\ufffd\ufffd\ufffd E42\n'],
])('a search that cannot see into %s says so, and still finds its ASCII', async (_, content) => {
  const { host, log, grep } = await setUp()
  const path = host.spill(content)
  log.bash(noticeFor(path))
  for (const args of [{}, { path }]) {
    expect(await grep({ pattern: '错误', ...args })).toMatchObject({ total: 0, totalIsLowerBound: true, note: expect.stringMatching(`not UTF-8.*${path}`) })
  }
  const { note, ...found } = await grep({ pattern: 'E42' })
  expect(found).toEqual({ total: 1, matches: [expect.anything()] })
  expect(note?.includes('not UTF-8') ?? false).toBe(found.matches[0].text.includes('\ufffd'))
})

test('a long spill in Chinese is not taken for another encoding', async () => {
  const { host, grep } = await setUp()
  expect((await grep({ pattern: '失败', path: host.spill('错误'.repeat(200_000)) })).note).not.toContain('UTF-8')
})

test('a search that finds nothing names what else to try', async () => {
  const { host, grep } = await setUp()
  expect((await grep({ pattern: 'absent' })).note).toMatch(/session "workspace".*context_query/)
  expect((await grep({ pattern: 'absent', path: host.spill('a'), caseSensitive: true })).note).toMatch(/^Try any case, or no path/)
})

test.each(['+ body␠␠␉', '+ body␠×2␉', '[…]body', '2031-01-02T03:04:05.6780000Z + body'])('a line that a view showed as %s is found', async (pattern) => {
  const { host, log, grep } = await setUp()
  log.bash(noticeFor(host.spill('2031-01-02T03:04:05.6780000Z + body  \t\n')))
  expect(texts(await grep({ pattern }))).toEqual(['2031-01-02T03:04:05.6780000Z + body  \t'])
})

test("text beside a result that the host's cap cut is searched, though the saved whole lacks it", async () => {
  const { host, log, grep } = await setUp()
  async function cappedIn({ session }) {
    const { locator } = await host.ctx.get('spillStore').saveText({ owner: { sessionId: session.id }, suggestedName: 'bash.txt', content: 'first row\nlast line\n' })
    return `first line\n\n(Omitted 9 bytes. Full formatted result stored at: ${locator}. Read it.)`
  }
  log.dispatch(log.request('run_code', { code: 'build()' }), 'bash', { command: 'cd app\nmake nightly' }, await cappedIn(log))
  expect((await grep({ pattern: 'first line' })).total).toBe(0)
  expect((await grep({ pattern: 'make nightly' })).total).toBe(1)

  log.result(log.request('subagent', { prompt: 'Build.' }), `The linker gave up:\n${await cappedIn(host.session())}`)
  expect((await grep({ pattern: 'last line' })).total).toBe(2)
  expect((await grep({ pattern: 'linker gave up' })).total).toBe(1)
})
