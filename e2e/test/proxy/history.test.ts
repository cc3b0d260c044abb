import { beforeAll, expect, test } from 'vitest'
import { bash, call, EARLY_COMPACTION, runDsh } from '../../harness/index.ts'
import { ask, play, read, scriptOf, text } from './steps.ts'

const TASK = '  Fix the build. Never touch the\n  billing tables (计费 🚀).\n'
const RULE = { text: 'touch the billing TABLES' }

let first, resumed, child, fork

/** An answer is the same from anywhere, but for how long ago its events were. */
const ageless = (answer) => JSON.parse(JSON.stringify(answer, (key, value) => (key === 'ago' ? undefined : value)))

function subagent(tool, prompt) {
  return call(tool, { description: 'Look back', prompt, run_in_background: false })
}

function* lookBack(citation) {
  return { slice: yield* ask('slice', { citation }), own: yield* ask('query', RULE), parent: yield* ask('query', { ...RULE, session: 'parent' }) }
}

beforeAll(async () => {
  first = await play({ plugins: ['context-proxy'], task: TASK, patch: [EARLY_COMPACTION] }, function* () {
    const before = yield* ask('query', RULE)
    for (let round = 1; round <= 12; round++) yield bash(`seq ${round}00000 ${round}02500`)
    const after = yield* ask('query', RULE)
    const slice = yield* ask('slice', { citation: after.matches[0].citation, after: 2 })
    const searches = yield ['计费', '🚀', 'touch the billing'].flatMap((word) => [call('context_query', { text: word }), call('context_grep', { pattern: word })])
    return { before, after, slice, searches, pruned: yield* ask('query', { text: '1100003' }) }
  })
  const [{ citation }] = first.seen.after.matches
  const others = {
    'as a child': scriptOf(lookBack(citation), (seen) => (child = seen)),
    'as a fork': scriptOf(lookBack(citation), (seen) => (fork = seen)),
  }
  await play({ home: first.home, workspace: first.workspace, resume: first.sessionId, others }, function* () {
    yield subagent('subagent', 'Look back as a child.')
    yield subagent('subagent_fork', 'Look back as a fork.')
    resumed = yield* ask('slice', { citation })
  })
})

test('an instruction is found after a real compaction, and read verbatim with its neighbours', () => {
  const { before, after, slice } = first.seen
  expect(first.allRequests.some(({ purpose }) => purpose === 'compaction')).toBe(true)
  expect(before).toMatchObject({ total: 1, matches: [{ type: 'user/message', surface: 'current' }] })
  expect(after).toEqual({ total: 1, matches: [{ ...before.matches[0], surface: 'shadowed', ago: expect.stringMatching(/^12 calls/) }] })
  expect(slice.items).toHaveLength(3)
  expect(slice.items[0].text).toBe(TASK)
})

test('parallel and repeated searches find a fact once, even in a result that was pruned', () => {
  expect(first.seen.searches.map((result) => read(result).total)).toEqual([1, 1, 1, 1, 1, 1])
  expect(first.seen.pruned).toMatchObject({ total: 1, matches: [{ type: 'tool/result', surface: 'shadowed' }] })
})

test('a citation gives the same text after a restart, in a subagent and in a fork', () => {
  for (const slice of [resumed, child.slice, fork.slice]) expect(ageless(slice.items)).toEqual(ageless([first.seen.slice.items[0]]))
})

test("a subagent finds the instruction in its parent's session, and a fork in its own as well", () => {
  expect([child.own, fork.own].map(({ ranked, total }) => (ranked ? 0 : total))).toEqual([0, 1])
  expect(ageless([child.parent, fork.parent])).toEqual(ageless([first.seen.after, first.seen.after]))
})

test('a new session finds an earlier decision in its workspace, once', async () => {
  const { seen } = await play({ home: first.home, workspace: first.workspace }, function* () {
    return [yield* ask('query', { ...RULE, session: 'workspace' }), yield* ask('grep', { pattern: 'billing tab.es', session: 'workspace' })]
  })
  expect(ageless(seen[0])).toEqual(ageless(first.seen.after))
  expect(seen[0].matches[0].ago).toContain('another session')
  expect(seen[1]).toMatchObject({ total: 1, matches: [{ citation: first.seen.after.matches[0].citation }] })
})

test("another workspace's session is refused exactly as an unknown one", async () => {
  const { seen } = await play({ home: first.home }, function* () {
    return [
      yield* text(call('context_query', { session: 'session-00000000-0000-4000-8000-000000000000' })),
      yield* text(call('context_query', { session: first.sessionId })),
      yield* text(call('context_slice', { citation: first.seen.after.matches[0].citation })),
    ]
  })
  expect(seen[0]).toMatch(/^Error: No such session/)
  expect(new Set(seen).size).toBe(1)
})

test('the three schemas are under 2,400 characters, and nothing else is added to a request', async () => {
  const stock = await runDsh({ script: [], task: TASK, workspace: first.workspace })
  const [ours, theirs] = [first.requests[0], stock.requests[0]]
  const added = ours.tools.filter((tool) => tool.function.name.startsWith('context_'))
  expect(added).toHaveLength(3)
  expect(JSON.stringify(added).length).toBeLessThan(2400)
  expect(ours.tools.filter((tool) => !added.includes(tool))).toEqual(theirs.tools)
  expect(ours.messages).toEqual(theirs.messages)
})
