import type { RE2JS } from 're2js'
import { loadLibrary } from '../../libraries.ts'
import { MAX_PATTERN_CHARS } from '../keep-patterns.ts'

/** Where in a text the search's pattern first matches, at or after `from`. */
export type MatchFinder = (text: string, from: number) => { start: number; end: number } | undefined

/** RE2 never hangs, but it is slow, so a search stops looking for its matches after this much text. */
const MAX_SEARCHED_CHARS = 6_000_000
/** Plain words, perhaps in groups and as alternatives, cannot make JavaScript's own, quicker engine hang. */
const ONLY_WORDS = /^(?:\(\?i?:[\w |-]+\)\|?|[\w |-])+$/

export function matchFinderFor(pattern: string | undefined): MatchFinder {
  if (!pattern || pattern.length > MAX_PATTERN_CHARS) return () => undefined
  if (ONLY_WORDS.test(pattern)) {
    const words = new RegExp(pattern.replace(/\(\?i?:|\)/g, ''), pattern.includes('(?i') ? 'gi' : 'g')
    return (text, from) => {
      words.lastIndex = from
      const match = words.exec(text)
      return match ? { start: match.index, end: words.lastIndex } : undefined
    }
  }
  const regex = compile(pattern)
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
    return loadLibrary('re2js').RE2JS.compile(source)
  } catch {
    return undefined
  }
}
