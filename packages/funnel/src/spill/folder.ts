import { constants, type Stats } from 'node:fs'
import { lstat, mkdir, open } from 'node:fs/promises'
import { join } from 'node:path'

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

/** A cloned repository can hold a file or a symlink by any name, so what exists already must be a real folder. */
export async function ensureFolder(path: string): Promise<void> {
  await mkdir(path, 0o700).catch(ignoring('EEXIST'))
  if (!(await isRealFolder(path))) throw new Error(`${path} is not a folder`)
}

/** Makes git ignore all of `root`, whatever its `.gitignore` said before. */
export async function ensureIgnored(root: string): Promise<void> {
  const { O_RDWR, O_CREAT, O_APPEND, O_NOFOLLOW, O_NONBLOCK } = constants
  const file = await open(join(root, '.gitignore'), O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK, 0o600)
  try {
    const rules = await file.readFile('utf8')
    if (rules.trimEnd().split('\n').at(-1) !== '*') await file.write(rules === '' ? '*\n' : '\n*\n')
  } finally {
    await file.close()
  }
}
