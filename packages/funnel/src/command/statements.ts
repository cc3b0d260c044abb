// PowerShell's statements and expressions, which print without any program.
import { type Loop, loop, pickedBy } from './loops.ts'
import { blurred, bounded, isPart, type Printed, reshaped } from './printed.ts'
import type { Scope } from './scope.ts'
import { type Group, isGroup, type Stage } from './syntax/parser.ts'
import { valueOf } from './values.ts'

const KEYWORD = /^(?:if|elseif|else|switch|try|catch|finally|do|while|until|for|foreach|begin|process|end)$/i

/** `previous` is the stage before it, which may count, as `0..99` does. With no block, it takes a member of each item. */
export function forEachObject({ words, source }: Stage, input: Printed, previous: Stage | undefined, scope: Scope): Printed {
  const blocks = words.flat().filter((piece) => isGroup(piece, '{'))
  if (blocks.length > 0) return loop({ items: input, variable: '_', head: previous?.source }, blocks, scope)
  return /\bsubstring\b/i.test(source) ? [bounded(input, {})] : reshaped(input)
}

/** What a PowerShell statement such as `if` or `foreach` prints. Undefined where the stage is none. */
export function statement({ words }: Stage, scope: Scope): Printed | undefined {
  const first = words[0]?.[0]
  const keyword = KEYWORD.exec(first?.kind === 'text' ? first.text : '')?.[0].toLowerCase()
  if (keyword === undefined) return undefined
  const pieces = words.flat()
  const heads = pieces.filter((piece) => isGroup(piece, '('))
  const blocks = pieces.filter((piece) => isGroup(piece, '{'))
  const head = heads[0]
  if (keyword === 'foreach' && head) return loop(loopOver(head, scope), blocks, scope)
  for (const { script } of heads) scope.run(script)
  if (keyword === 'for') return loop({ items: [], variable: head?.script[0]?.[0]?.assigns?.name, head: head?.source }, blocks, scope)
  if (keyword === 'while' || keyword === 'do') return loop({ items: [] }, blocks, scope)
  return blocks.flatMap(({ script }) => scope.run(script))
}

/** Reads `$line in Get-Content a.txt | sort`. */
function loopOver({ script, source }: Group, scope: Scope): Loop {
  const [first, ...rest] = script[0] ?? []
  const piece = first?.words[0]?.[0]
  if (!first || piece?.kind !== 'variable') return { items: [] }
  const stage = { ...first, words: first.words.slice(2), source: first.source.replace(/^\S+\s+in\s*/i, '') }
  return { items: scope.run([[stage, ...rest]]), variable: piece.name, head: source }
}

/** What a PowerShell expression such as `$lines[1..9] -join "`n"` prints. */
export function expression({ words, source }: Stage, scope: Scope): Printed {
  const values = words.map((word) => valueOf(word, scope))
  // `$i++` and `[void]$list.Add(1)` print nothing.
  if (/^(?:\[void\]|\+\+|\$\w+(?:\+\+|--)\s*$)/i.test(source)) return []
  if (values.length === 1) return values[0]!
  const parts = values.flat().filter(isPart)
  if (parts.length === 0) return [blurred(values.flat())]
  const operators = words.flatMap(([piece]) => (piece?.kind === 'text' && !piece.isQuoted ? piece.text : [])).join(' ')
  return /-[ci]?(?:match|like)\b/i.test(operators) ? pickedBy(source, parts) : reshaped(parts)
}
