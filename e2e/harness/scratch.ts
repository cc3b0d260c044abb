import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { CACHE } from './host.ts'

export const REPO = resolve(import.meta.dirname, '../..')

/** Test workers and child processes inherit the one scratch root, and the process that made it removes it. */
export function scratchRoot(): string {
  if (!process.env.DSH_E2E_ROOT) {
    mkdirSync(CACHE, { recursive: true })
    const root = realpathSync(mkdtempSync(join(CACHE, 'run-')))
    process.env.DSH_E2E_ROOT = root
    process.once('exit', () => rmSync(root, { recursive: true, force: true }))
  }
  return process.env.DSH_E2E_ROOT
}

/** A new folder that holds `files`, given by relative path. */
export function scratchFolder(prefix: string, files: Record<string, string | Buffer> = {}): string {
  const folder = mkdtempSync(join(scratchRoot(), `${prefix}-`))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

/** A folder that `fill` makes once for all the tests of a run. */
export function sharedFolder(name: string, fill: (folder: string) => unknown): string {
  const shared = join(scratchRoot(), name)
  if (existsSync(shared)) return shared
  const folder = scratchFolder('filling')
  fill(folder)
  try {
    renameSync(folder, shared)
  } catch (error) {
    // Another test worker may have finished first.
    if (!existsSync(shared)) throw error
  }
  return shared
}
