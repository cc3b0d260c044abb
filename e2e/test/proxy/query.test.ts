import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, call, expectInManual, insertPlugin, PROGRAMS_ONLY, scratchFolder } from '../../harness/index.ts'
import { ask, play, program, text } from './steps.ts'

const TASK = 'Speed up the importer. Commit messages must begin with PERF-812.'

describe('in its own words', () => {
  let seen
  beforeAll(async () => {
    const workspace = scratchFolder('workspace', { 'AGENTS.md': 'Format the code with prettier.', 'cover.sh': 'echo "Total coverage: $1%"' })
    ;({ seen } = await play({ plugins: ['funnel', 'context-proxy'], task: TASK, workspace }, function* () {
      yield bash('sh cover.sh 71')
      yield bash('sh cover.sh 84')
      yield bash("seq -f 'compiling unit %g ok' 30000 | sed '15000s/ok/using the legacy ledger schema/'")
      return {
        rule: yield* text({ ...call('context_query', { text: 'commit message format' }), say: 'Let me look for the commit message format.' }),
        call: yield* text(call('context_query', { text: 'cover.sh', order: 'newest' })),
        figures: yield* ask('query', { text: 'Total coverage' }),
        spilled: yield* ask('query', { text: 'Which units use an old schema for the ledgers?' }),
        nothing: yield* ask('query', { text: 'kubernetes ingress' }),
      }
    }))
  })

  test("a rule is found before the host's own messages, though the model said the phrase as it asked", () => {
    expect(JSON.parse(seen.rule)).toMatchObject({ ranked: true, matches: [{ text: TASK }], note: expect.stringContaining('No exact match') })
    expectInManual('query-ranked', seen.rule.replace(/,"total":\d+/, ',…'))
  })

  test('a call comes with the start of its result, and a result with its call and its age', () => {
    expect(JSON.parse(seen.call).matches.map(({ result }) => result.text.trim())).toEqual(['Total coverage: 84%', 'Total coverage: 71%'])
    expect(seen.figures.matches).toMatchObject([
      { call: 'bash: sh cover.sh 71', ago: expect.stringMatching(/^2 calls/) },
      { call: 'bash: sh cover.sh 84', ago: expect.stringMatching(/^1 call/) },
    ])
  })

  test('a line of a long output is found, and words that occur nowhere are not', () => {
    expect(seen.spilled.matches.slice(0, 2).map((match) => match.text).join()).toContain('compiling unit 15000 using the legacy ledger schema')
    expect(seen.nothing).toMatchObject({ matches: [], note: expect.stringContaining('session "workspace"') })
  })
})

test("where the model only writes programs, a search finds their calls' output, and never the program that searches", async () => {
  const search = (args) => text(program(`return await tools.context_query(${JSON.stringify(args)})`))
  const { seen } = await play({ plugins: ['context-proxy'], env: PROGRAMS_ONLY }, function* () {
    yield program("await tools.bash({ command: 'echo The ledger lives on port $((5400+33))', description: 'Run' })")
    const exact = [yield* search({ text: 'port 5433' }), yield* search({ text: 'port 5433', types: 'tool/ptc-dispatch' })]
    return [...exact, yield* search({ text: 'living on 5433' }), yield* search({ text: 'kubernetes ingress' })].map((result) => JSON.parse(result))
  })
  const dispatch = { type: 'tool/code-dispatch', call: expect.stringMatching(/^bash: echo/), text: expect.stringContaining('port 5433') }
  for (const exact of seen.slice(0, 2)) expect(exact).toMatchObject({ total: 1, matches: [dispatch] })
  expect(seen[2].matches[0]).toMatchObject(dispatch)
  expect(seen[2].matches.filter((match) => match.text.includes('context_query'))).toEqual([])
  expect(seen[3].matches).toEqual([])
})

test.each([[['context-proxy']], [['funnel', 'context-proxy']]])('with %j, a redactor catches secrets in spilled lines that it had never seen', async (plugins) => {
  const key = ['-----BEGIN PRIVATE KEY-----', ...Array.from({ length: 48 }, (_, n) => `SECRET/${n}/`.padEnd(64, 'A')), '-----END PRIVATE KEY-----']
  const secrets = ['vault login {"password": "SECRET-1"} accepted', `${'pad '.repeat(80)}staging mirror {"password": "${'SECRET-2 '.repeat(60)}"}`, 'database of invoices', 'DB_PASS=SECRET-3', 'signing certificate', ...key]
  const filler = 'an ordinary line of output\n'.repeat(200_000)
  const workspace = scratchFolder('workspace', { 'big.log': `${filler}${secrets.join('\n')}\n${filler}` })
  const patch = [insertPlugin('redactor', join(import.meta.dirname, 'fixtures/redactor.mjs'))]
  const { seen, allRequests } = await play({ plugins, workspace, patch }, function* () {
    yield bash('cat big.log')
    const found = []
    for (const words of ['login to the vault', 'mirror for staging', 'invoice database', 'certificate to sign']) found.push(yield* ask('query', { text: words }))
    return found.map(({ matches }) => matches.map((match) => match.text).join('\n'))
  })
  expect(JSON.stringify(allRequests)).not.toContain('SECRET')
  const marks = ['login {"password": "[redacted]"} accepted', 'mirror {"password": "[redacted]', 'DB_PASS=[redacted]', 'certificate\n[redacted key]']
  expect(seen).toEqual(marks.map((mark) => expect.stringContaining(mark)))
})
