import type { Output } from '../curate/types.ts'
import { EDITOR_ADVICE, READ_ADVICE } from './parcels/file.ts'

const CONTEXT_TOOLS = ['context_grep', 'context_slice']

/** The best way to a spill among the tools that an agent has. */
export function adviceFor(has: (tool: string) => boolean, output: Output, where: 'workspace' | 'host store'): string | undefined {
  const contextTools = CONTEXT_TOOLS.filter(has)
  if (contextTools.length > 0) return contextTools.join(', ')
  const read = ['read', READ_ADVICE]
  const editor = ['str_replace_editor', EDITOR_ADVICE]
  const shells = [
    ['bash', "sed -n 'A,Bp'"],
    ['pwsh', 'Get-Content'],
  ]
  // The file tools refuse what is not UTF-8 text, and a sandboxed shell may not see the host's temp folder.
  const isBinary = [output.text, output.stderr].some((text) => text && /[\0\uFFFD]/.test(text.head.slice(0, -1) + text.tail.slice(3)))
  const ways = isBinary ? shells : where === 'workspace' ? [read, ...shells, editor] : [read, editor, ...shells]
  return ways.find(([tool = '']) => has(tool))?.[1]
}
