import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { spillFoldersFor } from '../src/spill/folder.ts'
import { leaseName } from '../src/spill/lease.ts'

const CLI = join(import.meta.dirname, '../dist/cli.js')
let workspace, root

function funnel(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd: workspace, encoding: 'utf8', env: { ...process.env, DSH_HOME: join(workspace, 'home') } })
  return status === 0 ? stdout : `${status} ${stderr}`
}

const folderOf = (folder, spillDir) => spillFoldersFor(spillDir, join(workspace, 'home'), folder).own

function addSpill(folder, session, tool, bytes, days) {
  const file = join(folder, session, `0123abcd-9-${tool}.log`)
  mkdirSync(join(folder, session), { recursive: true })
  writeFileSync(file, 'x'.repeat(bytes))
  const then = new Date(Date.now() - days * 86_400_000)
  for (const path of [file, join(folder, session)]) utimesSync(path, then, then)
  return file
}

beforeEach(() => {
  workspace = realpathSync(mkdtempSync(join(tmpdir(), 'funnel-cli-')))
  root = folderOf(workspace)
  for (const spill of [['0000000a', 'bash', 2048, 40], ['0000000b', 'bash', 1024, 10], ['0000000c', 'grep', 100, 0]]) addSpill(root, ...spill)
  mkdirSync(join(root, leaseName('0000000c', '00000000')))
})
afterEach(() => rmSync(workspace, { recursive: true }))

const sessionsLeft = () => readdirSync(root).filter((name) => /^\w{8}$/.test(name))

test('stats counts the spills by tool and by session', () => {
  expect(JSON.parse(funnel('stats', '--json'))).toMatchObject({
    files: 3,
    bytes: 3172,
    tools: [{ tool: 'bash', files: 2, bytes: 3072 }, { tool: 'grep', files: 1, bytes: 100 }],
    sessions: [{ session: '0000000c', inUse: true }, { session: '0000000b', inUse: false }, { session: '0000000a', bytes: 2048 }],
  })
  expect(funnel('stats')).toMatch(/: 3\.1 KiB in 3 spills of 3 sessions\n[^]*bash +2 +3\.0 KiB\n[^]*0000000c +in use/)
})

test('clean removes what is past retention, and a dry run nothing', () => {
  expect(funnel('clean', '--dry-run', '--spill-max-days', '5')).toContain('Would free 3.0 KiB in 2 spills of 2 sessions.')
  expect(sessionsLeft()).toHaveLength(3)
  expect(funnel('clean')).toContain('Freed 2.0 KiB in 1 spill of 1 session.')
  expect(sessionsLeft()).toEqual(['0000000b', '0000000c'])
})

test('clean --all spares only a session in use, and says so', () => {
  expect(funnel('clean', '--all')).toMatch(/^Freed 3\.0 KiB.*\nKept 100 B in 1 spill of 1 session, which a running DSH has open\.\n$/)
  expect(sessionsLeft()).toEqual(['0000000c'])
})

test("stats and clean cover 0.1.0's folder, where a session in use is spared too", () => {
  const old = join(workspace, '.dsh-funnel')
  const files = ['0000000c', '0000000d'].map((session) => addSpill(old, session, 'bash', 10, 0))
  writeFileSync(join(old, '.gitignore'), '*\n')
  expect(JSON.parse(funnel('stats', '--json'))).toMatchObject({ folder: root, oldFolder: old, files: 5 })
  funnel('clean', '--all')
  expect(files.map(existsSync)).toEqual([true, false])
  rmSync(join(root, leaseName('0000000c', '00000000')), { recursive: true })
  funnel('clean', '--all')
  expect(readdirSync(workspace)).toEqual(['home'])
})

test("another workspace's spills, and another spillDir, count only when asked for", () => {
  const files = [addSpill(folderOf('/another'), '0000000d', 'bash', 10, 0), addSpill(folderOf(workspace, 'out/spills'), '0000000e', 'bash', 10, 0)]
  funnel('clean', '--all')
  expect(files.map(existsSync)).toEqual([true, true])
  funnel('clean', '--all', '--all-workspaces')
  expect(files.map(existsSync)).toEqual([false, true])
  funnel('clean', '--all', '--spill-dir', 'out/spills')
  expect(files.map(existsSync)).toEqual([false, false])
})

test('clean does not follow a spill folder that is a symlink', () => {
  mkdirSync(join(workspace, 'clone'))
  symlinkSync(root, join(workspace, 'clone/.dsh-funnel'))
  expect(funnel('clean', '--all', 'clone')).toContain('Freed 0 B')
  expect(sessionsLeft()).toHaveLength(3)
})

test('bad usage exits 2 with one line', () => {
  expect(funnel('stats', 'nowhere')).toBe('2 dsh-funnel: nowhere is not a folder\n')
  expect(funnel('clean', '--spill-max-days', '0')).toMatch(/^2 dsh-funnel: --spill-max-days: .*\n$/)
})
