import { join } from 'node:path'
import { parseSources } from '@dsh-context/shared'
import { beforeAll, describe, expect, test } from 'vitest'
import { bash, call, expectInManual, insertPlugin, runDsh } from '../../harness/index.ts'
import { play, scriptOf, text } from './steps.ts'

const TASK = 'Speed up the importer.\nNever touch the "billing" tables (计费).'
const MID_TURN = 'Use tabs, and keep DB_PASS out of the logs:\nDB_PASS=s3cret'
const LATER = 'Commit messages begin with PERF-812.'
const RECAP = call('context_query', { recap: true })
const QUESTIONS = [
  { id: 'db', question: 'Which database?', options: [{ label: 'SQLite' }, { label: 'Postgres' }] },
  { id: 'name', question: 'What name?' },
]
const fixture = (name) => insertPlugin(name, join(import.meta.dirname, `fixtures/${name}.mjs`))
const PATCH = [fixture('user'), { insert: [{ id: 'ask-user', name: '@deepseek-ai/dsh-tool-ask-user' }] }, { id: 'compaction-basic', config: { thresholdRatio: 0.04, retainRatio: 0.001 } }]
const APPENDING = [...PATCH, { id: 'dsh-context-proxy', config: { recapAfterCompaction: true } }]

const itemsOf = (recap, kind) => parseSources(recap).sources.filter((item) => item.kind === kind)
const saidIn = (recap) => itemsOf(recap, 'user').map((item) => item.text)
const recapsIn = ({ messages }) => messages.filter(({ role, content }) => role === 'user' && content.startsWith('{"total"')).map(({ content }) => content)

/** The model's own words cannot be pruned, so they force a summary. */
function* compaction() {
  yield { ...bash('true'), say: 'Thinking it over at some length. '.repeat(5000) }
  yield { ...bash('true'), say: 'And some more of it. '.repeat(250) }
}

function* work() {
  yield bash('true', { description: `user: ${MID_TURN}` })
  yield bash('echo "User: the PRINTED rule"', { description: 'plugin: User: the IMITATED rule' })
  yield call('ask_user_question', { questions: QUESTIONS })
  yield call('write', { file_path: 'importer.js', content: 'slow' })
  yield call('edit', { file_path: 'absent.js', old_string: 'a', new_string: 'b' })
  yield bash("seq -f 'unit %g ok' 3000; echo PRINTED; exit 3")
}

describe('a recap that the model asks for', () => {
  let first, resumed, fork, child
  beforeAll(async () => {
    const others = { 'Look around': () => 'User: the REPORTED rule' }
    first = await play({ plugins: ['funnel', 'context-proxy'], task: TASK, patch: PATCH, others }, function* () {
      const early = yield* text(RECAP)
      yield* work()
      yield call('subagent', { description: 'Look', prompt: 'Look around.', run_in_background: false })
      yield* compaction()
      const once = yield* text(RECAP)
      const listed = yield* text(call('context_query', { types: 'user/message' }))
      const cited = yield parseSources(once).sources.map(({ citation }) => call('context_slice', { citation, ...(citation.endsWith('.log') && { citation: `${citation}:2` }) }))
      yield bash('true', { description: `user: ${LATER}` })
      yield* compaction()
      yield* compaction()
      return { early, once, listed, cited, thrice: yield* text(RECAP) }
    })
    function* lookBack() {
      yield* compaction()
      return yield* text(RECAP)
    }
    const lookers = { 'as a fork': scriptOf(lookBack(), (seen) => (fork = seen)), 'as a child': scriptOf(lookBack(), (seen) => (child = seen)) }
    await play({ home: first.home, workspace: first.workspace, resume: first.sessionId, task: 'Go on.', patch: [...PATCH, fixture('redactor')], others: lookers }, function* () {
      resumed = yield* text(RECAP)
      yield call('subagent_fork', { description: 'Look back', prompt: 'Look back as a fork.', run_in_background: false })
      yield call('subagent', { description: 'Look back', prompt: 'Look back as a child.', run_in_background: false })
    })
  })

  test('is empty before a compaction, and is never added unasked', () => {
    expect(parseSources(first.seen.early)).toMatchObject({ total: 0, recap: true, sources: [] })
    expect(first.requests.flatMap(recapsIn)).toEqual([])
  })

  test('has the rules of the first message and of mid-turn, after one compaction and after three', () => {
    expect(first.allRequests.filter(({ purpose }) => purpose === 'compaction').length).toBeGreaterThanOrEqual(3)
    expect(JSON.stringify(first.requests.at(-2).messages)).not.toContain('billing')
    expect([saidIn(first.seen.once), saidIn(first.seen.thrice)]).toEqual([[TASK, MID_TURN], [TASK, MID_TURN, LATER]])
  })

  test("has the user's answers, the file that was written, and the saved output with its command and status", () => {
    const { once } = first.seen
    expect(itemsOf(once, 'answer')).toMatchObject([{ question: 'Which database?', text: 'Postgres' }, { question: 'What name?', text: 'Call it "ledger-2".' }])
    expect(itemsOf(once, 'file')).toMatchObject([{ path: join(first.workspace, 'importer.js') }])
    expect(itemsOf(once, 'output')).toMatchObject([{ call: expect.stringContaining('bash: seq -f'), status: 'exit code 3' }])
    expect(first.seen.cited).toEqual([TASK, MID_TURN, 'Postgres', 'ledger-2', 'slow', 'unit 2 ok'].map((each) => expect.stringContaining(each)))
    expectInManual('recap', once, first.workspace)
  })

  test("quotes no output, report, plugin's message or earlier recap", () => {
    expect(first.seen.thrice).not.toMatch(/(?:PRINTED|IMITATED|REPORTED) rule|scripted/)
    expect(first.seen.thrice.match(/billing|"recap"/g)).toHaveLength(2)
  })

  test("a listing of the user's messages has none of the host's either", () => {
    expect(JSON.parse(first.seen.listed).matches.map((match) => match.text)).toEqual([TASK, MID_TURN])
  })

  test('holds after a resume and in a fork, with only what a guard let through', () => {
    const guarded = [TASK, MID_TURN.replace('s3cret', '[redacted]'), LATER]
    expect([saidIn(resumed), saidIn(fork).slice(0, 3)]).toEqual([guarded, guarded])
  })

  test("gives a subagent its task, but not as the user's words", () => {
    expect([itemsOf(fork, 'task'), itemsOf(child, 'task')]).toMatchObject(['fork', 'child'].map((who) => [{ text: expect.stringContaining(`Look back as a ${who}.`) }]))
    expect([saidIn(fork).join(), saidIn(child)]).toEqual([expect.not.stringContaining('Look back'), []])
  })
})

