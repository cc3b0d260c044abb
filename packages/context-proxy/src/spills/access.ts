// A notice can be forged, so a file is a spill by where it really lives.
import { constants, type Stats } from 'node:fs'
import { access, lstat, realpath } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, resolve } from 'node:path'
import { forEachYielding, hostFileKindOf, hostFilesNamedIn, hostSessionFolderName, isSamePath, isSpillOfWorkspace, jobMovedTo, parseNotice, spillLayoutOf } from '@dsh-context/shared'
import type { ProxyCall } from '../call.ts'
import { findSession } from '../history/access.ts'
import type { HistoryEntry } from '../history/entry.ts'
import { readScope } from '../history/scope.ts'
import { isWithheld, streamFilesOf } from './guarded.ts'

export interface Spill {
  /** Its real path, which citations give too. */
  file: string
}

export type SpillOrProblem = Spill | 'refused' | 'gone' | 'unreadable' | 'withheld'

const PROBLEMS = {
  refused:
    'That path is not a spill file of this workspace. Copy a whole one from a notice or a citation, or use context_grep with no path. ' +
    'For an ordinary file, use your file or shell tools.',
  gone: 'That spill file is gone: it expired or was deleted. Run the command again, or use context_query for what was shown of it.',
  unreadable: 'That spill file cannot be read: permission denied. Run the command again, or use context_query for what was shown of it.',
  withheld: 'Another plugin changed that result, so the raw file is not read. Use context_grep with no path for what it let through.',
}

const FILES_AT_ONCE = 64
const NO_PATHS: string[] = []

const namedPaths = new WeakMap<HistoryEntry, string[]>()

/** The paths that a tool's output claims are spills. What the model wrote in a call, or read back, claims nothing. */
export function pathsNamedBy(entry: HistoryEntry): string[] {
  if (!isToolOutput(entry)) return NO_PATHS
  let paths = namedPaths.get(entry)
  if (!paths) {
    const notices = entry.text.match(/^\[funnel: .*/gm)?.flatMap((line) => parseNotice(line)?.spillPath ?? []) ?? []
    paths = [...notices, ...hostFilesNamedIn(entry.text)].filter(spillLayoutOf)
    namedPaths.set(entry, paths.length > 0 ? paths : NO_PATHS)
  }
  return paths
}

/** A command that was moved to the background may have lost its beginning without naming the files that have it. */
export function jobFilesOf({ service }: ProxyCall, entry: HistoryEntry): string[] {
  const id = isToolOutput(entry) && jobMovedTo(entry.text)
  return id ? streamFilesOf(service('jobs'), id, entry.history.sessionId) : NO_PATHS
}

/** The spill that the model asked for by path. A relative one, as 0.1.0 cited them, is in the workspace. */
export async function requireSpill(call: ProxyCall, path: string, session?: string): Promise<Spill> {
  const verdict = await judge(call, await realPlace(call.caller.cwd ?? ''), path, (file) => isNamedInLogs(call, file, session))
  if (typeof verdict === 'string') throw new Error(PROBLEMS[verdict])
  return verdict
}

/** The spills that a permitted session's log points at. */
export async function judgePointers(call: ProxyCall, paths: string[]): Promise<SpillOrProblem[]> {
  const workspace = await realPlace(call.caller.cwd ?? '')
  const verdicts: SpillOrProblem[] = []
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    call.signal.throwIfAborted()
    verdicts.push(...(await Promise.all(paths.slice(start, start + FILES_AT_ONCE).map((path) => judge(call, workspace, path, async () => true)))))
  }
  return verdicts
}

async function judge(call: ProxyCall, workspace: string, path: string, isNamed: (file: string) => Promise<boolean>): Promise<SpillOrProblem> {
  const given = resolve(call.caller.cwd ?? '', path)
  if (!spillLayoutOf(given)) return 'refused'
  const file = await realPlace(given)
  if (!(await livesAmongSpills(call, workspace, file, isNamed))) return 'refused'
  try {
    const stats = await lstat(file)
    if (!stats.isFile() || !isOurs(stats)) return 'refused'
    await access(file, constants.R_OK)
    return hostFileKindOf(file) && isWithheld(file) ? 'withheld' : { file }
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EACCES' ? 'unreadable' : 'gone'
  }
}

async function livesAmongSpills(call: ProxyCall, workspace: string, file: string, isNamed: (file: string) => Promise<boolean>): Promise<boolean> {
  const folder = dirname(file)
  const root = dirname(folder)
  switch (spillLayoutOf(file)) {
    case 'funnel':
      return isSpillOfWorkspace(file, call.caller.cwd ?? '', workspace)
    case 'host-spill':
      return (await isSpillStoreRoot(call, root)) && !!(await findSession(call, (id) => hostSessionFolderName(id) === basename(folder)))
    case 'host-stream':
      return (await isHostTempFolder(folder)) && isNamed(file)
    default:
      return false
  }
}

/** Unless it is given a root, each host process makes a temp folder of its own. */
async function isSpillStoreRoot({ service }: ProxyCall, root: string): Promise<boolean> {
  const configured = service('spillStore')?.root
  if (configured && isSamePath(root, await realPlace(configured))) return true
  return basename(root).startsWith('dsh-spill-') && isHostTempFolder(root)
}

async function isHostTempFolder(folder: string): Promise<boolean> {
  if (!isSamePath(dirname(folder), await realPlace(tmpdir()))) return false
  const stats = await lstat(folder).catch(() => undefined)
  return !stats || isOurs(stats)
}

/** Stream files of all workspaces share one folder, so only a log can say whose a file is. The likeliest logs go first. */
async function isNamedInLogs(call: ProxyCall, file: string, session: string | undefined): Promise<boolean> {
  const parent = await findSession(call, (id) => id === (call.caller.parentSession ?? call.caller.id))
  for (const name of new Set([session, undefined, parent?.id, ...call.histories.readBy(call.caller.id), 'workspace'])) {
    const { entries } = await readScope(call, name)
    const namesakes: string[] = []
    await forEachYielding(entries, call.yieldIfBusy, (entry) => {
      for (const path of [...pathsNamedBy(entry), ...jobFilesOf(call, entry)]) if (basename(path) === basename(file)) namesakes.push(path)
    })
    if ((await Promise.all(namesakes.map(realPlace))).some((path) => isSamePath(path, file))) return true
  }
  return false
}

function isToolOutput({ role, retrieval }: HistoryEntry): boolean {
  return role !== undefined && role !== 'call' && !retrieval
}

function isOurs({ uid }: Stats): boolean {
  return uid === (process.getuid?.() ?? uid)
}

/** Where a path leads through any symlinks, or would lead if its end were still there. */
async function realPlace(path: string): Promise<string> {
  const absolute = resolve(path)
  const folder = dirname(absolute)
  return realpath(absolute).catch(async () => (folder === absolute ? absolute : resolve(await realPlace(folder), basename(absolute))))
}
