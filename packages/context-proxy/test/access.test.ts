import { execFileSync } from 'node:child_process'
import { mkdirSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { hostSessionFolderName } from '@dsh-context/shared'
import { expect, test, vi } from 'vitest'
import { scratchFolder } from '../../../e2e/harness/scratch.ts'
import { setUp, texts } from './support/fixture.ts'
import { noticeFor } from './support/log.ts'

function write(path, text = 'private\n') {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
  return path
}

async function saveInHostStore(host, log, content) {
  return (await host.ctx.get('spillStore').saveText({ owner: { sessionId: log.session.id }, suggestedName: 'bash.txt', content })).locator
}

test('a file that is no spill of this workspace is refused by path, and a notice does not open it', async () => {
  const { host, log, slice, grep } = await setUp()
  const ordinary = write(join(host.workspace, 'notes.txt'))
  const elsewhere = scratchFolder('elsewhere')
  const [link, pipe, folder] = [1, 2, 3].map(() => host.spill(''))
  for (const path of [link, pipe, folder]) rmSync(path)
  symlinkSync(ordinary, link)
  execFileSync('mkfifo', [pipe])
  mkdirSync(folder)
  const paths = [
    ordinary,
    link,
    pipe,
    folder,
    `${dirname(link)}/../../notes.txt`,
    write(join(dirname(link), 'other-name.log')),
    join(elsewhere, 'missing.log'),
    host.spill('private\n', elsewhere),
    host.spill('private\n', join(host.workspace, 'nested')),
    write(join(elsewhere, hostSessionFolderName(log.session.id), '0123456789ab-bash.txt')),
    write(join(elsewhere, 'dsh-subprocess-abcdef', 'dsh-subprocess-1-1-0123456789ab-stdout.log')),
    await saveInHostStore(host, host.session({ cwd: elsewhere }), 'private\n'),
  ]
  for (const path of paths) {
    log.bash(`${noticeFor(path)}\n[output truncated; full output: ${path}]\n(Full formatted result stored at: ${path}. Use read.)`)
    await expect(slice({ citation: `${path}:1` }), path).rejects.toThrow('not a spill')
    await expect(grep({ pattern: 'private', path }), path).rejects.toThrow('not a spill')
  }
  expect((await grep({ pattern: '^private' })).total).toBe(0)
})

test('a spill folder that has become a symlink is refused, and one that was deleted is said to be gone', async () => {
  const { host, slice, grep } = await setUp()
  const path = host.spill('text\n', host.workspace, join(host.workspace, '.dsh-funnel'))
  const [root, moved] = [join(host.workspace, '.dsh-funnel'), join(scratchFolder('moved'), '.dsh-funnel')]
  renameSync(root, moved)
  await expect(slice({ citation: `${path}:1` })).rejects.toThrow('is gone')
  await expect(grep({ pattern: 'text', path })).rejects.toThrow('is gone')
  symlinkSync(moved, root)
  await expect(slice({ citation: `${path}:1` })).rejects.toThrow('not a spill')
})

test('a workspace that is itself reached through a symlink reads its spills', async () => {
  const workspace = join(scratchFolder('links'), 'project')
  symlinkSync(scratchFolder('real'), workspace)
  const { host, grep } = await setUp({ workspace })
  for (const path of [host.spill('text\n'), host.spill('text\n', workspace, join(workspace, '.dsh-funnel'))]) {
    expect((await grep({ pattern: 'text', path })).matches[0].citation).toBe(`${realpathSync(path)}:1`)
  }
})

test("a spill opens in any spillDir and in 0.1.0's folder, and another workspace's does not", async () => {
  const { host, log, slice, grep } = await setUp()
  const folders = [scratchFolder('any place'), join(host.workspace, 'build/logs'), join(host.workspace, '.dsh-funnel')]
  const paths = folders.map((folder) => host.spill('ours\n', host.workspace, folder))
  const foreign = host.spill('theirs\n', scratchFolder('elsewhere'), folders[0])
  for (const path of [...paths, foreign]) log.bash(noticeFor(path))
  expect(texts(await grep({ pattern: 'ours|theirs' }))).toEqual(['ours', 'ours', 'ours'])
  expect((await slice({ citation: `${relative(host.workspace, paths[2])}:1` })).items).toMatchObject([{ citation: `${paths[2]}:1`, text: 'ours' }])
  await expect(slice({ citation: foreign })).rejects.toThrow('not a spill')
})

test("the host's spills of any session in the workspace can be read", async () => {
  const { host, slice } = await setUp()
  expect(texts(await slice({ citation: `${await saveInHostStore(host, host.session(), 'a\nb\n')}:2` }))).toEqual(['b'])
})

test("a stream file opens only once a tool's result has named it", async () => {
  const { host, log, slice } = await setUp()
  vi.stubEnv('TMPDIR', scratchFolder('temp'))
  const path = write(join(process.env.TMPDIR, 'dsh-subprocess-abcdef', 'dsh-subprocess-1-1-0123456789ab-stdout.log'), 'streamed\n')
  const marker = `[output truncated; full output: ${path}]`
  log.user(marker)
  log.bash(basename(path), `\n${marker}\n`)
  host.session({ cwd: scratchFolder('elsewhere') }).bash(marker)
  await expect(slice({ citation: `${path}:1` })).rejects.toThrow('not a spill')
  host.session().bash(`[some output was dropped from memory; full output: ${path}, ${path.replace('stdout', 'stderr')}]`)
  expect(texts(await slice({ citation: `${path}:1` }))).toEqual(['streamed'])
  for (let newer = 0; newer < 20; newer++) host.session({ createdAt: Date.now() + 1 })
  expect(texts(await slice({ citation: `${path}:1` }))).toEqual(['streamed'])
  vi.unstubAllEnvs()
})

test("another workspace's session is refused in the words of an unknown one", async () => {
  const { host, log } = await setUp()
  const foreign = host.session({ cwd: scratchFolder('elsewhere') })
  foreign.user('private')
  const [{ citation }] = (await host.ask(foreign, 'context_query', { text: 'private' })).matches
  const unknown = await host.call(log, 'context_query', { session: 'no-such-id' })
  expect(unknown.isError).toBe(true)
  expect(await host.call(log, 'context_query', { session: foreign.session.id })).toEqual(unknown)
  expect(await host.call(log, 'context_grep', { pattern: 'private', session: foreign.session.id })).toEqual(unknown)
  expect(await host.call(log, 'context_slice', { citation })).toEqual(unknown)
  expect(await host.call(host.session({ parentSession: foreign.session.id }), 'context_query', { session: 'parent' })).toEqual(unknown)
  expect((await host.ask(log, 'context_query', { text: 'private', session: 'workspace' })).total).toBe(0)
})
