// The spills that a session's results point at.
import { basename } from 'node:path'
import { forEachYielding, noticeOf, pathKey, type SpillOwner, spillLayoutOf } from '@dsh-context/shared'
import { sentence } from '@dsh-context/shared/notes'
import type { ProxyCall } from '../call.ts'
import type { HistoryEntry } from '../history/entry.ts'
import { readScope } from '../history/scope.ts'
import { jobFilesOf, judgePointers, pathsNamedBy, type Spill } from './access.ts'
import { isWithheld } from './guarded.ts'

export interface PointedSpill {
  spill: Spill
  owner: SpillOwner
  /** The first result that points at it. */
  origin: HistoryEntry
}

export interface SearchableSpills {
  /** Oldest first, and each once. */
  spills: PointedSpill[]
  /** What a search of these should say that it left out. */
  notes: string[]
}

/** The spills that a result points at. Where funnel saved the output, the host's files are left out: funnel's has all that guards let through. */
export function pointersOf(entry: HistoryEntry): string[] {
  const paths = pathsNamedBy(entry)
  const own = paths.length > 1 ? noticeOf(entry.text)?.spillPath : undefined
  return own ? paths.filter((path) => path === own || spillLayoutOf(path) === 'funnel') : paths
}

export async function searchableSpills(call: ProxyCall, entries: HistoryEntry[]): Promise<SearchableSpills> {
  const origins = await originsByPath(call, entries)
  const paths = [...origins.keys()]
  const verdicts = await judgePointers(call, paths)
  const spills = new Map<string, PointedSpill>()
  for (const [index, path] of paths.entries()) {
    const spill = verdicts[index]!
    if (typeof spill !== 'string' && !spills.has(pathKey(spill.file))) spills.set(pathKey(spill.file), { spill, owner: spillLayoutOf(path)!, origin: origins.get(path)! })
  }
  const lost = verdicts.filter((verdict) => verdict === 'gone' || verdict === 'unreadable').length
  const notes = [
    ...(lost > 0 ? [sentence(lost === 1 ? 'spillGone' : 'spillsGone', lost)] : []),
    ...(verdicts.includes('withheld') ? [sentence('guarded')] : []),
  ]
  return { spills: [...spills.values()], notes }
}

/** The result that points at a spill. A spill can be read without one, and without the conversation. */
export async function originOfSpill(call: ProxyCall, { file }: Spill, session?: string): Promise<HistoryEntry | undefined> {
  const scope = await readScope(call, session).catch(() => undefined)
  call.signal.throwIfAborted()
  const origins = await originsByPath(call, scope?.entries ?? [])
  return [...origins].find(([path]) => basename(path) === basename(file))?.[1]
}

async function originsByPath(call: ProxyCall, entries: HistoryEntry[]): Promise<Map<string, HistoryEntry>> {
  const origins = new Map<string, HistoryEntry>()
  const ofJobs = new Map<string, HistoryEntry>()
  await forEachYielding(entries, call.yieldIfBusy, (entry) => {
    for (const path of pointersOf(entry)) if (!origins.has(path)) origins.set(path, entry)
    for (const path of jobFilesOf(call, entry)) if (!ofJobs.has(path)) ofJobs.set(path, entry)
  })
  for (const [path, entry] of ofJobs) if (!origins.has(path) && !isWithheld(path)) origins.set(path, entry)
  return origins
}
