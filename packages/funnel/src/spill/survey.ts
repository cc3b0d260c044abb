import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isSessionFolderName, isSpillFileName } from '@dsh-context/shared'
import { entryAt, ignoring, isRealFolder } from './folder.ts'
import { parseLease } from './lease.ts'

export const DAY_MS = 86_400_000

export interface SessionSpills {
  name: string
  files: { name: string; bytes: number }[]
  bytes: number
  lastUsedMs: number
  inUse: boolean
}

export interface Survey {
  /** Longest idle first. */
  sessions: SessionSpills[]
  lapsedLeases: string[]
}

/** Another machine's lease is trusted for this long after it was taken. */
const FOREIGN_LEASE_MS = 7 * DAY_MS

/** What a spill folder holds in our own layout. Symlinks and other people's files are never followed or listed. */
export async function survey(root: string, which: 'all' | 'in use' = 'all'): Promise<Survey> {
  if (!(await isRealFolder(root))) return { sessions: [], lapsedLeases: [] }
  const folders = await namesIn(root, 'isDirectory')
  const inUse = new Set<string>()
  const lapsedLeases: string[] = []
  for (const lease of folders.flatMap((name) => parseLease(name) ?? [])) {
    const alive = lease.alive ?? Date.now() - (await modifiedMs(join(root, lease.name))) < FOREIGN_LEASE_MS
    if (alive) inUse.add(lease.session)
    else lapsedLeases.push(lease.name)
  }
  const sessions: SessionSpills[] = []
  for (const name of folders.filter(isSessionFolderName)) {
    if (which === 'all' || inUse.has(name)) sessions.push({ name, inUse: inUse.has(name), ...(await measure(join(root, name))) })
  }
  return { sessions: sessions.toSorted((a, b) => a.lastUsedMs - b.lastUsedMs), lapsedLeases }
}

export function totalBytes(items: readonly { bytes: number }[]): number {
  return items.reduce((sum, { bytes }) => sum + bytes, 0)
}

async function measure(folder: string): Promise<Omit<SessionSpills, 'name' | 'inUse'>> {
  const files: SessionSpills['files'] = []
  let lastUsedMs = await modifiedMs(folder)
  for (const name of (await namesIn(folder, 'isFile')).filter(isSpillFileName)) {
    const file = await entryAt(join(folder, name))
    if (!file) continue
    files.push({ name, bytes: file.size })
    lastUsedMs = Math.max(lastUsedMs, file.mtimeMs)
  }
  return { files, bytes: totalBytes(files), lastUsedMs }
}

async function namesIn(folder: string, test: 'isFile' | 'isDirectory'): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(ignoring('ENOENT', 'EACCES'))
  return (entries ?? []).filter((entry) => entry[test]()).map(({ name }) => name)
}

async function modifiedMs(path: string): Promise<number> {
  return (await entryAt(path))?.mtimeMs ?? 0
}
