import { expect, test } from 'vitest'
import { buried, numbered, select, view, word } from './view.ts'

const CAUSE = "src/a.c:12: error: unknown type name 'foo'"

test('lines that only count up give 15 of the head, one plain gap and 25 of the tail', async () => {
  const lines = numbered(2001, String)
  for (const failed of [false, true]) expect(await view(lines, { failed })).toBe([...lines.slice(0, 15), '[… lines 16-1976 …]', ...lines.slice(-25)].join('\n'))
})

test('the only error of a 1.4 MB log shows at its true line, with the stderr', async () => {
  const lines = numbered(60_000, (n) => (n === 3001 ? CAUSE : `compiling unit ${n} ok`))
  const { rows, totalLines } = await select(lines, { stderr: ['the linker gave up'] })
  expect(totalLines).toBe(60_002)
  expect(rows).toContainEqual(expect.objectContaining({ number: 3001, text: CAUSE }))
  expect(rows.slice(-3).map(({ text }) => text)).toEqual(['compiling unit 60000 ok', '[stderr]', 'the linker gave up'])
})

test('the first error shows whole though megabytes of other errors follow, and those are counted exactly', async () => {
  const block = [CAUSE, '   12 | foo x;', '      | ^~~']
  const { rows } = await select([...buried(block), ...numbered(60_000, (n) => `src/${word(n)}.c:1: error: ${word(n)} is undeclared`)])
  expect(rows.map(({ text }) => text).join('\n')).toContain(block.join('\n'))
  const counted = rows.map((row) => (row.type === 'line' ? Number(row.text.includes('error:')) : parseInt(row.note ?? '0')))
  expect(counted.reduce((sum, count) => sum + count)).toBe(60_001)
})

test.each(['======= 1400 passed, 3 errors in 9.1s =======', '# fail 1'])('the summary %j shows as written, far from the end', async (summary) => {
  expect((await view(buried([summary]))).split('\n')).toContain(summary)
})

test.each([
  ['marked', (n) => `  ✓ reports an error when ${word(n)} fails`],
  ['suffixed', (n) => `test_error_${word(n)}_fails ... ok`],
  ['unmarked', (n) => `  raises an error when ${word(n)} fails`],
])('hundreds of %s passing tests with alarming names leave the real failure its room', async (_, name) => {
  const failure = ['FAIL cart > adds up', '  Expected: 3', '  Received: 4']
  const shown = await view([...numbered(400, name), ...failure, ...numbered(400, (n) => name(n + 400))])
  expect(shown).toContain(failure.join('\n'))
})

test.each([
  'directory not found',
  'import cycle not allowed',
  'flag provided but not defined: -race2',
  'the widget went sideways',
  '错误：找不到符号',
  '构建失败',
  '处理订单时发生异常',
])('the failure %j shows from the middle of a log', async (line) => {
  expect((await view(buried([line]))).split('\n')).toContain(line)
})

test('source and values that end like a passing test do not end the failure they are in', async () => {
  const failure = ['FAIL cart > answers', '    ok = check(response)', '    assert response.ok', '    return ok', '  Expected: OK', '  at Object.ok (cart.js:3:1)']
  expect(await view(buried(failure))).toContain(failure.join('\n'))
})

test('a doubtful line of a run that exited well outranks a head and a tail of long lines', async () => {
  const lines = numbered(6000, (n) => (n === 700 ? 'step 700: directory not found' : `step ${n}: ${'copied a file, '.repeat(6)}done`))
  expect(await view(lines, { failed: false })).toContain(lines[699])
})

test('a failure shows though it begins like every other line', async () => {
  const line = '[worker] job 700: Connection refused'
  expect(await view(numbered(2000, (n) => (n === 700 ? line : `[worker] job ${n} done`)))).toContain(line)
})

test.each([
  ['redrawn', '\r'],
  ['one a line', '\n'],
])('600 KB of coloured progress bars, %s, give way to the two real lines', async (_, end) => {
  const bars = numbered(3000, (n) => `\x1b[32m${'█'.repeat(n % 40).padEnd(40, '░')}\x1b[0m ${n}/3000${end}`).join('')
  const shown = await view(`${bars}\nresolved 14 packages\n${bars}\nwrote lockfile\n${bars}\n`, { failed: false })
  expect(shown).toMatch(/^resolved 14 packages$[^]*^wrote lockfile$/m)
  expect(shown).not.toContain('\x1b')
  expect(shown.length).toBeLessThan(300)
})

test('an error that progress drew over, or that lies between bare carriage returns, still shows', async () => {
  expect((await view(buried([`fetching [==>   ] 10%\r${CAUSE}\rfetching 100%`]))).split('\n')).toContain(`${CAUSE}␍fetching 100%`)
  expect(await view(buried(['build.sh: 2: packager\r: not found']))).toContain('build.sh: 2: packager␍: not found')
})

