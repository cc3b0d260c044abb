import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { SPILL_FOLDER } from '@dsh-context/shared'
import { counted } from '../text/notes.ts'
import { formatBytes } from '../figures.ts'
import { type SessionSpills, totalBytes } from '../spill/survey.ts'
import { UsageError } from './subcommand.ts'

/** The spill folder of the workspace that the command line names, or of the current folder. */
export function spillRootOf([workspace = '.', ...more]: string[]): string {
  if (more.length > 0) throw new UsageError(`give one workspace, not ${more.length + 1}`)
  if (!existsSync(workspace) || !statSync(workspace).isDirectory()) throw new UsageError(`${workspace} is not a folder`)
  return resolve(workspace, SPILL_FOLDER)
}

export function describeSpills(sessions: readonly SessionSpills[]): string {
  const files = sessions.flatMap((session) => session.files)
  return `${formatBytes(totalBytes(files))} in ${counted(files.length, 'spill')} of ${counted(sessions.length, 'session')}`
}