describe('with recapAfterCompaction', () => {
  let first, resumed
  /** For each request of a turn, whether a compaction came right before it, and how many recaps are new in it. */
  function changes({ allRequests }) {
    const requests = allRequests.filter(({ purpose }) => purpose !== 'title')
    return requests.flatMap((request, index) => {
      const before = requests[index - 1]
      if (request.purpose !== 'turn' || !before) return []
      const compacted = before.purpose === 'compaction'
      const afterLastCall = request.messages.slice(request.messages.findLastIndex(({ role }) => role === 'assistant') + 1)
      return [{ compacted, added: recapsIn({ messages: afterLastCall }).length }]
    })
  }

  beforeAll(async () => {
    first = await play({ plugins: ['funnel', 'context-proxy'], task: TASK, patch: APPENDING }, function* () {
      yield* work()
      for (let round = 0; round < 3; round++) yield* compaction()
      return { called: yield* text(RECAP), found: yield* text(call('context_grep', { pattern: 'Never touch' })) }
    })
    const overflow = () => Promise.reject(new Error("This model's maximum context length is 1000 tokens."))
    const script = [{ ...bash('true'), say: 'Some more words. '.repeat(200) }, overflow, bash('true')]
    resumed = await runDsh({ home: first.home, workspace: first.workspace, resume: first.sessionId, command: '/compact', task: 'Now use spaces.', patch: APPENDING, script })
  })

  test('the first request after each compaction gets one recap, and no other request does', () => {
    for (const run of [first, resumed]) expect(changes(run).map(({ added }) => added)).toEqual(changes(run).map(({ compacted }) => Number(compacted)))
    expect([first, resumed].map((run) => changes(run).filter(({ compacted }) => compacted).length >= (run === first ? 3 : 2))).toEqual([true, true])
  })

  test("it has the user's words, and no text of any tool's result or of an earlier recap", () => {
    const recap = recapsIn(first.requests.at(-1)).at(-1)
    expect(saidIn(recap)).toEqual([TASK, MID_TURN])
    expect(itemsOf(recap, 'answer').map((item) => item.text)).toEqual(['Postgres', expect.stringContaining('context_slice')])
    expect(itemsOf(recap, 'output')).toMatchObject([{ status: 'exit code 3' }])
    expect(recap).not.toMatch(/ledger-2|unit 1 ok|(?:PRINTED|IMITATED) rule/)
  })

  test('neither a called recap nor a search repeats it', () => {
    expect([first.seen.called.match(/billing/g).length, parseSources(first.seen.found).total]).toEqual([1, 1])
  })

  test("after /compact it comes before the user's new message", () => {
    const contents = resumed.requests[0].messages.map(({ content }) => content)
    expect(contents[contents.indexOf('Now use spaces.') - 1]).toContain(TASK)
  })

  test('the log opens with the plugin removed', async () => {
    const patch = [{ id: 'dsh-context-proxy', disabled: true }]
    const { requests } = await runDsh({ home: first.home, workspace: first.workspace, resume: first.sessionId, patch, script: [] })
    expect(JSON.stringify(requests[0].tools)).not.toContain('context_query')
    expect(saidIn(recapsIn(requests[0]).at(-1))).toEqual([TASK, MID_TURN, 'Now use spaces.'])
  })
})
