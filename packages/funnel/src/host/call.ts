// What a tool call asks for, read from its name and arguments.
import { isWorkspaceFolderName, SPILL_FOLDER, spillLayoutOf } from '@dsh-context/shared'
import { pipelinesOf } from '../text/shell.ts'

export type Fields = Record<string, unknown>

export const SHELL_TOOLS: ReadonlySet<string> = new Set(['bash', 'pwsh'])

/** Programs that print nothing but what they read. The first argument of one that is `SCRIPTED` is its pattern or script. */
const READER = /^(?:cat|head|tail|cut|sort|uniq|nl|tac|wc|get-content|select-object)$/i
const SCRIPTED = /^(?:sed|[ef]?grep|rg|awk|jq|select-string)$/i
const SILENT = /^(?:cd|echo|tr)$/i
const ASSIGNMENT = /^(\w+)=(['"]?)([^]*)\2$/
const OPTION_OR_COUNT = /^(?:-|\+?[\d,-]+$)/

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

/** The shell command that a call runs, or that the job in its `value` does. */
export function commandOf(name: string, args: Fields, value?: unknown): string | undefined {
  const command = SHELL_TOOLS.has(name) ? args.command : name === 'job_output' ? fieldsOf(fieldsOf(value).job).label : undefined
  return typeof command === 'string' ? command : undefined
}

/** Whether a call only fetches text back from spills or from the session's history, so that its output can be had again. */
export function isReadback(name: string, args: Fields): boolean {
  if (/^(?:context|session)_/.test(name)) return true
  const command = commandOf(name, args)
  // Most commands name no such folder, and are spared the parse.
  if (command !== undefined && !/dsh-|w[0-9a-f]{8}|session-/.test(command)) return false
  const paths = command === undefined ? [fileReadBy(name, args) ?? ''] : filesPrintedBy(command)
  return paths !== undefined && paths.length > 0 && paths.every(isAmongSpills)
}

function isAmongSpills(path: string): boolean {
  const names = path.split(/[\\/]/)
  return spillLayoutOf(path) !== undefined || (!names.includes('..') && names.some((name) => name === SPILL_FOLDER || isWorkspaceFolderName(name)))
}

/** Undefined where the command may print anything but the text of the files that it names. */
function filesPrintedBy(command: string): string[] | undefined {
  if (/\$\(|`|</.test(command.replace(/'[^']*'/g, ''))) return undefined
  const variables = new Map<string, string>()
  const files: string[] = []
  for (const pipeline of pipelinesOf(command)) {
    for (const [position, { words }] of pipeline.entries()) {
      const start = words.findIndex((word) => !ASSIGNMENT.test(word))
      if (start < 0) for (const [, variable, , value] of words.map((word) => ASSIGNMENT.exec(word)!)) variables.set(variable!, value!)
      const [program = '', ...rest] = start < 0 ? [] : words.slice(start)
      if (start < 0 || (SILENT.test(program) && !/[$*{]/.test(rest.join('')))) continue
      if (!READER.test(program) && !SCRIPTED.test(program)) return undefined
      const operands = (SCRIPTED.test(program) ? withoutScript(rest) : rest).filter((word) => !OPTION_OR_COUNT.test(word))
      // With no file, `grep -r` reads the current folder.
      if (operands.length === 0 && position === 0) return undefined
      files.push(...operands.map((word) => word.replace(/\$\{?(\w+)\}?/g, (written, variable: string) => variables.get(variable) ?? written)))
    }
  }
  return files
}

/** `grep -A 3 500 FILE` has two words that look like counts, and the last is its pattern. */
function withoutScript(words: string[]): string[] {
  const script = words.findIndex((word, at) => !word.startsWith('-') && !(/^\d+$/.test(word) && /^-[ABCm]$/.test(words[at - 1] ?? '')))
  return words.filter((_, at) => at !== script)
}
