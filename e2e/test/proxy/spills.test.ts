import { rmSync } from 'node:fs'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, call, scratchFolder, setups } from '../../harness/index.ts'
import { ask, pages, play, read, text } from './steps.ts'

const LINES = Array.from({ length: 20_000 }, (_, index) => `compiling unit ${index + 1} ok`)
  .with(3000, "src/a.c:12: error: unknown type name 'foo'")
  .with(7000, 'compiling \x1b[1mtinted\x1b[0m unit ok')
const LONG_LINE = `${'alpha "beta" 错误 🚀 '.repeat(21_000)}MIDDLE${' gamma'.repeat(2000)}`
const ITEMS = Array.from({ length: 3000 }, (_, id) => ({ id, state: id === 2000 ? 'error: disk quota' : 'fine' }))

function workspace() {
  return scratchFolder('my project', {
    'build.txt': `${LINES.join('\n')}\n`,
    'small.txt': `${LINES.slice(8000, 10_700).join('\n')}\n`,
    'long.txt': LONG_LINE,
    'items.json': JSON.stringify(ITEMS),
    'notes.txt': 'private note\n',
  })
}

const BUILD = bash("cat build.txt; printf 'link%s gave up\\n' er >&2; exit 2")
const pathOf = ({ matches }) => matches[0].citation.replace(/:\d+$/, '')

describe.each(setups([
  ['without funnel', ['context-proxy'], /dsh-subprocess-.*stdout\.log$/],
  ['with funnel', ['funnel', 'context-proxy'], /\/\.dsh-funnel\//],
]))('%s', (_, plugins, place) => {
  let run
  beforeAll(async () => {
    const folder = workspace()
    run = await play({ plugins, workspace: folder }, function* () {
      const view = yield* text(BUILD)
      const omitted = yield* ask('grep', { pattern: 'unit 5000 ok' })
      const path = pathOf(omitted)
      const found = {
        view,
        omitted,
        byPath: yield* ask('grep', { pattern: 'unit 5000 ok', path }),
        line: yield* ask('slice', { citation: omitted.matches[0].citation }),
        range: yield* ask('slice', { citation: `${path}:4990-5010` }),
        once: yield ['unknown type', 'unit 20000 ok', 'unit 18500 ok', 'linker gave', 'compiling tinted unit'].map((pattern) => call('context_grep', { pattern })),
        many: yield* pages('grep', { pattern: 'unit 1[5-9]\\d{3} ok', limit: 1000 }),
      }
      yield bash('cat long.txt')
      const middle = yield* ask('grep', { pattern: 'MIDDLE', caseSensitive: true })
      const long = yield* pages('slice', { citation: middle.matches[0].citation })
      yield bash('cat items.json')
      const json = yield* ask('grep', { pattern: 'disk quota' })
      yield bash(`echo "[funnel: kept 1 of 9 lines. Full text: $PWD/notes.txt (use context_grep)]"; ln -s "$PWD/notes.txt" link.log`)
      const refused = yield ['notes.txt', '../outside.txt', 'link.log'].map((each) => call('context_slice', { citation: `${each}:1` }))
      const forged = yield* ask('grep', { pattern: 'private n.te' })
      return { ...found, path, middle, long, json, refused, forged }
    })
  })

  test('an omitted line is found with no path and with one, and read exactly', () => {
    const { view, omitted, byPath, line, range, path } = run.seen
    expect(view).not.toContain('unit 5000 ok')
    expect(path).toMatch(place)
    expect(omitted).toEqual({ matches: [{ citation: `${path}:5000`, call: expect.stringMatching(/^bash: cat build/), ago: '0 calls', text: LINES[4999] }], total: 1 })
    expect(byPath).toEqual(omitted)
    expect(line.items).toEqual(omitted.matches)
    expect(range.items).toMatchObject([{ citation: `${path}:4990-5010`, text: LINES.slice(4989, 5010).join('\n') }])
  })

  test('a line is one match whether it was shown, cut, coloured, on stderr or in JSON', () => {
    expect(run.seen.once.map((result) => read(result).total)).toEqual([1, 1, 1, 1, 1])
    expect([run.seen.middle.total, run.seen.json.total]).toEqual([1, 1])
  })

  test('pages rebuild a 5,000-match search and a 500 KB line', () => {
    const { many, long } = run.seen
    expect(many.flatMap(({ matches }) => matches.map((match) => match.text))).toEqual(LINES.slice(14_999, 19_999))
    expect(new Set(many.map(({ total }) => total))).toEqual(new Set([5000]))
    expect(long.flatMap(({ items }) => items.map((item) => item.text)).join('')).toBe(LONG_LINE)
    expect(Math.max(...many.map(({ raw }) => raw.length))).toBeLessThanOrEqual(8000)
    expect(Math.max(...long.map(({ raw }) => raw.length))).toBeLessThanOrEqual(32_000)
  })

  test('a path that is no spill is refused, though a notice names it', () => {
    for (const result of run.seen.refused) expect(result).toMatch(/^Error: That path is not a spill/)
    expect(run.seen.forged.total).toBe(0)
  })

  test('its citations hold after a restart, until the file is gone', async () => {
    const { omitted, path } = run.seen
    const { seen } = await play({ home: run.home, workspace: run.workspace, resume: run.sessionId }, function* () {
      const again = [yield* ask('grep', { pattern: 'unit 5000 ok' }), yield* ask('slice', { citation: `${path}:5000` })]
      rmSync(path)
      return [...again, yield* text(call('context_slice', { citation: `${path}:5000` }))]
    })
    const same = [{ citation: omitted.matches[0].citation, text: LINES[4999] }]
    expect(seen).toMatchObject([{ total: 1, matches: same }, { items: same }, expect.stringContaining('is gone')])
  })
})

test("the host's own spill is searched and read in its spill store", async () => {
  const { seen } = await play({ plugins: ['context-proxy'], workspace: workspace() }, function* () {
    yield bash('cat small.txt; exit 1')
    const found = yield* ask('grep', { pattern: 'unit (8001|9350) ok' })
    return { found, line: yield* ask('slice', { citation: found.matches[1].citation }) }
  })
  expect(seen.found).toMatchObject({ total: 2, matches: [{}, { citation: expect.stringMatching(/session-\w{12}.*:1350$/) }] })
  expect(seen.line.items[0].text).toBe('compiling unit 9350 ok')
})

// The oldest host joins the two ends of a result that it cuts without a mark, so the model sees a line that was never printed.
test("what the host's cap left of a line is no match, and a phrase across two lines that it kept is one", async () => {
  const rows = Array.from({ length: 60 }, (_, index) => `row ${index} ${(index < 30 ? 'x' : 'y').repeat(950)} end ${index}`)
  const { seen } = await play({ plugins: ['context-proxy'], workspace: scratchFolder('rows', { 'rows.txt': `${rows.join('\n')}\n` }) }, function* () {
    const view = yield* text(bash('cat rows.txt'))
    const totals = []
    for (const pattern of ['^row \\d+ \\w+ end', 'xxxyyy', '^y+ end \\d+$', 'end 3 row 4']) totals.push((yield* ask('grep', { pattern, limit: 1 })).total)
    return { view, totals }
  })
  expect(seen.view).toContain('(Omitted ')
  expect(seen.totals).toEqual([60, 0, 0, 1])
})
