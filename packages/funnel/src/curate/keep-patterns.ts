import { RE2JS } from 're2js'

export const DEFAULT_KEEP_PATTERNS: readonly string[] = ['error', 'warn', 'fail', 'fatal', 'exception', 'assert', 'denied', 'panic']

export const MAX_PATTERN_CHARS = 500

/** Why `source` cannot be a keep pattern, if it cannot. */
export function keepPatternProblem(source: string): string | undefined {
  if (source.length > MAX_PATTERN_CHARS) return `is longer than ${MAX_PATTERN_CHARS} characters`
  try {
    RE2JS.compile(source, RE2JS.CASE_INSENSITIVE)
    return undefined
  } catch (error) {
    return `is not a valid RE2 regex (no lookaround or backreferences): ${(error as Error).message}`
  }
}
