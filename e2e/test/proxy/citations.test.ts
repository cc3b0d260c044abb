// Citations are made on the oldest DSH, and followed on a newer one, which renumbers the log as it reads it.
import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { bash, call, createHome, dshPlugin, hostNamed, OLDEST_HOST, releasedPlugin, runDsh } from '../../harness/index.ts'
import { ask, play, program, read } from './steps.ts'

/** Every event that has text, as context_query cites it. Three commands, and their outputs, are the same. */
function makeSession(home) {
  return play({ host: hostNamed(OLDEST_HOST), home, env: { DSH_TOOLS_MODE: 'both' }, task: 'The release is called Heron.' }, function* () {
    for (let round = 0; round < 3; round++) yield { ...bash('echo same'), say: 'Once more.' }
    yield program("await tools.bash({ command: 'echo inner', description: 'Run' })")
    yield call('todo_write', { todos: [{ content: 'Ship Heron', status: 'pending' }] })
    return (yield* ask('query', { limit: 50 })).matches
  })
}

/** The first release also listed the host's own messages, which today only a search finds. */
async function follow(old, citations, { withHostMessages = false } = {}) {
  const home = createHome(['context-proxy'])
  cpSync(join(old.home, 'sessions'), join(home, 'sessions'), { recursive: true })
  const { seen } = await play({ home, workspace: old.workspace }, function* () {
    const listed = (yield* ask('query', { session: old.sessionId, limit: old.seen.length })).matches
    const ofHost = withHostMessages ? (yield* ask('query', { session: old.sessionId, types: 'user', text: 'e' })).matches.filter(({ from }) => from) : []
    const today = [...listed, ...ofHost].toSorted((a, b) => a.seq - b.seq).slice(0, old.seen.length)
    return { today, results: yield citations.map((citation) => call('context_slice', { citation })) }
  })
  return seen
}

const seqIn = (result) => (result.startsWith('Error') ? result : read(result).items[0].seq)

describe('after an upgrade of DSH', () => {
  test('each citation finds its own event, though others have the same text', async () => {
    const old = await makeSession(createHome(['context-proxy'], 'headless', hostNamed(OLDEST_HOST)))
    const { today, results } = await follow(old, old.seen.map(({ citation }) => citation))
    expect(today.map((match) => match.text)).toEqual(old.seen.map((match) => match.text))
    expect(today.map(({ seq }) => seq)).not.toEqual(old.seen.map(({ seq }) => seq))
    expect(results.map(seqIn)).toEqual(today.map(({ seq }) => seq))
  })

  test("so does one of a subagent's session, whose log the newer host refuses to read", async () => {
    const others = { 'Look around': [bash('echo same'), bash('echo same'), call('context_query', { text: 'same', types: 'result' })] }
    const script = [call('subagent', { description: 'Look', prompt: 'Look around.', run_in_background: false })]
    const run = await runDsh({ host: hostNamed(OLDEST_HOST), plugins: ['context-proxy'], script, others })
    const [, child] = run.conversations
    const seen = JSON.parse(child.results[2]).matches
    const { today, results } = await follow({ ...run, sessionId: child.sessionId, seen }, seen.map(({ citation }) => citation))
    expect(today[0].text).toContain('Look around.')
    expect(results.map((result) => read(result).items)).toMatchObject([[{ text: 'same\n', seq: seen[0].seq }], [{ text: 'same\n', seq: seen[1].seq }]])
  })

  test('each citation that the first release handed out finds its event, and any other number gives the event that had it, or is refused', async () => {
    const home = createHome([])
    dshPlugin(home, 'headless', ['add', `file:${releasedPlugin('context-proxy')}`], hostNamed(OLDEST_HOST))
    const old = await makeSession(home)
    const citations = old.seen.map(({ citation }) => citation)
    const { today, results } = await follow(old, citations, { withHostMessages: true })
    expect(results.map(seqIn)).toEqual(today.map(({ seq }) => seq))

    const [log] = globSync(join(home, 'sessions/**/*.jsonl'))
    writeFileSync(log, readFileSync(log, 'utf8').replaceAll('citation', 'lost'))
    const unquoted = (await follow(old, citations)).results.map(seqIn)
    const isAmbiguous = (index) => today.some(({ seq }, other) => other !== index && seq === old.seen[index].seq)
    for (const [index, found] of unquoted.entries()) {
      if (typeof found === 'number' && !isAmbiguous(index)) expect(found).toBe(today[index].seq)
      else expect(found).toMatch(new RegExp(`renumbered.*It may mean ${today[index].citation} `))
    }
    expect(new Set(unquoted.map((found) => typeof found))).toEqual(new Set(['number', 'string']))
  })
})
