// Which spills `stats` and `clean` work on.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { spellingsOf, workspaceSpillFolder, yielder } from '@dsh-context/shared'
import { formatBytes } from '../figures.ts'
import { dshHomeFromEnvironment, isRealFolder, spillFoldersFor } from '../spill/folder.ts'
import { filesOf, type SessionSpills, type SpillFile, survey, totalBytes, workspaceFolders } from '../spill/survey.ts'
import { counted } from '../text/notes.ts'
import { configFrom } from './config-flags.ts'
import { UsageError } from './subcommand.ts'

export const PLACE_OPTIONS = { 'spill-dir': { type: 'string' }, 'all-workspaces': { type: 'boolean' } } as const
export const PLACE_HELP = `  --all-workspaces      take in every other workspace's spills in the folder
  --spill-dir PATH      the plugin's spillDir, if you changed it`

export interface ListedSession extends SessionSpills {
  files: SpillFile[]
}

export interface FoundSpills {
  /** Where new spills go. */
  folder: string
  /** 0.1.0's place, where it is another folder and still there. */
  oldFolder?: string
  /** Longest unused first. */
  sessions: ListedSession[]
  lapsedLeases: string[]
}

/** The spills of the workspace that the command line names, or of the current folder. */
export async function findSpills(flags: { 'spill-dir'?: string; 'all-workspaces'?: boolean }, [workspace = '.', ...more]: string[]): Promise<FoundSpills> {
  if (more.length > 0) throw new UsageError(`give one workspace, not ${more.length + 1}`)
  if (!existsSync(workspace) || !statSync(workspace).isDirectory()) throw new UsageError(`${workspace} is not a folder`)
  const { spillDir } = configFrom({}, [], { spillDir: flags['spill-dir'] })
  const folders = spillFoldersFor(spillDir, dshHomeFromEnvironment(), realpathSync(workspace))
  const { root, own, old } = folders
  const ownFolders = spellingsOf(realpathSync(workspace)).map((spelling) => workspaceSpillFolder(root, spelling))
  const current = (await workspaceFolders(folders)).filter((folder) => flags['all-workspaces'] || ownFolders.includes(folder))
  const oldFolder = old !== own && (await isRealFolder(old)) ? old : undefined
  const yieldIfBusy = yielder()
  const { sessions, lapsedLeases } = await survey(oldFolder ? [...current, oldFolder] : current, { yieldIfBusy })
  const listed: ListedSession[] = []
  for (const session of sessions) listed.push({ ...session, files: await filesOf(session.folder, yieldIfBusy) })
  return { folder: flags['all-workspaces'] ? root : own, oldFolder, sessions: listed, lapsedLeases }
}

export function describeSpills(sessions: readonly ListedSession[]): string {
  const files = sessions.flatMap((session) => session.files)
  return `${formatBytes(totalBytes(files))} in ${counted(files.length, 'spill')} of ${counted(new Set(sessions.map(({ name }) => name)).size, 'session')}`
}
