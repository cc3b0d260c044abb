// The one next step that a notice advises: a way to read a part of its spill, with a tool that the agent has.
import { type Dialect, DIALECTS, SHELL_TOOLS } from '@dsh-context/shared/dsh/shells'
import type { Output } from '../views/types.ts'
import { EDITOR_ADVICE, READ_ADVICE, READ_LINE_CHARS } from './unwrap/file.ts'

const CONTEXT_TOOLS = ['context_grep', 'context_slice']

/** Windows PowerShell reads a file in the system's code page unless it is told otherwise. A notice's advice may hold no round brackets. */
const GET_CONTENT = 'Get-Content -LiteralPath PATH -Encoding utf8'
const CHARACTERS: Record<Dialect, string> = { bash: 'cut -c A-B', pwsh: `${GET_CONTENT} -Raw | ForEach-Object Substring A N` }

export function adviceFor(has: (tool: string) => boolean, output: Output, where: 'own folder' | 'host store'): string | undefined {
  const { text, dialect } = output
  const contextTools = CONTEXT_TOOLS.filter(has)
  if (contextTools.length > 0) return contextTools.join(', ')

  const shells = DIALECTS.filter((each) => SHELL_TOOLS[each].some(has))
  const shell = shells.find((each) => each === dialect) ?? shells[0]
  const inShell = shell && linesIn(shell, output)
  // Some tool ran the command, though not one that is known by name, and it may be on another machine.
  const inSameTool = dialect && linesIn(dialect, output)
  // The file tools refuse what is not UTF-8 text.
  if (!isUtf8(output)) return inShell ?? inSameTool

  const ifHas = (tool: string, advice: string): string | undefined => (has(tool) ? advice : undefined)
  const [read, editor, grep] = [ifHas('read', READ_ADVICE), ifHas('str_replace_editor', EDITOR_ADVICE), ifHas('grep', 'grep with this path')]
  // A sandboxed shell may not see the host's temp folder.
  if (where === 'host store') return read ?? editor ?? inShell ?? grep ?? inSameTool
  // An escaped line break counts, since a text inside JSON is spilled unescaped.
  const hasHugeLines = [text.head, text.tail].every((end) => end.length > READ_LINE_CHARS * end.split(/\n|\\n/).length)
  return (hasHugeLines && shell ? CHARACTERS[shell] : undefined) ?? read ?? inShell ?? editor ?? grep ?? inSameTool
}

function linesIn(dialect: Dialect, output: Output): string {
  if (dialect === 'bash') return "sed -n 'A,Bp'"
  // Get-Content also ends a line at a bare CR, as in a progress bar, and would then count other lines than the gaps do.
  return `${GET_CONTENT}${holds(output, /\r[^\n]/) ? ' -Raw | ForEach-Object Split "`n"' : ''} | Select-Object -Skip A -First N`
}

/** Whether an output is UTF-8 text, as far as its ends tell. */
export function isUtf8(output: Output): boolean {
  return !holds(output, /[\0\uFFFD]/)
}

function holds({ text, stderr }: Output, pattern: RegExp): boolean {
  // Either end may have been cut off inside a character or a CRLF.
  return [text, stderr].some((each) => each && (pattern.test(each.head.slice(0, -1)) || pattern.test(each.tail.slice(3))))
}
