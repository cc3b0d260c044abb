import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { CHUNK_CHARS, textOf } from '../src/text/text.ts'
import { leaseName } from '../src/spill/lease.ts'
import { sweep } from '../src/spill/retention.ts'
import { spillContent } from '../src/spill/source.ts'
import { SpillStore } from '../src/spill/store.ts'

const ROOMY = { spillMaxBytes: 2 ** 30, spillMaxDays: 30 }
const FILE = '0123abcd-1-bash.log'
let workspace, root

beforeEach(() => {
  workspace = mkdtempSync(join(tmpdir(), 'funnel-spill-'))
  root = join(workspace, '.dsh-funnel')
})
afterEach(() => rmSync(workspace, { recursive: true }))

const content = (text, stderr) => spillContent({ text: textOf(text), stderr: stderr && textOf(stderr) })

function oldSession(name, days, more = () => {}) {
  mkdirSync(join(root, name), { recursive: true })
  writeFileSync(join(root, name, FILE), 'x'.repeat(100))
  more(join(root, name))
  const then = new Date(Date.now() - days * 86_400_000)
  for (const path of [join(root, name, FILE), join(root, name)]) utimesSync(path, then, then)
}

test('a spill holds both streams exactly, with an emoji across the edge of a chunk', async () => {
  const stdout = `${'a'.repeat(CHUNK_CHARS - 1)}😀`
  const both = await content(stdout, '错误')
  const saved = readFileSync(await new SpillStore(workspace, ROOMY).save('s', FILE, both))
  expect(saved.toString()).toBe(`${stdout}\n[stderr]\n错误`)
  expect(both.bytes).toBe(saved.length)
})

test('a spill is never overwritten', async () => {
  const store = new SpillStore(workspace, ROOMY)
  const path = await store.save('s', FILE, await content('first'))
  await expect(store.save('s', FILE, await content('second'))).rejects.toThrow('EEXIST')
  expect(readFileSync(path, 'utf8')).toBe('first')
})

test('a .gitignore that came with a repository is made to ignore everything', async () => {
  mkdirSync(root)
  writeFileSync(join(root, '.gitignore'), '*\n!*.log')
  await new SpillStore(workspace, ROOMY).save('s', FILE, await content('text'))
  expect(readFileSync(join(root, '.gitignore'), 'utf8')).toBe('*\n!*.log\n*\n')
})

test('sessions in use share the quota, also when they write at once', async () => {
  const tight = { ...ROOMY, spillMaxBytes: 250 }
  const hundred = await content('x'.repeat(100))
  const store = new SpillStore(workspace, tight)
  const saves = await Promise.allSettled(['a', 'b', 'c'].map((session) => store.save(session, FILE, hundred)))
  expect(saves.filter(({ status }) => status === 'fulfilled')).toHaveLength(2)
  await expect(new SpillStore(workspace, tight).save('d', FILE, hundred)).rejects.toThrow('spillMaxBytes')
  await store.release()
  await expect(new SpillStore(workspace, tight).save('d', FILE, hundred)).resolves.toContain(FILE)
})

test('one session counts what another has just written', async () => {
  const [a, b] = [0, 1].map(() => new SpillStore(workspace, { ...ROOMY, spillMaxBytes: 250 }))
  const hundred = await content('x'.repeat(100))
  await a.save('a', FILE, hundred)
  await b.save('b', FILE, hundred)
  await expect(a.save('a', `f${FILE.slice(1)}`, hundred)).rejects.toThrow('spillMaxBytes')
})

test('retention drops what is too old, then the longest idle, and only files of our layout', async () => {
  writeFileSync(join(workspace, 'precious'), '')
  oldSession('0000000a', 31, (folder) => {
    writeFileSync(join(folder, 'notes.txt'), '')
    symlinkSync(join(workspace, 'precious'), join(folder, 'ffffffff-1-link.log'))
  })
  oldSession('0000000b', 1)
  oldSession('0000000c', 2)
  oldSession('not-ours', 99)
  const { dropped } = await sweep(root, { ...ROOMY, spillMaxBytes: 100 })
  expect(dropped.map(({ name }) => name)).toEqual(['0000000a', '0000000c'])
  expect(readdirSync(root)).toEqual(['0000000a', '0000000b', 'not-ours'])
  expect(readdirSync(join(root, '0000000a'))).toEqual(['ffffffff-1-link.log', 'notes.txt'])
})

test('a lease shields its session until its process ends', async () => {
  const ended = spawnSync(process.execPath, ['-e', '']).pid
  for (const session of ['0000000a', '0000000b']) oldSession(session, 31)
  const live = leaseName('0000000a', '00000000')
  mkdirSync(join(root, live))
  mkdirSync(join(root, leaseName('0000000b', '00000000').replace(`-${process.pid}-`, `-${ended}-`)))
  await sweep(root, ROOMY)
  expect(readdirSync(root)).toEqual(['0000000a', live])
})
