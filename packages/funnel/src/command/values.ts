// What a word stands for: text, a variable's content, or the output of the commands in it.
import { loop, pickedBy } from './loops.ts'
import { blurred, bounded, FOREIGN, isPart, newPart, type Phrase, type Printed, reshaped, searched, sizeOf, textsOf, UNKNOWN } from './printed.ts'
import { boundsOfIndex } from './readers.ts'
import type { Scope } from './scope.ts'
import { type Group, isGroup, type Piece, type Word } from './syntax/parser.ts'

/** Members and methods that give a number or a truth value, or print nothing. */
const SHORT_MEMBER = /^(?:count|length|lines|sum|(?:last)?indexof|contains|startswith|endswith|add|addrange|append\w*|writeall\w+|close|dispose)$/
/** Methods that make no text of their own. Any other might fetch some. */
const ONLY_COMPUTES = /^(?:min|max|floor|ceiling|round|tostring|pad(?:left|right)|trim\w*)$/
/** Variables that are short although the command does not set them. Bash's `$((…))` is read as one. */
const SHORT_VARIABLE = /^(?:\?|home|pwd|null|true|false|lastexitcode|\(\(.*)$/i
const READS_FILE = /^(?:readall(?:text|lines|bytes)|readlines)$/
const LISTS_FILES = /^(?:get|enumerate)(?:files|directories|filesystementries)$/

/** One item for each of a list, and for each part that a variable holds. */
export function valueOf(word: Word, scope: Scope): Printed {
  const items: Word[] = [[]]
  for (const piece of word) {
    if (piece.kind === 'comma') items.push([])
    else items.at(-1)!.push(piece)
  }
  return items.flatMap((item) => valueOfItem(item, scope))
}

function valueOfItem(pieces: Word, scope: Scope): Printed {
  const values: Printed[] = []
  for (const [at, piece] of pieces.entries()) {
    const before = pieces[at - 1]
    if (piece.kind === 'member') values.push(memberOf(values.pop() ?? [], piece.name))
    else if (isGroup(piece, '[')) values.push(indexed(values.pop() ?? [], piece.source, scope))
    else if (isGroup(piece, '(', '{') && before?.kind === 'member') values.push(called(values.pop()!, before.name, piece, scope))
    else if (piece.kind !== 'text' || piece.text !== '' || pieces.length === 1) values.push(valueOfPiece(piece, scope))
    scope.spend(sizeOf(values.at(-1) ?? []))
  }
  if (values.length === 1) return values[0]!
  // Among other text, a value is most often a short one, as in "on branch $(git branch --show-current)".
  const parts = values.flat().filter(isPart).filter(({ purpose }) => scope.loops > 0 || purpose === 'read' || purpose === 'bounded')
  return parts.length > 0 ? reshaped(parts) : [joined(values.map((value) => (value.length === 1 && !isPart(value[0]!) ? value[0]! : UNKNOWN)))]
}

function joined(phrases: Phrase[]): Phrase {
  const text = textsOf(phrases).join('')
  return { ...blurred(phrases), text, isExact: phrases.every(({ isExact }) => isExact) }
}

function valueOfPiece(piece: Piece, scope: Scope): Printed {
  if (piece.kind === 'text') return [{ text: piece.text, isExact: true }]
  if (piece.kind === 'variable') return scope.variables.get(piece.name) ?? [{ text: `$${piece.name}`, isExact: false, mayBeLong: !SHORT_VARIABLE.test(piece.name) }]
  if (isGroup(piece, '(')) return scope.run(piece.script)
  // PowerShell prints a hash table, or an object that is made of one, as a table.
  return isGroup(piece, '@{') && piece.script.length > 0 ? [newPart('pscustomobject', 'report')] : [UNKNOWN]
}

function memberOf(value: Printed, name: string): Printed {
  return SHORT_MEMBER.test(name) || value.length === 0 ? [UNKNOWN] : reshaped(value)
}

function called(value: Printed, method: string, group: Group, scope: Scope): Printed {
  if (method === 'where') return /['"](?:first|last)['"]\s{0,9},/i.test(group.source) ? [bounded(value, {})] : pickedBy(group.source, value)
  if (method === 'foreach') return loop({ items: value, variable: '_' }, [group], scope)
  const args = scope.run(group.script)
  if (SHORT_MEMBER.test(method)) return [UNKNOWN]
  if (LISTS_FILES.test(method)) return [newPart('get-childitem', 'listing')]
  if (READS_FILE.test(method)) {
    const files = textsOf(args).slice(0, 1)
    scope.reads(files)
    return [{ ...newPart('get-content', 'read', files), isWhole: true }]
  }
  const parts = [...value, ...args].filter(isPart)
  if (parts.length === 0) return [ONLY_COMPUTES.test(method) ? UNKNOWN : FOREIGN]
  if (method === 'matches') return [searched(parts, { prints: 'matches', hasContext: false })]
  // In a loop, `Substring` shortens each line and leaves none out.
  return /^(?:substring|take|skip)$/.test(method) && scope.loops === 0 ? [bounded(parts, {})] : reshaped(parts)
}

function indexed(value: Printed, index: string, scope: Scope): Printed {
  const counter = /^\s*\$(\w+)/.exec(index)?.[1]?.toLowerCase()
  const isRange = index.includes('..')
  if (!isRange && counter !== undefined && scope.fullCounters.has(counter)) return reshaped(value)
  // A persistent shell may hold the lines in a variable from an earlier command.
  const mayBeLines = value.some(isPart) || ((isRange || counter !== undefined) && value.some((item) => !isPart(item) && item.mayBeLong))
  const isOneItem = !isRange && scope.loops === 0 && !index.includes(',')
  return mayBeLines && !isOneItem ? [bounded(value, boundsOfIndex(index))] : [UNKNOWN]
}
