import type { RE2JS } from 're2js'
import { loadLibrary } from '../../libraries.ts'
import { pipelinesOf } from '../../text/shell.ts'
import { MAX_PATTERN_CHARS } from '../keep-patterns.ts'
import type { Output } from '../types.ts'

/** Where in a text the search's pattern first matches, at or after `from`. */
export type MatchFinder = (text: string, from: number) => { start: number; end: number } | undefined

const SEARCHER = /(?:^|\/)(?:[efz]?grep|rg|ag|ack)$/
const TAKES_VALUE = /^(?:-[A-Za-z]*[ABCMTdfgjmt]|--(?:glob|iglob|type|type-not|include|exclude|exclude-dir|max-count|max-depth|context))$/
/** RE2 never hangs, but it is slow, so a search stops looking for its matches after this much text. */
const MAX_SEARCHED_CHARS = 6_000_000

export function matchFinderFor({ pattern, command = '' }: Output): MatchFinder {
  const regex = compile(pattern ?? patternsIn(command).join('|'))
  let charsLeft = MAX_SEARCHED_CHARS
  return (text, from) => {
    if (!regex || charsLeft < 0 || from >= text.length) return undefined
    const matcher = regex.matcher(text.slice(from))
    const match = matcher.find() ? { start: from + matcher.start(), end: from + matcher.end() } : undefined
    charsLeft -= (match?.end ?? text.length) - from
    return match
  }
}

/** A pattern that RE2 cannot read, such as one with a lookbehind, finds nothing. */
function compile(source: string): RE2JS | undefined {
  try {
    return source && source.length <= MAX_PATTERN_CHARS ? loadLibrary('re2js').RE2JS.compile(source) : undefined
  } catch {
    return undefined
  }
}

/** What each search in a command looks for, in RE2's syntax. */
function patternsIn(command: string): string[] {
  return pipelinesOf(command).flat().flatMap(({ words }) => {
    const at = words.findIndex((word) => SEARCHER.test(word))
    const args = words.slice(at + 1)
    const letters = args.filter((word) => /^-[A-Za-z]+\d*$/.test(word)).join('')
    const has = (letter: RegExp, name: string): boolean => letter.test(letters) || args.includes(name)
    if (at < 0 || has(/v/, '--invert-match')) return []
    const isFixed = has(/F/, '--fixed-strings') || words[at]!.endsWith('fgrep')
    const isBasic = /(?<!e)grep$/.test(words[at]!) && !has(/[EP]/, '--extended-regexp')
    const flags = has(/[iS]/, '--ignore-case') ? 'i' : ''
    return patternWords(args).map((word) => `(?${flags}:${isFixed ? loadLibrary('re2js').RE2JS.quote(word) : isBasic ? fromBasic(word) : word})`)
  })
}

function patternWords(args: string[]): string[] {
  const named = args.filter((_, at) => /^(?:-[A-Za-z]*e|--regexp)$/.test(args[at - 1] ?? ''))
  const operands = args.filter((word, at) => args[at - 1] === '--' || (!word.startsWith('-') && !TAKES_VALUE.test(args[at - 1] ?? '')))
  return named.length > 0 ? named : operands.slice(0, 1)
}

/** In grep's basic syntax `\|` and `\(` are operators, and `|` and `(` are text. */
function fromBasic(pattern: string): string {
  return pattern.replace(/\\.|[(){}|+?]/g, (token) => {
    if (token.length === 1) return `\\${token}`
    return /[<>]/.test(token) ? '\\b' : token.replace(/\\(?=[(){}|+?])/, '')
  })
}
