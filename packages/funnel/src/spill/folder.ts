// Where a workspace's spills go, and making that place safely.
import { constants, type Stats } from 'node:fs'
import { lstat, mkdir, open, rmdir, unlink } from 'node:fs/promises'
import { homedir } from 'node:os'
import { isAbsolute, join, relative, resolve, sep } from 'node:path'
import { SPILL_FOLDER, workspaceSpillFolder } from '@dsh-context/shared'

export interface SpillFolders {
  /** What the quota and the age limit cover. */
  root: string
  /** The workspace's own part of it, which holds a folder for each session. */
  own: string
  /** Where 0.1.0 put this workspace's spills. Unless `spillDir` names it, nothing is written there. */
  old: string
  /** The user chose this folder. Below it no symlink is followed, since a cloned repository can hold one by any name. */
  base: string
  inWorkspace: boolean
}

export const IGNORE_FILE = '.gitignore'

export function spillFoldersFor(spillDir: string | undefined, dshHome: string, workspace: string): SpillFolders {
  const root = spillDir === undefined ? join(dshHome, SPILL_FOLDER) : resolve(workspace, expandHome(spillDir))
  const inside = relative(workspace, root)
  const inWorkspace = spillDir !== undefined && inside.split(sep)[0] !== '..' && !isAbsolute(inside)
  const base = spillDir === undefined ? dshHome : inWorkspace ? workspace : root
  return { root, own: workspaceSpillFolder(root, workspace), old: join(workspace, SPILL_FOLDER), base, inWorkspace }
}

/** Where DSH has its home, for use outside it. */
export function dshHomeFromEnvironment(): string {
  return resolve(expandHome(process.env.DSH_HOME?.trim() || '~/.dsh'))
}

function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir())
}

/** Makes the workspace's folder, private and ignored by git. */
export async function prepareFolders({ base, own }: SpillFolders): Promise<void> {
  await mkdir(base, { recursive: true, mode: 0o700 })
  for (const folder of foldersBetween(base, own)) await ensureFolder(folder)
  await ensureIgnored(own)
}

/** Whether `folder` is there, with no symlink on the way down from `base`. */
export async function isReachable(base: string, folder: string): Promise<boolean> {
  for (const step of foldersBetween(base, folder)) if (!(await isRealFolder(step))) return false
  return true
}

function foldersBetween(base: string, folder: string): string[] {
  const names = relative(base, folder).split(sep).filter(Boolean)
  return names.map((_, at) => join(base, ...names.slice(0, at + 1)))
}

export async function ensureFolder(path: string): Promise<void> {
  await mkdir(path, 0o700).catch(ignoring('EEXIST'))
  if (!(await isRealFolder(path))) throw new Error(`${path} is not a folder`)
}

/** Flags with which a file of ours is never a symlink to another, or a pipe that blocks. */
export const PLAIN_FILE = constants.O_NOFOLLOW | constants.O_NONBLOCK

/** Makes git ignore all of `folder`, whatever its `.gitignore` said before. */
async function ensureIgnored(folder: string): Promise<void> {
  const file = await open(join(folder, IGNORE_FILE), constants.O_RDWR | constants.O_CREAT | constants.O_APPEND | PLAIN_FILE, 0o600)
  try {
    const rules = await file.readFile('utf8')
    if (rules.trimEnd().split('\n').at(-1) !== '*') await file.write(rules === '' ? '*\n' : '\n*\n')
  } finally {
    await file.close()
  }
}

/** A catch handler that swallows the given system errors alone. */
export function ignoring(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? '')) throw error
  }
}

/** What is at `path` itself, never what a symlink there points to. */
export function entryAt(path: string): Promise<Stats | undefined> {
  return lstat(path).catch(ignoring('ENOENT', 'ENOTDIR'))
}

export async function isRealFolder(path: string): Promise<boolean> {
  return (await entryAt(path))?.isDirectory() ?? false
}

export function removeFile(path: string): Promise<void> {
  return unlink(path).catch(ignoring('ENOENT'))
}

export function removeIfEmpty(folder: string): Promise<void> {
  return rmdir(folder).catch(ignoring('ENOENT', 'ENOTDIR', 'ENOTEMPTY', 'EEXIST'))
}
