// What spill folders hold in our own layout. Symlinks and other people's files are never followed or listed.
import { constants, lstatSync } from 'node:fs'
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { forEachYielding, isSessionFolderName, isSpillFileName, isWorkspaceFolderName, type YieldIfBusy } from '@dsh-context/shared'
import { ignoring, isReachable, PLAIN_FILE, type SpillFolders } from './folder.ts'
import { parseLease } from './lease.ts'

export const DAY_MS = 86_400_000
/** Remembers the sizes of a workspace's closed sessions, so that a survey looks at each session but not at each file. */
export const SIZES_FILE = '.sizes'

export interface SessionSpills {
  name: string
  folder: string
  bytes: number
  /** The folder's own time, which each new spill and each turn of the session move on. */
  lastUsedMs: number
  /** A running DSH holds a lease on it. */
  isOpen: boolean
}

export interface SpillFile {
  name: string
  bytes: number
}

export interface SpillSurvey {
  /** Longest unused first. */
  sessions: SessionSpills[]
  lapsedLeases: string[]
}

export interface SurveyOptions {
  yieldIfBusy: YieldIfBusy
  /** Keeps the sizes for the next survey, also if this one is stopped. */
  remember?: boolean
}

/** Another machine's lease is trusted for this long after it was taken. */
const FOREIGN_LEASE_MS = 7 * DAY_MS
/** Fewer files are measured as quickly as their sizes are looked up. */
const REMEMBER_FROM_FILES = 100

/** The folder of each workspace under the root. */
export async function workspaceFolders({ base, root, own }: SpillFolders): Promise<string[]> {
  if (!(await isReachable(base, root))) return []
  const folders = (await namesIn(root, 'isDirectory')).filter(isWorkspaceFolderName).map((name) => join(root, name))
  return own === root ? [root, ...folders] : folders
}

/** A lease in any of these workspace folders counts in all, since a session may have spills in 0.1.0's place too. */
export async function survey(folders: readonly string[], options: SurveyOptions): Promise<SpillSurvey> {
  const open = new Set<string>()
  const lapsedLeases: string[] = []
  const listings = new Map<string, string[]>()
  for (const folder of folders) {
    const names = await namesIn(folder, 'isDirectory')
    listings.set(folder, names.filter(isSessionFolderName))
    for (const lease of names.flatMap((name) => parseLease(name) ?? [])) {
      const path = join(folder, lease.name)
      if (lease.alive ?? Date.now() - modifiedMs(path) < FOREIGN_LEASE_MS) open.add(lease.session)
      else lapsedLeases.push(path)
    }
  }
  const found: SessionSpills[][] = []
  for (const [folder, names] of listings) found.push(await measure(folder, names, open, options))
  return { sessions: found.flat().toSorted((a, b) => a.lastUsedMs - b.lastUsedMs), lapsedLeases }
}

async function measure(parent: string, names: string[], open: Set<string>, { yieldIfBusy, remember }: SurveyOptions): Promise<SessionSpills[]> {
  const sizes = names.some((name) => !open.has(name)) ? await readSizes(parent) : new Map<string, number>()
  const sessions: SessionSpills[] = []
  let measuredFiles = 0
  try {
    for (const name of names) {
      await yieldIfBusy()
      const folder = join(parent, name)
      const session = { name, folder, lastUsedMs: modifiedMs(folder), isOpen: open.has(name) }
      const known = session.isOpen ? undefined : sizes.get(sizeKey(session))
      const files = known === undefined ? await filesOf(folder, yieldIfBusy) : []
      if (!session.isOpen) measuredFiles += files.length
      sessions.push({ ...session, bytes: known ?? totalBytes(files) })
    }
    sizes.clear()
    return sessions
  } finally {
    for (const session of sessions) if (!session.isOpen) sizes.set(sizeKey(session), session.bytes)
    if (remember && measuredFiles >= REMEMBER_FROM_FILES) await writeSizes(parent, sizes)
  }
}

export async function filesOf(folder: string, yieldIfBusy: YieldIfBusy): Promise<SpillFile[]> {
  const files: SpillFile[] = []
  await forEachYielding(await spillNamesIn(folder), yieldIfBusy, (name) => {
    // The synchronous call takes a tenth of the CPU.
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false })
    if (stats) files.push({ name, bytes: stats.size })
  })
  return files
}

export async function spillNamesIn(folder: string): Promise<string[]> {
  return (await namesIn(folder, 'isFile')).filter(isSpillFileName)
}

export function totalBytes(items: readonly { bytes: number }[]): number {
  return items.reduce((sum, { bytes }) => sum + bytes, 0)
}

/** A size holds for as long as its folder is unchanged. */
function sizeKey({ name, lastUsedMs }: Pick<SessionSpills, 'name' | 'lastUsedMs'>): string {
  return `${name}@${lastUsedMs}`
}

/** Only whole rows count, so a file that another process is still writing does no harm. */
async function readSizes(folder: string): Promise<Map<string, number>> {
  const rows = await readFile(join(folder, SIZES_FILE), { encoding: 'utf8', flag: constants.O_RDONLY | PLAIN_FILE }).catch(() => '')
  return new Map([...rows.matchAll(/^(\S+) (\d+)\n/gm)].map(([, key, bytes]) => [key!, Number(bytes)]))
}

function writeSizes(folder: string, sizes: Map<string, number>): Promise<void> {
  const rows = [...sizes].map(([key, bytes]) => `${key} ${bytes}\n`).join('')
  const flag = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | PLAIN_FILE
  // On a full disk the sweep must go on, to free it.
  return writeFile(join(folder, SIZES_FILE), rows, { flag, mode: 0o600 }).catch(() => {})
}

async function namesIn(folder: string, test: 'isFile' | 'isDirectory'): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(ignoring('ENOENT', 'EACCES'))
  return (entries ?? []).filter((entry) => entry[test]()).map(({ name }) => name)
}

export function modifiedMs(path: string): number {
  return lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
}
