import { join } from 'node:path'
import { hostFilesNamedIn } from '@dsh-context/shared'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, call, insertPlugin, PROGRAMS_ONLY, scratchFolder, setups, spillPathIn } from '../../harness/index.ts'
import { ask, pages, play, program, text } from './steps.ts'

const REDACTOR = join(import.meta.dirname, 'fixtures/redactor.mjs')
const many = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1))
const KEY = ['-----BEGIN PRIVATE KEY-----', ...many(50, (n) => `MII${'s3cret'.repeat(10)}${n}`), '-----END PRIVATE KEY-----']
const SECRETS = ['  "password": "s3cret",', 'DB_PASS=s3cret', `{"pad": "${'x'.repeat(3000)}", "password": "${'s3cret'.repeat(80)}", "marker": 1}`, ...KEY]
const filler = (count) => many(count, (n) => `compiling unit ${n} of the project with some flags ok`)
/** The secrets are at lines 100,001 to 100,055. The redactor is told to pass this output, as if it had not been shown them. */
const HUGE = [...filler(100_000), ...SECRETS, ...filler(100_000)]

const FILES = {
  'huge.txt': HUGE.join('\n'),
  'hits.txt': many(400, (n) => (n === 390 ? 'hit "password": "s3cret"' : `hit ${n}`)).join('\n'),
  'early-hits.txt': many(400, (n) => (n === 5 ? 'early "password": "s3cret"' : `early ${n}`)).join('\n'),
  // The guard sees these in the part of the host's tail that the host's cap then cuts.
  'seen.txt': [...filler(3000), 'DB_PASS=s3cret-seen', ...KEY.with(1, 'MIIs3cret-seen'), ...filler(550)].join('\n'),
  'end.txt': '\n"password": "s3cret"\n',
}

describe.each(setups([
  ['without funnel', ['context-proxy'], false],
  ['with funnel', ['funnel', 'context-proxy'], false],
  ["without funnel, and outside the host's own plugins", ['context-proxy'], true],
]))('a redactor %s', (_, plugins, outermost) => {
  let run, seen
  const patch = [insertPlugin('redactor', REDACTOR, { outermost, except: 'cat huge.txt' })]

  beforeAll(async () => {
    run = await play({ plugins, patch, workspace: scratchFolder('workspace', FILES) }, function* () {
      const changed = yield* text(bash(outermost ? 'cat seen.txt end.txt' : 'cat seen.txt'))
      // A line of a key's body alone matches no rule, so it leaks if a raw file is searched.
      const afterChange = yield* ask('grep', { pattern: '-seen$' })
      for (const path of hostFilesNamedIn(changed)) yield call('context_grep', { pattern: 'MII', path })
      yield call('grep', { pattern: 'early', path: 'early-hits.txt' })
      const early = yield* ask('grep', { pattern: 'early "pass' })
      yield call('grep', { pattern: 'hit', path: 'hits.txt' })
      const hit = yield* ask('grep', { pattern: 'hit "pass' })
      const hitLine = yield* ask('slice', { citation: hit.matches[0].citation })
      const view = yield* text(bash('cat huge.txt'))
      const path = spillPathIn(view) ?? hostFilesNamedIn(view)[0]
      const lines = yield* ask('grep', { pattern: 'password|DB_PASS|marker', path })
      const key = yield* pages('grep', { pattern: 'PRIVATE KEY|^MII', path, limit: 20 })
      // The first page ends inside the key.
      const slices = yield* pages('slice', { citation: `${path}:99530-100500` })
      return { afterChange, view, early, hit, hitLine, lines, key, slices }
    })
    seen = run.seen
  })

  test('lets no secret reach the model', () => {
    expect(run.results.filter((result) => result !== seen.view && result.includes('s3cret'))).toEqual([])
  })

  test("catches a secret in hit 390 of the host's grep", () => {
    expect([seen.hit.matches, seen.hitLine.items]).toMatchObject(Array.from({ length: 2 }, () => [{ text: expect.stringMatching(/390.*"password": "\[redacted\]"$/) }]))
  })

  test('catches secrets in the middle of a stream of 10 MB: at the start of a line, in a clipped line, and across pages', () => {
    expect(seen.lines.raw.split('\n').slice(2)).toEqual([
      '100001:  "password": "[redacted]",',
      '100002:DB_PASS=[redacted]',
      expect.stringMatching(/^100003:…x{100,200}", "password": "\[redacted\]…$/),
    ])
    expect(seen.key.map(({ matches }) => matches.map((match) => match.text))).toEqual(Array.from({ length: 3 }, () => ['[redacted key]']))
    const [first, second] = seen.slices.map(({ items }) => items[0].text)
    expect([first.slice(-15), second.slice(0, 15)]).toEqual(['\n[redacted key]', '[redacted key]\n'])
    expect(first.startsWith(HUGE.slice(99_529, 100_000).join('\n'))).toBe(true)
    expect(second.slice(15)).toBe(HUGE.slice(100_055, 100_500).join('\n'))
  })

  test('is the last word on a result that it changed, also after a restart', async () => {
    expect(seen.early.total).toBe(1)
    expect(seen.afterChange.total).toBe(0)
    const again = await play({ home: run.home, workspace: run.workspace, resume: run.sessionId }, function* () {
      return yield* ask('grep', { pattern: '-seen$' })
    })
    expect(again.seen.total).toBe(0)
  })
})

test.each(setups([false, true]))("a program's values have only what a redactor of text let through (outermost: %s)", async (outermost) => {
  const patch = [insertPlugin('redactor', REDACTOR, { outermost, except: 'cat huge.txt' }), { id: 'compaction-basic', config: { thresholdRatio: 0.04, retainRatio: 0.001 } }]
  const { seen } = await play({ plugins: ['context-proxy'], task: 'Use this:\nDB_PASS=s3cret', patch, env: PROGRAMS_ONLY, workspace: scratchFolder('workspace', FILES) }, function* () {
    yield program("await tools.bash({ command: 'cat huge.txt', description: 'Run' })")
    yield { ...program('return 1'), say: 'Thinking it over at some length. '.repeat(5000) }
    yield { ...program('return 1'), say: 'And some more of it. '.repeat(250) }
    return yield* text(
      program(`const found = await tools.context_grep({ pattern: '^DB_PASS', context: 1, limit: 1 })
        const { recap } = await tools.context_query({ recap: true })
        const lines = await tools.context_slice({ citation: found.matches[0].citation, before: 1 })
        return JSON.stringify({ found, lines, recap, ranked: await tools.context_query({ text: 'passwords' }) })`),
    )
  })
  const password = '  "password": "[redacted]",'
  expect(seen).not.toContain('s3cret')
  expect(JSON.parse(seen)).toMatchObject({
    found: { total: 2, matches: [{ citation: expect.stringMatching(/:100002$/), text: 'DB_PASS=[redacted]', before: [password] }] },
    lines: { items: [{ text: `${password}\nDB_PASS=[redacted]` }] },
    recap: [{ kind: 'user', text: 'Use this:\nDB_PASS=[redacted]' }, { kind: 'output', call: 'bash: cat huge.txt', status: 'exit code 0' }],
    ranked: { ranked: true, matches: [{ text: expect.stringContaining(password) }] },
  })
})
