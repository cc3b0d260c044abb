import { appendFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import zlib from 'node:zlib'
import { expect, test, vi } from 'vitest'
import { scratchFolder } from '../../../e2e/harness/scratch.ts'
import { workspaceSessions } from '../src/history/access.ts'
import { numbered, setUp, texts } from './support/fixture.ts'

async function withStoredSession(config?) {
  const store = scratchFolder('store')
  const writer = await setUp({ store })
  const save = (text) => (writer.log.user(text), writer.host.ctx.get('sessions').flush(writer.log.session))
  await save('decision one')
  await setTimeout(2)
  const reader = await setUp({ store, config, workspace: writer.host.workspace })
  return { ...reader, save, storedId: writer.log.session.id, header: writer.log.session.header, persistence: Object.getPrototypeOf(reader.host.ctx.get('sessionPersistence')) }
}

test('a workspace search covers the 20 newest sessions, oldest match first, and says so', async () => {
  const { host, log } = await setUp()
  for (const [index, text] of numbered(25, (n) => `decision ${n}`).entries()) {
    host.session({ createdAt: index + 1 }).user(text)
    await setTimeout(2)
  }
  const pages = await host.pages(log, 'context_query', { text: 'decision', session: 'workspace', limit: 4 })
  expect(pages.flatMap(texts)).toEqual(numbered(19, (n) => `decision ${n + 6}`))
  expect(pages[0].note).toContain('20 newest of 26')
})

test('what a fork inherited is one match in the workspace, and equal messages of two sessions are two', async () => {
  const { host, log, query, grep } = await setUp()
  log.user('shared decision')
  await setTimeout(2)
  host.session({ parentSession: log.session.id }, log.session.events).user('shared decision')
  expect((await query({ text: 'decision', session: 'workspace' })).total).toBe(2)
  expect((await grep({ pattern: 'decision', session: 'workspace' })).total).toBe(2)
})

test('a stored session is read once, and again only when another process has added to it', async () => {
  const { query, save, storedId } = await withStoredSession()
  const reads = vi.spyOn(zlib, 'createZstdDecompress')
  const [{ citation }] = (await query({ text: 'decision', session: storedId })).matches
  for (const session of ['workspace', citation.split(':')[1], storedId.slice(8, 16)]) expect((await query({ text: 'decision', session })).total).toBe(1)
  expect(reads).toHaveBeenCalledTimes(1)
  await save('decision two')
  expect((await query({ text: 'decision', session: 'workspace' })).total).toBe(2)
  reads.mockRestore()
})

test('a stored log that was cut off in the middle of a write gives what the host can recover', async () => {
  const { query, storedId, header, host } = await withStoredSession()
  appendFileSync(host.ctx.get('sessionPersistence').locate(header).path, zlib.zstdCompressSync('{"type":"user/message","seq":1}\n').subarray(0, 12))
  expect(texts(await query({ text: 'decision', session: storedId }))).toEqual(['decision one'])
})

test('a workspace search that runs out of time answers with what it has, marked as partial', async () => {
  const { log, query, storedId, persistence } = await withStoredSession({ timeoutMs: 3000 })
  vi.spyOn(persistence, 'locate').mockReturnValueOnce(undefined)
  const reads = vi.spyOn(persistence, 'inspect').mockReturnValue(new Promise(() => {}))
  log.user('decision of mine')
  const found = await query({ text: 'decision', session: 'workspace' })
  expect(found).toMatchObject({ total: 1, totalIsLowerBound: true, note: expect.stringContaining('Partial: 1 of 2') })
  await expect(query({ session: storedId })).rejects.toThrow('timed out after 3000 ms')
  reads.mockRestore()
})

test('a live session is read on its first call only, parallel calls included, and let go with its last reader', async () => {
  const { host, log } = await setUp()
  const reads = vi.spyOn(log.session, 'events', 'get')
  const child = () => host.session({ parentSession: log.session.id })
  const ask = (caller) => host.ask(caller, 'context_query', { text: 'rule', session: 'parent' })
  log.user('rule one')
  expect(reads).not.toHaveBeenCalled()
  const first = child()
  await Promise.all([ask(first), ask(first)])
  log.user('rule two')
  expect((await ask(first)).total).toBe(2)
  expect(reads).toHaveBeenCalledTimes(1)
  first.end()
  await ask(child())
  expect(reads).toHaveBeenCalledTimes(2)
  reads.mockRestore()
})

test('sessions are of one workspace however their drive letter is cased', async () => {
  const headers = ['C:\\app', 'c:\\app', 'D:\\app'].map((cwd, index) => ({ id: `session-${index}`, cwd, createdAt: 0 }))
  const sessionQuery = { listSessions: async () => headers.map((header) => ({ header })) }
  const call = { caller: headers[0], signal: new AbortController().signal, service: () => sessionQuery }
  expect(await workspaceSessions(call)).toEqual(headers.slice(0, 2))
})
