// What a tool call asks for, read from its name and arguments alone.
import { SPILL_FOLDER, spillLayoutOf } from '@dsh-context/shared'
import { pipelinesOf } from '../text/shell.ts'

export type Fields = Record<string, unknown>

export const SHELL_TOOLS: ReadonlySet<string> = new Set(['bash', 'pwsh'])

const READERS = /^(?:cd|cat|sed|head|tail|grep|egrep|fgrep|rg|awk|jq|cut|sort|uniq|nl|tac|tr|wc|echo|get-content|select-string|select-object)$/i

export function fieldsOf(given: unknown): Fields {
  return typeof given === 'object' && given !== null ? (given as Fields) : {}
}

/** The file that a call of `read`, the editor's `view` or `grep` opens. */
export function fileReadBy(name: string, args: Fields): string | undefined {
  const opensPath = name === 'grep' || (name === 'str_replace_editor' && args.command === 'view')
  const path = name === 'read' ? args.file_path : opensPath ? args.path : undefined
  return typeof path === 'string' ? path : undefined
}

export function isRangedRead(name: string, args: Fields): boolean {
  const range = name === 'read' ? (args.offset ?? args.limit) : name === 'str_replace_editor' ? args.view_range : undefined
  return range !== undefined && range !== null
}

export function commandOf(name: string, args: Fields): string | undefined {
  return SHELL_TOOLS.has(name) && typeof args.command === 'string' ? args.command : undefined
}

/** Whether a call fetches text back from a spill or from the session's history. */
export function isReadback(name: string, args: Fields): boolean {
  if (/^(?:context|session)_/.test(name)) return true
  const words = commandOf(name, args)?.split(/[\s'"<>|;&()]+/) ?? [fileReadBy(name, args) ?? '']
  // After an option, the folder's name is more likely there to be excluded.
  const namesFolder = (word: string, index: number): boolean =>
    word.split(/[\\/]/).includes(SPILL_FOLDER) && ![word, words[index - 1]].some((each) => /^[-!]/.test(each ?? ''))
  return words.some((word, index) => spillLayoutOf(word) !== undefined || namesFolder(word, index))
}

/** A readback that runs nothing else, so that its output can be had again at no risk. */
export function isPureReadback(name: string, args: Fields): boolean {
  return isReadback(name, args) && onlyReads(commandOf(name, args) ?? '')
}

function onlyReads(command: string): boolean {
  const programs = pipelinesOf(command).flat().flatMap(({ words }) => words.find((word) => !/^\w+=/.test(word)) ?? [])
  return !/\$\(|`/.test(command) && programs.every((program) => READERS.test(program))
}
