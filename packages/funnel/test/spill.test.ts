import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { CHUNK_CHARS, textOf } from '../src/text/text.ts'
import { leaseName } from '../src/spill/lease.ts'
import { spillFoldersFor } from '../src/spill/folder.ts'
import { spillContent } from '../src/spill/source.ts'
import { SpillStore } from '../src/spill/store.ts'

const ROOMY = { spillMaxBytes: 2 ** 30, spillMaxDays: 30 }
const FILE = '0123abcd-1-bash.log'
let workspace, home, root

beforeEach(() => {
  workspace = mkdtempSync(join(tmpdir(), 'funnel-spill-'))
  home = join(workspace, 'home')
  root = spillFoldersFor(undefined, home, workspace).own
})
afterEach(() => rmSync(workspace, { recursive: true }))

const storeOf = (spillDir, folder = workspace) => new SpillStore(spillFoldersFor(spillDir, home, folder))
const sweep = (retention, signal) => storeOf().root.sweep(retention, signal)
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
  const saved = readFileSync(await storeOf().save('0000000e', FILE, both))
  expect(saved.toString()).toBe(`${stdout}\n[stderr]\n错误`)
  expect(both.bytes).toBe(saved.length)
})

test('a spill is never overwritten', async () => {
  const store = storeOf()
  const path = await store.save('0000000e', FILE, await content('first'))
  await expect(store.save('0000000e', FILE, await content('second'))).rejects.toThrow('EEXIST')
  expect(readFileSync(path, 'utf8')).toBe('first')
})

test('a .gitignore that came with a repository is made to ignore everything', async () => {
  root = join(workspace, '.dsh-funnel')
  mkdirSync(root)
  writeFileSync(join(root, '.gitignore'), '*\n!*.log')
  await storeOf('.dsh-funnel').save('0000000e', FILE, await content('text'))
  expect(readFileSync(join(root, '.gitignore'), 'utf8')).toBe('*\n!*.log\n*\n')
})

test('the quota takes the longest unused sessions, open or not, but none that was used in the last day', async () => {
  for (const [session, days] of Object.entries({ '0000000a': 3, '0000000b': 4, '0000000c': 2, '0000000d': 0.9, '0000000e': 0 })) oldSession(session, days)
  await storeOf().hold('0000000b')
  const left = () => readdirSync(root).filter((name) => /^\w{8}$/.test(name))
  await sweep({ ...ROOMY, spillMaxBytes: 300 })
  expect(left()).toEqual(['0000000c', '0000000d', '0000000e'])
  await sweep({ ...ROOMY, spillMaxBytes: 1 })
  expect(left()).toEqual(['0000000d', '0000000e'])
})

test('opening and closing a session is no use of it, and a turn is', async () => {
  for (const [session, isUsed] of [['0000000a', false], ['0000000b', true]]) {
    oldSession(session, 2)
    const store = storeOf()
    await store.hold(session)
    if (isUsed) await store.markUsed()
    await store.release()
  }
  await sweep({ ...ROOMY, spillMaxBytes: 1 })
  expect(readdirSync(root)).toEqual(['.gitignore', '0000000b'])
})

test('retention drops what is too old, then the longest idle, and only files of our layout', async () => {
  writeFileSync(join(workspace, 'precious'), '')
  oldSession('0000000a', 31, (folder) => {
    writeFileSync(join(folder, 'notes.txt'), '')
    symlinkSync(join(workspace, 'precious'), join(folder, 'ffffffff-1-link.log'))
  })
  oldSession('0000000b', 1.5)
  oldSession('0000000c', 2)
  oldSession('not-ours', 99)
  await sweep({ ...ROOMY, spillMaxBytes: 100 })
  expect(readdirSync(root)).toEqual(['0000000a', '0000000b', 'not-ours'])
  expect(readdirSync(join(root, '0000000a'))).toEqual(['ffffffff-1-link.log', 'notes.txt'])
})

test('a lease shields its session until its process ends', async () => {
  const ended = spawnSync(process.execPath, ['-e', '']).pid
  for (const session of ['0000000a', '0000000b']) oldSession(session, 31)
  const live = leaseName('0000000a', '00000000')
  mkdirSync(join(root, live))
  mkdirSync(join(root, leaseName('0000000b', '00000000').replace(`-${process.pid}-`, `-${ended}-`)))
  await sweep(ROOMY)
  expect(readdirSync(root)).toEqual(['0000000a', live])
})

test('the quota covers all workspaces, and a workspace with no spills left loses its folder', async () => {
  const tight = { ...ROOMY, spillMaxBytes: 150 }
  oldSession('0000000a', 2)
  const path = await storeOf(undefined, '/another').save('0000000b', FILE, await content('x'.repeat(100)))
  await sweep(tight)
  expect([root, path].map(existsSync)).toEqual([false, true])
})

test('a sweep remembers the sizes of idle sessions until their folders change', async () => {
  oldSession('0000000a', 2, (folder) => {
    for (let n = 1000; n < 1200; n++) writeFileSync(join(folder, `0000${n}-1-bash.log`), 'x')
  })
  const { root: counted } = storeOf()
  expect(await counted.bytes()).toBe(300)
  writeFileSync(join(root, '0000000a', FILE), '')
  expect(await counted.bytes()).toBe(300)
  rmSync(join(root, '0000000a', FILE))
  expect(await counted.bytes()).toBe(200)
})

test('a session whose removal was stopped is still too old for the next sweep', async () => {
  oldSession('0000000a', 31)
  await expect(sweep(ROOMY, AbortSignal.abort())).rejects.toThrow()
  await sweep(ROOMY)
  expect(existsSync(root)).toBe(false)
})

test.each([
  ['.dsh-funnel', /^\/app\/\.dsh-funnel$/, true],
  ['./tmp/spills/', /^\/app\/tmp\/spills\/w\w{8}$/, true],
  ['../spills', /^\/spills\/w\w{8}$/, false],
  ['~/spills', new RegExp(`^${homedir()}/spills/w\\w{8}$`), false],
])('spillDir %s is understood', (spillDir, own, inWorkspace) => {
  expect(spillFoldersFor(spillDir, '/dsh', '/app')).toMatchObject({ own: expect.stringMatching(own), inWorkspace })
})

test('a symlink in the workspace does not lead a spill or a sweep out of it', async () => {
  oldSession('0000000a', 31)
  symlinkSync(home, join(workspace, 'tmp'))
  const store = storeOf('tmp/.dsh-funnel')
  await expect(store.save('0000000e', FILE, await content('text'))).rejects.toThrow('not a folder')
  await store.root.sweep(ROOMY)
  expect(readdirSync(root)).toEqual(['0000000a'])
})
