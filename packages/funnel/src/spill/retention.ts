import { readdir, utimes } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { IGNORE_FILE, ignoring, removeFile, removeIfEmpty } from './folder.ts'
import { DAY_MS, modifiedMs, type SessionSpills, SIZES_FILE, spillNamesIn, totalBytes } from './survey.ts'

export interface Retention {
  spillMaxBytes: number
  spillMaxDays: number
}

/**
 * Takes sessions in order of last use, and returns those to remove: the closed ones that are too old, and then the longest unused
 * until the rest fit the quota. The quota never takes a session that was used in the last day, so the rest may still not fit.
 */
export function pastRetention<Spills extends SessionSpills>(sessions: readonly Spills[], { spillMaxBytes, spillMaxDays }: Retention): Spills[] {
  const now = Date.now()
  let bytes = totalBytes(sessions)
  return sessions.filter((session) => {
    const idleDays = (now - session.lastUsedMs) / DAY_MS
    const drop = (!session.isOpen && idleDays > spillMaxDays) || (bytes > spillMaxBytes && idleDays > 1)
    if (drop) bytes -= session.bytes
    return drop
  })
}

/** Removes sessions' spills and lapsed leases, and then each workspace folder that this has emptied. */
export async function removeSpills(sessions: readonly SessionSpills[], lapsedLeases: readonly string[], signal?: AbortSignal): Promise<void> {
  for (const lease of lapsedLeases) await removeIfEmpty(lease)
  for (const session of sessions) await removeSession(session, signal)
  for (const folder of new Set(sessions.map((session) => dirname(session.folder)))) {
    const names = (await readdir(folder).catch(ignoring('ENOENT'))) ?? []
    if (!names.every((name) => name === IGNORE_FILE || name === SIZES_FILE)) continue
    for (const name of names) await removeFile(join(folder, name))
    await removeIfEmpty(folder)
  }
}

async function removeSession({ folder, lastUsedMs }: SessionSpills, signal?: AbortSignal): Promise<void> {
  const names = await spillNamesIn(folder)
  // It has been used again since it was surveyed.
  if (modifiedMs(folder) !== lastUsedMs) return
  for (const name of names) {
    if (signal?.aborted) break
    await removeFile(join(folder, name))
  }
  await removeIfEmpty(folder)
  // What is left must not look newly used. It must not look unchanged either, or its old size would be remembered.
  const before = new Date(lastUsedMs - 1000)
  await utimes(folder, before, before).catch(ignoring('ENOENT'))
  signal?.throwIfAborted()
}
