import { readdir, utimes } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { IGNORE_FILE, ignoring, removeFile, removeIfEmpty } from './folder.ts'
import { DAY_MS, type SessionSpills, SIZES_FILE, spillNamesIn, totalBytes } from './survey.ts'

export interface Retention {
  spillMaxBytes: number
  spillMaxDays: number
}

/** Of sessions in order of idleness: those that are too old, then the longest idle until the rest fit. One in use always stays. */
export function pastRetention<Spills extends SessionSpills>(sessions: readonly Spills[], { spillMaxBytes, spillMaxDays }: Retention): Spills[] {
  const oldestMs = Date.now() - spillMaxDays * DAY_MS
  let bytes = totalBytes(sessions)
  return sessions.filter((session) => {
    const drop = !session.inUse && (session.lastUsedMs < oldestMs || bytes > spillMaxBytes)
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
  for (const name of await spillNamesIn(folder)) {
    if (signal?.aborted) break
    await removeFile(join(folder, name))
  }
  await removeIfEmpty(folder)
  // What is left must not look newly used. It must not look unchanged either, or its old size would be remembered.
  const before = new Date(lastUsedMs - 1000)
  await utimes(folder, before, before).catch(ignoring('ENOENT'))
  signal?.throwIfAborted()
}
