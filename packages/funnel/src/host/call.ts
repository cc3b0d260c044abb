// What a tool call asks for, read from its name and arguments.
import { isWorkspaceFolderName, SPILL_FOLDER, spillLayoutOf } from '@dsh-context/shared'
import { shellCallOf } from '@dsh-context/shared/dsh/shells'
import { dialectOf } from '../command/dialect.ts'
import { type Command, type Dialect, readCommand } from '../command/index.ts'

export type Fields = Record<string, unknown>

export function fieldsOf(given: unknown): Fields {
  return typeof given === 'object' && given !== null ? (given as Fields) : {}
}

/** The file that a call of `read`, the editor's `view` or `grep` opens. */
export function fileReadBy(name: string, args: Fields): string | undefined {
  const opensPath = name === 'grep' || (name === 'str_replace_editor' && args.command === 'view')
  const path = name === 'read' ? args.file_path : opensPath ? args.path : undefined
  return typeof path === 'string' ? path : undefined
}

/** The arguments with which a tool is asked for certain lines. */
const RANGE_ARGUMENTS = new Map([
  ['read', ['offset', 'limit']],
  ['str_replace_editor', ['view_range']],
  ['terminal_read', ['offset', 'count']],
])

export function isRangedRead(name: string, args: Fields): boolean {
  return RANGE_ARGUMENTS.get(name)?.some((key) => args[key] !== undefined && args[key] !== null) ?? false
}

/** The shell command that a call runs, or that the job in its `value` does. */
export function commandOf(name: string, args: Fields, value?: unknown): { command: string; dialect: Dialect } | undefined {
  const call = shellCallOf(name, args, value)
  return call && { command: call.command, dialect: call.dialect ?? dialectOf(call.command) }
}

/** Whether a call only fetches text back from spills or from the session's history, so that its output can be had again. */
export function isReadback(name: string, args: Fields): boolean {
  return /^(?:context|session)_/.test(name) || isAmongSpills(fileReadBy(name, args) ?? '') || spillCommandOf(name, args) !== undefined
}

/** Whether a call's command picks lines or characters of spills by their position, as a notice advises. */
export function isRangedReadback(name: string, args: Fields): boolean {
  const parts = spillCommandOf(name, args)?.parts ?? []
  return parts.length > 0 && parts.every(({ purpose, program }) => purpose === 'bounded' || program === 'cut')
}

/** The call's command, if it reads nothing but spills. */
function spillCommandOf(name: string, args: Fields): Command | undefined {
  const call = shellCallOf(name, args)
  // Most commands name no such folder, and are spared the parse.
  if (!call || !/dsh-|w[0-9a-f]{8}|session-/.test(call.command)) return undefined
  const command = readCommand(call.command, call.dialect)
  return command.onlyReads?.every(isAmongSpills) ? command : undefined
}

function isAmongSpills(path: string): boolean {
  const names = path.split(/[\\/]/)
  return spillLayoutOf(path) !== undefined || (!names.includes('..') && names.some((name) => name === SPILL_FOLDER || isWorkspaceFolderName(name)))
}