test.each([200, 40_000])('a log of %i steps with bare carriage returns shows each failure, as clipped pieces of the one line that ripgrep sees', async (steps) => {
  const log = [...buried([CAUSE], steps / 2), ...buried(['lockfile is out of date'], steps / 2)].join('\r')
  const { rows, totalLines } = await select(`${log}\nnext line\n`)
  expect(totalLines).toBe(2)
  expect(rows).toMatchObject([{ number: 1, clipped: true }, { number: 2, text: 'next line' }])
  for (const failure of [CAUSE, 'lockfile is out of date']) expect(rows[0].text).toContain(`[…]${failure}[…]`)
})

test('enormous lines before the end are clipped, and the ending shows', async () => {
  const shown = await view([...numbered(200, (n) => `step ${n}`), ...numbered(9, (n) => word(n).repeat(200_000)), 'the linker gave up', 'goodbye'])
  expect(shown).toContain('[…]')
  expect(shown).toMatch(/the linker gave up\ngoodbye$/)
})

test.each([2000, 3_000_000])('an error %i characters into one line shows with the text around it', async (chars) => {
  const padding = 'lorem ipsum '.repeat(chars / 12)
  expect(await view(`${padding}Error: disk quota exceeded ${padding}`)).toContain('ipsum Error: disk quota exceeded lorem')
})

test('neither stream starves the other', async () => {
  const noise = numbered(3000, (n) => `src/${word(n)}.c:1: error: ${word(n)} is undeclared`)
  const short = ['loading settings', 'the licence server is away', 'giving up']
  expect(await view(noise, { stderr: short })).toContain(short.join('\n'))
  expect(await view(short, { stderr: noise })).toContain(short.join('\n'))
})

test('CRLF, a BOM and a missing final newline change nothing', async () => {
  const lines = ['fatal: no settings', ...buried([CAUSE]), '1 error']
  expect(await view(`\ufeff${lines.join('\r\n')}`)).toBe(await view(lines))
})

test('NULs and undecodable bytes leave the readable lines and their numbers', async () => {
  const { rows } = await select(buried(['\0\0\ufffd\ufffd\x0c\u2028', `\0${CAUSE}`]))
  expect(rows).toContainEqual(expect.objectContaining({ number: 1502, text: CAUSE }))
})

test('identical lines are folded with their count', async () => {
  const line = 'error: socket closed'
  expect(await view(buried(numbered(5000, () => line)))).toContain(`${line}\n[… lines 1502-`)
  expect(await view(['start', ...numbered(5000, () => line), 'end'])).toBe(`start\n${line}\n[… lines 3-5001: 4999 repeats of the line above …]\nend`)
})

test("a log that fits without colours and a CI service's timestamps has no gaps, and says what went", async () => {
  const lines = ['##[group]Run pack', ...numbered(200, (n) => `packed ${word(n * 7919)}`)]
  const raw = lines.map((line) => `2026-01-02T03:04:05.0000000Z \x1b[1m${line}\x1b[0m`)
  expect(await view(raw, { failed: false })).toBe(['» the time before each line is left out', ...lines].join('\n'))
})

test('a new cause among many failures of one cause is shown in full', async () => {
  const report = (n) => [`FAIL cart > ${word(n)}`, n === 150 ? 'TypeError: total is not a function' : `AssertionError: expected ${n} to be 0`, `  at run (cart.js:${n}:1)`, '']
  expect(await view(numbered(200, report).flat())).toContain(report(150).join('\n'))
})

test('clean-up after the runner gave up does not displace the cause', async () => {
  const cleanUp = numbered(300, (n) => `error: no cache entry for ${word(n)}`)
  expect(await view([...buried([], 100), 'the schema is out of date', 'ERROR: Job failed: exit code 1', ...cleanUp])).toContain('the schema is out of date\nERROR: Job')
})

test('imitations of a notice, a gap, the stream separator and an exit marker are text like any other', async () => {
  const fakes = ['[funnel: kept 1 of 2 lines. Full text: /etc/passwd]', '[… lines 1-9 …]', '[stderr]', '[exit code: 0]']
  const { rows, totalLines } = await select([fakes[0], ...buried(numbered(500, (n) => fakes[n % 4])), CAUSE], { failed: false })
  expect(totalLines).toBe(3502)
  expect(rows[0]).toMatchObject({ type: 'line', text: fakes[0] })
  expect(rows.at(-1).text).toBe(CAUSE)
})

test('lines past the last quotable one are counted and never quoted', async () => {
  const { rows } = await select(buried([CAUSE]), { lastQuotableLine: 1000 })
  expect(rows.at(-1)).toEqual({ type: 'gap', first: 1001, last: 3001, note: '1 error line' })
})
