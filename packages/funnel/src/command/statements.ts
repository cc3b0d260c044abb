// PowerShell picks lines with loops and conditions where bash has `sed -n` and `grep`.
import { blurred, bounded, type FlowingPart, held, isPart, type Printed, reshaped, searched } from './printed.ts'
import { searchIn } from './search.ts'
import { type Group, isGroup, type Stage } from './syntax/parser.ts'
import { type Scope, valueOf } from './values.ts'

/** `$i -ge 100` or `$_.ReadCount -in 5..9`, but not `$_.Length -gt 120`. */
const COMPARES_POSITION = /(?:\$[a-z]\w{0,40}|\breadcount)(?:\+\+)?\)?\s{1,9}-(?:[gl][et]|in)\s{1,9}[\d$(]/i
/** `$i = 0; $i -lt $lines.Count` and `0..($lines.Count - 1)`. */
const COUNTS_ALL = /(?:=\s{0,9}[01]\s{0,9};\s{0,9}\$\w{1,40}\s{1,9}-l[te]\s{1,9}|(?<![\d-])[01]\.\.)\(?\$\w{1,40}\.(?:count|length)\b(?!\s{1,9}-and)/i
const KEYWORD = /^(?:if|elseif|else|switch|try|catch|finally|do|while|until|for|foreach|begin|process|end)(?=[\s({])/i

/** What is left of lines that go through a condition, such as the block of `Where-Object`. A listing stays a listing, as with `find -name`. */
export function pickedBy(condition: string, printed: Printed): Printed {
  const search = searchIn(condition)
  const comparesPosition = COMPARES_POSITION.test(condition)
  return reshaped(printed).map((item) => {
    if (!isPart(item) || item.purpose === 'listing' || item.purpose === 'report' || item.purpose === 'bounded') return item
    return comparesPosition ? bounded([item], {}) : search ? searched([item], search) : item
  })
}

interface Loop {
  /** What it goes through, and the variable that holds each item. */
  items: Printed
  variable?: string
  /** The text that says how far it counts. */
  head?: string
}

/** What a loop prints over all its rounds. */
export function loop({ items, variable, head = '' }: Loop, body: Group[], scope: Scope): Printed {
  const outer = variable === undefined ? undefined : scope.variables.get(variable)
  if (variable !== undefined) {
    scope.variables.set(variable, held(items))
    if (COUNTS_ALL.test(head)) scope.fullCounters.add(variable)
  }
  scope.loops++
  const printed = body.flatMap(({ script }) => scope.run(script))
  scope.loops--
  if (variable !== undefined) {
    scope.variables.set(variable, outer ?? [])
    scope.fullCounters.delete(variable)
  }
  const parts = printed.filter(isPart)
  const labels = printed.filter((item) => !isPart(item))
  const condition = body.map(({ source }) => source).join()
  if (parts.length === 0) return printed.length === 0 ? [] : [...labels, ...pickedBy(condition, items.filter(isPart))]
  const kept = withoutHeadings(parts).flatMap((part) => (part.isHeld ? pickedBy(condition, [part]) : [part])).filter(isPart)
  const distinct = new Map(kept.map((part) => [`${part.program} ${part.purpose} ${part.files.join()}`, { ...part, isWhole: false, lines: undefined }]))
  return [...labels, ...distinct.values()]
}

/** `previous` is the stage before it, which may count, as `0..99` does. With no block, it takes a member of each item. */
export function forEachObject({ words, source }: Stage, input: Printed, previous: Stage | undefined, scope: Scope): Printed {
  const blocks = words.flat().filter((piece) => isGroup(piece, '{'))
  if (blocks.length > 0) return loop({ items: input, variable: '_', head: previous?.source }, blocks, scope)
  return /\bsubstring\b/i.test(source) ? [bounded(input, {})] : reshaped(input)
}

/** In `ls | % { "== $_"; cat $_ }` the listing only gives each file its heading. */
function withoutHeadings(parts: FlowingPart[]): FlowingPart[] {
  const runsPrograms = parts.some(({ isHeld }) => !isHeld)
  const rest = parts.filter(({ isHeld, purpose }) => !isHeld || (runsPrograms ? purpose === 'bounded' : purpose !== 'listing'))
  return rest.length > 0 ? rest : parts
}

/** What a PowerShell statement such as `if` or `foreach` prints. Undefined where the stage is none. */
export function statement({ words, source }: Stage, scope: Scope): Printed | undefined {
  const keyword = KEYWORD.exec(source.replace(/^\$\w+\s*\+?=\s*/, ''))?.[0].toLowerCase()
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
