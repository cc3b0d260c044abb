import { rmdir, unlink } from 'node:fs/promises'
import { join } from 'node:path'
import { ignoring } from './folder.ts'
import { DAY_MS, type SessionSpills, survey, totalBytes } from './survey.ts'

export interface Retention {
  spillMaxBytes: number
  spillMaxDays: number
}

export interface Sweep {
  dropped: SessionSpills[]
  kept: SessionSpills[]
}

/** Drops the sessions that are too old, then the longest idle until the rest fit. A session in use always stays. */
export async function sweep(root: string, { spillMaxBytes, spillMaxDays }: Retention, dryRun: boolean = false): Promise<Sweep> {
  const { sessions, lapsedLeases } = await survey(root)
  const oldestMs = Date.now() - spillMaxDays * DAY_MS
  const result: Sweep = { dropped: [], kept: [] }
  let bytes = totalBytes(sessions)
  for (const session of sessions) {
    const drop = !session.inUse && (session.lastUsedMs < oldestMs || bytes > spillMaxBytes)
    if (drop) bytes -= session.bytes
    result[drop ? 'dropped' : 'kept'].push(session)
  }
  if (dryRun) return result
  for (const { name, files } of result.dropped) {
    for (const file of files) await removeFile(join(root, name, file.name))
    await removeIfEmpty(join(root, name))
  }
  for (const lease of lapsedLeases) await removeIfEmpty(join(root, lease))
  return result
}

export function removeFile(path: string): Promise<void> {
  return unlink(path).catch(ignoring('ENOENT'))
}

export function removeIfEmpty(folder: string): Promise<void> {
  return rmdir(folder).catch(ignoring('ENOENT', 'ENOTDIR', 'ENOTEMPTY', 'EEXIST'))
}
