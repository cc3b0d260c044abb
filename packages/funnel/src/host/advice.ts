import type { Output } from '../views/types.ts'
import { EDITOR_ADVICE, READ_ADVICE } from './unwrap/file.ts'

type Way = readonly [tool: string, advice: string]

const CONTEXT_TOOLS = ['context_grep', 'context_slice']
const READ: Way = ['read', READ_ADVICE]
const EDITOR: Way = ['str_replace_editor', EDITOR_ADVICE]
const GREP: Way = ['grep', 'grep with this path']
const CUT: Way = ['bash', 'cut -c A-B']
const SHELLS: readonly Way[] = [
  ['bash', "sed -n 'A,Bp'"],
  ['pwsh', 'Get-Content'],
]
/** The host's `read` shows no more of a line than this. */
const READ_LINE_CHARS = 2000

/** The best way to a spill among the tools that an agent has. */
export function adviceFor(has: (tool: string) => boolean, output: Output, where: 'own folder' | 'host store'): string | undefined {
  const contextTools = CONTEXT_TOOLS.filter(has)
  return contextTools.length > 0 ? contextTools.join(', ') : waysTo(output, where).find(([tool]) => has(tool))?.[1]
}

function waysTo({ text, stderr }: Output, where: 'own folder' | 'host store'): readonly Way[] {
  // The file tools refuse what is not UTF-8 text.
  if ([text, stderr].some((each) => each && /[\0\uFFFD]/.test(each.head.slice(0, -1) + each.tail.slice(3)))) return SHELLS
  // A sandboxed shell may not see the host's temp folder.
  if (where === 'host store') return [READ, EDITOR, ...SHELLS, GREP]
  // An escaped line break counts, since a text inside JSON is spilled unescaped.
  const hasHugeLines = [text.head, text.tail].every((end) => end.length > READ_LINE_CHARS * end.split(/\n|\\n/).length)
  return [...(hasHugeLines ? [CUT] : []), READ, ...SHELLS, EDITOR, GREP]
}
