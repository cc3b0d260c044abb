import { readdirSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { setUp, texts } from './support/fixture.ts'
import { noticeFor } from './support/log.ts'

afterEach(() => {
  vi.restoreAllMocks()
  vi.doUnmock('@vscode/ripgrep')
})

/** A search of a coloured spill, all of which is piped to ripgrep. `interrupt` runs as soon as that process exists. */
async function interrupted(interrupt, config?) {
  const { host, log, grep } = await setUp({ config })
  const path = host.spill('\x1b[32mok\x1b[0m a line that passes\n'.repeat(500_000))
  await grep({ pattern: 'warm', path: host.spill('up') })
  const subprocess = Object.getPrototypeOf(host.ctx.get('subprocess'))
  const { spawn } = subprocess
  const [pids, controller, handles] = [[], new AbortController(), readdirSync('/dev/fd').length]
  vi.spyOn(subprocess, 'spawn').mockImplementation(function (spec) {
    const child = spawn.call(this, spec)
    pids.push(child.pid)
    if (child.stdin) setImmediate(() => interrupt({ host, controller, pid: child.pid }))
    return child
  })
  const outcome = await host.call(log, 'context_grep', { pattern: '\\d\\d', path }, controller.signal)
  for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow('ESRCH')
  await vi.waitFor(() => expect(readdirSync('/dev/fd').length).toBeLessThanOrEqual(handles), 5000)
  expect(outcome.isError).toBe(true)
  return { text: outcome.text, host, log, path }
}

test('a cancelled search leaves no process or handle', async () => {
  expect((await interrupted(({ controller }) => controller.abort())).text).toContain('cancelled')
})

test('unloading the plugin in mid-search leaves no process, handle or tool', async () => {
  const { text, host } = await interrupted((world) => world.host.plugin.dispose())
  expect(text).toContain('Try the call again')
  expect(host.ctx.get('tools').schemas()).toEqual([])
})

test('a config edit in mid-search stops it, and the next call follows the new config', async () => {
  const { host, log, path } = await interrupted((world) => world.host.plugin.update({ maxResultChars: 500 }))
  await host.plugin.await()
  const { text, isError } = await host.call(log, 'context_slice', { citation: path })
  expect([isError, text.length <= 500]).toEqual([false, true])
})

test('a killed ripgrep is an error, never an empty result', async () => {
  expect((await interrupted(({ pid }) => process.kill(pid, 'SIGKILL'))).text).toContain('ripgrep was killed by SIGKILL')
})

test.each([
  ['its package', () => Promise.reject(new Error('Cannot find package'))],
  ['its binary', () => ({ rgPath: '/nonexistent/rg' })],
])('without ripgrep (%s) the literal scan answers and says what it left out', async (_, factory) => {
  vi.doMock('@vscode/ripgrep', factory)
  const { host, log, grep, slice } = await setUp()
  const path = host.spill('kept error\nhidden error\n')
  log.bash(`${noticeFor(path)}\nkept error`)
  const note = expect.stringMatching(/Spill files were not searched.*ripgrep is missing/)
  expect(await grep({ pattern: 'error' })).toMatchObject({ matches: [{ text: 'kept error' }], totalIsLowerBound: true, note })
  await expect(grep({ pattern: 'error', path })).rejects.toThrow('context_slice')
  expect(texts(await slice({ citation: `${path}:2` }))).toEqual(['hidden error'])
})

test('a service that arrives after the plugin is used by the next call', async () => {
  const { host, log, query, grep } = await setUp({ without: ['sessionQuery', 'subprocess'] })
  const path = host.spill('text\n')
  log.user('hello')
  await expect(query({ text: 'hello' })).rejects.toThrow('no sessionQuery')
  await expect(grep({ pattern: 'text', path })).rejects.toThrow('no subprocess')
  await host.mount('subprocess-local')
  expect(texts(await grep({ pattern: 'text', path }))).toEqual(['text'])
  await host.mount('session-query-sqlite', { path: ':memory:', openAt: 'never' })
  expect(texts(await query({ text: 'hello' }))).toEqual(['hello'])
})
