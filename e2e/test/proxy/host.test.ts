import { renameSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { call, createHome, host, LIVE_RELOAD, runDsh, stageEdit, userPatchPath } from '../../harness/index.ts'
import { ask, pages, play, read } from './steps.ts'

const plugins = ['context-proxy']
// The host will not boot while a row waits for a service, so the rows that need one go with it.
const ROWS = { sessionQuery: ['session-query-sqlite'], subprocess: ['subprocess', 'bash-sandbox', 'permission', 'tool-bash', 'tool-fs-search'] }

test.each([['sessionQuery'], ['subprocess'], ['sessionQuery', 'subprocess']].map((missing) => [missing]))(
  'without %s the plugin loads, and each call answers or fails cleanly',
  async (missing) => {
    const patch = missing.flatMap((service) => ROWS[service]).map((id) => ({ id, disabled: true }))
    const script = [[call('context_query', { text: 'zebra' }), call('context_slice', { seq: 0, after: 1 }), call('context_grep', { pattern: 'zebra' })]]
    const { results } = await runDsh({ plugins, patch, script, task: 'Count the zebras.' })
    const expected = missing.includes('sessionQuery') ? /^Error: This host has no sessionQuery/ : /Count the zebras/
    expect(results).toEqual(Array(3).fill(expect.stringMatching(expected)))
    expect(results[2]).toMatch(/no (sessionQuery|subprocess) service/)
  },
)

test('pages rebuild a 200,000-character event while the session grows', async () => {
  const command = `true # ${'é"🚀\\ '.repeat(33_400)}`
  const { seen } = await play({ plugins }, function* () {
    yield call('write', { file_path: 'big.txt', content: command })
    return yield* pages('slice', { seq: (yield* ask('query', { tool: 'write', types: 'tool/call' })).matches[0].seq })
  })
  expect(seen.at(-1).items[1]).toMatchObject({ type: 'tool/result', text: expect.stringContaining('Created file') })
  expect(seen.map(({ items }) => items[0].text).join('')).toBe(`write\n${JSON.stringify({ file_path: 'big.txt', content: command })}`)
  expect(Math.max(...seen.map(({ raw }) => raw.length))).toBeLessThanOrEqual(32_000)
})

test('a misspelt key is refused by its name, which before DSH 0.2 stops the boot', async () => {
  const { exitCode, stderr } = await runDsh({ plugins, script: [], patch: [{ id: 'dsh-context-proxy', config: { maxResultChar: 900 } }], mayFail: true })
  expect([exitCode === 0, stderr]).toEqual([host.since('0.2.0'), expect.stringContaining('maxResultChar')])
})

test('an empty config gives the defaults, and an edit takes effect while the host runs', async () => {
  const home = createHome(plugins)
  writeFileSync(userPatchPath(home), '- id: dsh-context-proxy\n  config:\n')
  const edit = stageEdit(home, 'dsh-context-proxy', { maxResultChars: 500, grepMaxBytes: 9000 })
  const slice = call('context_slice', { seq: 0, after: 1 })
  async function editAndSlice() {
    renameSync(edit.staged, edit.target)
    await edit.applied()
    return slice
  }
  const { results } = await runDsh({ home, patch: [edit.patchRow, ...LIVE_RELOAD], task: 'word '.repeat(1000), script: [slice, editAndSlice] })
  expect(results[0].length).toBeGreaterThan(5000)
  expect(results[1].length).toBeLessThanOrEqual(500)
  expect(read(results[1])).toHaveProperty('next')
})
