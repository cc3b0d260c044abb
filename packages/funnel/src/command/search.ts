// Programs that search text: what they look for, in which files, and what they print of it.
import { escapeRegex } from '@dsh-context/shared/text'
import { type Call, optionsOf, parametersOf, pathsIn } from './call.ts'
import type { Search } from './types.ts'

export interface SearchCall {
  search: Search
  files: string[]
  /** It only sets its exit status. */
  isQuiet: boolean
}

const LONG_VALUED = 'regexp|file|glob|iglob|type|type-not|include|exclude|exclude-dir|max-count|max-depth|max-columns|context|after-context|before-context|sort|replace'
const GREP_VALUED = new RegExp(`^(?:[ABCDdefm]|${LONG_VALUED})$`)
const RG_VALUED = new RegExp(`^(?:[ABCEMTdefgjmrt]|color|${LONG_VALUED})$`)

export function searchOf(call: Call): SearchCall | undefined {
  if (call.program === 'select-string') return selectString(call)
  if (call.program === 'findstr') return findstr(call)
  if (call.line.startsWith('git grep ')) return grep('grep', call.lists.slice(1))
  return /^(?:[efz]?grep|rg|ag|ack)$/.test(call.program) && !call.args.includes('--files') ? grep(call.program, call.lists) : undefined
}

function grep(program: string, lists: string[][]): SearchCall {
  const isGrep = program.endsWith('grep')
  const { get, operands } = optionsOf(lists, isGrep ? GREP_VALUED : RG_VALUED)
  const words = get('e', 'regexp') ?? (get('f', 'file') ? [] : operands.splice(0, 1).map(String))
  const isFixed = program === 'fgrep' || get('F', 'fixed-strings')
  const isBasic = isGrep && program !== 'egrep' && !get('E', 'P', 'extended-regexp', 'perl-regexp')
  const sources = words.map(isFixed ? escapeRegex : isBasic ? fromBasic : String)
  const printsNames = get('l', 'files-with-matches', 'files-without-match', 'name-only') ?? (isGrep && get('L'))
  return {
    search: {
      pattern: get('v', 'invert-match') ? undefined : anyOf(sources, Boolean(get('i', 'S', 'ignore-case', 'smart-case'))),
      prints: printsNames ? 'names' : get('c', 'count', 'count-matches') ? 'counts' : get('o', 'only-matching') ? 'matches' : 'lines',
      hasContext: hasContext(get('A', 'B', 'C', '#', 'context', 'after-context', 'before-context')),
      ...(get(isGrep ? 'h' : 'I', 'no-filename') && { hidesNames: true }),
    },
    // With no file, `grep -r` searches the current folder.
    files: operands.length === 0 && isGrep && get('r', 'R', 'recursive') ? ['.'] : operands.flat(),
    isQuiet: Boolean(get('q', 'quiet')),
  }
}

function selectString({ lists }: Call): SearchCall {
  const parameters = parametersOf(lists, 'pattern path literalpath context include exclude encoding inputobject culture', 'simplematch casesensitive notmatch quiet')
  const { get, operands } = parameters
  const words = get('pattern') ?? operands.shift() ?? []
  const pattern = get('notmatch') ? undefined : anyOf(get('simplematch') ? words.map(escapeRegex) : words, !get('casesensitive'))
  return { search: { pattern, prints: 'lines', hasContext: hasContext(get('context')) }, files: pathsIn(parameters), isQuiet: Boolean(get('quiet')) }
}

function findstr({ args }: Call): SearchCall {
  const isOption = (arg: string): boolean => /^[-/](?:[a-z/]{1,12}$|[a-z]:)/i.test(arg)
  const operands = args.filter((arg) => !isOption(arg))
  const phrases = args.flatMap((arg) => /^[-/]c:(.+)/i.exec(arg)?.[1] ?? [])
  const letters = args.filter((arg) => isOption(arg) && !arg.includes(':')).join('').toLowerCase()
  // Without /C:, each word of the first operand is a pattern of its own.
  const sources = phrases.length > 0 ? phrases.map(letters.includes('r') ? fromBasic : escapeRegex) : (operands.shift() ?? '').split(' ').map(fromBasic)
  const pattern = letters.includes('v') ? undefined : anyOf(sources, letters.includes('i'))
  return { search: { pattern, prints: letters.includes('m') ? 'names' : 'lines', hasContext: false }, files: operands, isQuiet: false }
}

const COMPARISON = /(?:-([ci]?)(match|like)\s{1,9}|\.(?:contains|startswith)\()(?:'([^']{0,500})'|"([^"]{0,500})")?/gi

/** The search that a PowerShell condition makes, as in `$_ -match 'TODO'`. */
export function searchIn(condition: string): Search | undefined {
  const comparisons = [...condition.matchAll(COMPARISON)]
  if (comparisons.length === 0) return undefined
  const patterns = comparisons.flatMap(([, letterCase, operator, single, double]) => {
    const text = single ?? double ?? ''
    const source = operator === undefined ? escapeRegex(text) : operator.toLowerCase() === 'like' ? text.split('*').filter(Boolean).map(escapeRegex).join('.*') : text
    return anyOf([source], operator !== undefined && letterCase!.toLowerCase() !== 'c') ?? []
  })
  return { pattern: patterns.join('|') || undefined, prints: 'lines', hasContext: false }
}

function hasContext(counts: string[] | undefined): boolean {
  return counts?.some((count) => count !== '0') ?? false
}

function anyOf(sources: string[], ignoresCase: boolean): string | undefined {
  return sources.filter(Boolean).map((source) => `(?${ignoresCase ? 'i' : ''}:${source})`).join('|') || undefined
}

/** In grep's basic syntax `\|` and `\(` are operators, and `|` and `(` are text. */
function fromBasic(pattern: string): string {
  return pattern.replace(/\\.|[(){}|+?]/g, (token) => {
    if (token.length === 1) return `\\${token}`
    return /[<>]/.test(token) ? '\\b' : token.replace(/\\(?=[(){}|+?])/, '')
  })
}
