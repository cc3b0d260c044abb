import type { RE2JS } from 're2js'
import { loadLibrary } from '../libraries.ts'

export const DEFAULT_KEEP_PATTERNS: readonly string[] = ['error', 'warn', 'fail', 'fatal', 'exception', 'assert', 'denied', 'panic']

export const MAX_PATTERN_CHARS = 500

function compile(source: string): RE2JS {
  const { RE2JS: engine } = loadLibrary('re2js')
  return engine.compile(source, engine.CASE_INSENSITIVE)
}

/** Why `source` cannot be a keep pattern, if it cannot. */
export function keepPatternProblem(source: string): string | undefined {
  if (source.length > MAX_PATTERN_CHARS) return `is longer than ${MAX_PATTERN_CHARS} characters`
  try {
    compile(source)
    return undefined
  } catch (error) {
    return `is not a valid RE2 regex (no lookaround or backreferences): ${(error as Error).message}`
  }
}

/** A list of keep patterns, split into the user's own, which outrank the built-in signals, and the default words, which never do. */
export interface KeepMatcher {
  hasOwn: boolean
  /** Where the first of the user's own patterns that matches does so, or -1. */
  findOwn(text: string): number
  hasDefault(text: string): boolean
}

const isDefault = (source: string): boolean => DEFAULT_KEEP_PATTERNS.includes(source.toLowerCase())

export function keepMatcher(sources: readonly string[]): KeepMatcher {
  const own = sources.filter((source) => !isDefault(source)).map(compile)
  const words = new RegExp(sources.filter(isDefault).join('|') || '(?!)', 'i')
  return {
    hasOwn: own.length > 0,
    findOwn(text: string): number {
      for (const pattern of own) {
        if (!pattern.test(text)) continue
        const matcher = pattern.matcher(text)
        return matcher.find() ? matcher.start() : 0
      }
      return -1
    },
    hasDefault: (text: string): boolean => words.test(text),
  }
}
