import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, call, expectInManual, host, pointerIn, scratchFolder } from '../../harness/index.ts'
import { ask, pages, play, text } from './steps.ts'

const CODE = Array.from({ length: 4000 }, (_, n) => `\tif (name === "unit ${n + 1}") return open('C:\\\\units\\\\${n + 1}', /\\d+"\\t/)`)
const CHINESE = Array.from({ length: 3000 }, (_, n) => `第 ${n + 1} 行：配置文件已经读取，没有发现任何问题`)
const BUILD = "seq -f 'compiling unit %g ok' 9000; exit 1"

describe('reading back', () => {
  let seen, workspace
  beforeAll(async () => {
    workspace = scratchFolder('workspace', { 'code.js': CODE.join('\n'), 'zh.txt': CHINESE.join('\n'), 'build.sh': BUILD })
    const run = await play({ plugins: ['funnel', 'context-proxy'], workspace }, function* () {
      const build = pointerIn(yield* text(bash('sh build.sh')))
      const path = pointerIn(yield* text(bash('cat code.js; exit 1')))
      const manual = yield [call('context_grep', { pattern: 'unit [58]000 ok' }), call('context_slice', { citation: `${build}:5000-5002` })]
      const gap = yield* ask('slice', { citation: `${path}:2001-2450` })
      yield call('read', { file_path: 'code.js', offset: 1, limit: 1 })
      yield call('edit', { file_path: 'code.js', old_string: gap.raw.split('\n')[200], new_string: 'edited' })
      const all = yield* pages('slice', { citation: `${path}:1-4000` })
      const chinese = yield* pages('slice', { citation: `${pointerIn(yield* text(bash('cat zh.txt; exit 1')))}:1-3000` })
      return { path, manual, gap, all, chinese }
    })
    seen = run.seen
  })

  test("the manual's examples are real", () => {
    expectInManual('grep', seen.manual[0])
    expectInManual('slice', seen.manual[1])
  })

  test('450 lines of code come in one call, byte for byte, and a line copied from them works in edit', () => {
    expect(seen.gap.raw).toBe(`${JSON.stringify({ citation: `${seen.path}:2001-2450`, call: 'bash: cat code.js; exit 1', ago: '0 calls' })}\n${CODE.slice(2000, 2450).join('\n')}`)
    expect(seen.gap.raw.length).toBeGreaterThan(30_000)
    expect(readFileSync(join(workspace, 'code.js'), 'utf8')).toBe(CODE.with(2199, 'edited').join('\n'))
  })

  test("pages skip and repeat nothing, and the host's cap cuts none, in any script", () => {
    const joined = (list) => list.flatMap(({ items }) => items.map((item) => item.text)).join('\n')
    expect([joined(seen.all), joined(seen.chinese)]).toEqual([CODE.join('\n'), CHINESE.join('\n')])
    expect(seen.all).toHaveLength(Math.ceil(CODE.join('\n').length / 31_700))
  })
})

const SETUPS = [
  ['with funnel', ['funnel', 'context-proxy']],
  ['without funnel', ['context-proxy']],
]

describe.each(host.since('0.2.0') ? SETUPS : [])('on DSH 0.2 %s', (_, plugins) => {
  let seen
  beforeAll(async () => {
    const slow = "seq -f 'early unit %g ok' 60000; until rm go 2>/dev/null; do sleep 0.1; done; seq -f 'late unit %g ok' 60000"
    const run = await play({ plugins, workspace: scratchFolder('workspace', { 'sub/empty': '' }) }, function* () {
      const moved = yield* text(bash(slow, { timeoutMs: 3000 }))
      const early = yield* ask('grep', { pattern: 'early unit 5000 ok' })
      const earlyLine = yield* ask('slice', { citation: early.matches[0].citation })
      yield bash('touch go')
      yield call('job_output', { job_id: /background job ([\w-]+)/.exec(moved)[1], wait: true })
      const both = yield* ask('grep', { pattern: 'unit 5000 ok' })
      yield call('working_directory', { cd: 'sub' })
      const { citation } = (yield* ask('grep', { pattern: 'early unit 5000 ok' })).matches[0]
      const [, file, line] = /(.*):(\d+)$/.exec(citation)
      return { early, earlyLine, both, opened: yield [call('read', { file_path: file, offset: Number(line), limit: 1 }), call('context_slice', { citation })] }
    })
    seen = run.seen
  })

  test('the output of a command that moved to the background is found, each line once', () => {
    expect([seen.early.matches, seen.earlyLine.items]).toMatchObject(Array.from({ length: 2 }, () => [{ text: 'early unit 5000 ok' }]))
    expect(seen.both.matches.map((match) => match.text).toSorted()).toEqual(['early unit 5000 ok', 'late unit 5000 ok'])
  })

  test('read opens the path in a citation after the working directory has moved', () => {
    expect(seen.opened).toEqual(Array(2).fill(expect.stringContaining('early unit 5000 ok')))
  })
})

test('an empty search names a background job until its end has been read', async () => {
  const { seen } = await play({ plugins: ['funnel', 'context-proxy'] }, function* () {
    const job = (yield* text(bash('seq 7000 7002', { run_in_background: true }))).split(' ').at(-1)
    const before = [yield* ask('grep', { pattern: '^7001$' }), yield* ask('query', { text: 'zebra' })]
    yield call('job_output', { job_id: job, wait: true })
    return { job, before, after: [yield* ask('grep', { pattern: '^7001$' }), yield* ask('grep', { pattern: 'zebra' })] }
  })
  for (const answer of seen.before) expect(answer).toMatchObject({ total: 0, note: expect.stringContaining(`job_output first: ${seen.job}.`) })
  expect(seen.after).toMatchObject([{ total: 1 }, { total: 0, note: expect.not.stringContaining('job_output') }])
})
