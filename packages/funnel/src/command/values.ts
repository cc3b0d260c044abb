// What a word stands for: text, a variable's content, or the output of the commands in it.
import { bounded, FOREIGN, isPart, newPart, type Phrase, type Printed, reshaped, textsOf, UNKNOWN } from './printed.ts'
import { boundsOfIndex } from './readers.ts'
import { isGroup, type Piece, type Script, type Word } from './syntax/parser.ts'

/** What working out a value needs from the command around it. */
export interface Scope {
  variables: Map<string, Printed>
  /** The counters of loops that go through every line of something, so that `$lines[$i]` leaves none out. */
  fullCounters: Set<string>
  /** How many loops stand around the current stage. */
  loops: number
  run(script: Script): Printed
  /** Notes files that the command reads. */
  reads(files: string[]): void
}

/** `a=$a$a` doubles a text each time, and `$a += $a` a list. */
const MAX_PHRASE_CHARS = 2000
export const MAX_ITEMS = 100

/** Members and methods that give a number or a truth value, or print nothing. */
const SHORT_MEMBER = /^(?:count|length|lines|sum|(?:last)?indexof|contains|startswith|endswith|add|addrange|append\w*|writeall\w+|close|dispose)$/
const ARITHMETIC = /^(?:min|max|floor|ceiling|round|tostring|pad(?:left|right)|trim\w*)$/
const SHORT_VARIABLE = /^(?:\?|home|pwd|null|true|false|lastexitcode)$/i
const READS_FILE = /^(?:readall(?:text|lines)|readlines)$/

/** One item for each of a list, and for each part that a variable holds. */
export function valueOf(word: Word, scope: Scope): Printed {
  const items: Word[] = [[]]
  for (const piece of word) {
    if (piece.kind === 'comma') items.push([])
    else items.at(-1)!.push(piece)
  }
  return [...new Set(items.flatMap((item) => valueOfItem(item, scope)))].slice(0, MAX_ITEMS)
}

function valueOfItem(pieces: Word, scope: Scope): Printed {
  const values: Printed[] = []
  for (const [at, piece] of pieces.entries()) {
    const before = pieces[at - 1]
    if (piece.kind === 'member') values.push(memberOf(values.pop() ?? [], piece.name))
    else if (isGroup(piece, '[')) values.push(indexed(values.pop() ?? [], piece.source, scope))
    else if (isGroup(piece, '(') && before?.kind === 'member') values.push(called(values.pop()!, before.name, scope.run(piece.script), scope))
    else if (piece.kind !== 'text' || piece.text !== '' || pieces.length === 1) values.push(valueOfPiece(piece, scope))
  }
  if (values.length === 1) return values[0]!
  // Among other text, a value is most often a short one, as in "on branch $(git branch --show-current)".
  const parts = values.flat().filter(isPart).filter(({ purpose }) => scope.loops > 0 || purpose === 'read' || purpose === 'bounded')
  return parts.length > 0 ? reshaped(parts) : [joined(values.map((value) => (value.length === 1 && !isPart(value[0]!) ? value[0]! : UNKNOWN)))]
}

function joined(phrases: Phrase[]): Phrase {
  const text = phrases.map((phrase) => phrase.text).join('')
  return text.length > MAX_PHRASE_CHARS && phrases.length > 1 ? FOREIGN : { text, isExact: phrases.every(({ isExact }) => isExact), mayBeLong: phrases.some(({ mayBeLong }) => mayBeLong) }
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

function called(value: Printed, method: string, args: Printed, scope: Scope): Printed {
  if (SHORT_MEMBER.test(method)) return [UNKNOWN]
  if (READS_FILE.test(method)) {
    const files = textsOf(args).slice(0, 1)
    scope.reads(files)
    return [{ ...newPart('get-content', 'read', files), isWhole: true }]
  }
  const parts = [...value, ...args].filter(isPart)
  if (parts.length === 0) return [ARITHMETIC.test(method) ? UNKNOWN : FOREIGN]
  return method === 'substring' && scope.loops === 0 ? [bounded(parts, {})] : reshaped(parts)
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
