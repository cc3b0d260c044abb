import { compilePattern, type Pattern, PatternError } from './pattern.ts'
import type { Collected } from './search.ts'

interface Request {
  pattern: string
  literal?: boolean
  caseSensitive?: boolean
}

/** Where a pattern cannot have been meant as ripgrep reads it, this searches for what was meant and says so. */
export async function searchAsMeant(request: Request, search: (pattern: Pattern) => Promise<Collected>): Promise<Collected & { note?: string }> {
  const { pattern, literal = false, caseSensitive = false } = request
  // A line break at either end comes from copying a line.
  const text = pattern.replace(/^[\r\n]+|[\r\n]+$/g, '') || pattern
  async function attempt(regex: string): Promise<Collected & { note?: string }> {
    try {
      return await search(compilePattern(regex, literal, caseSensitive))
    } catch (error) {
      if (!(error instanceof PatternError)) throw error
      const note = `Searched literally: the pattern is not a valid regex (${error.message}).`
      return { ...(await search(compilePattern(regex, true, caseSensitive))), note }
    }
  }
  const found = await attempt(text)
  // In the shell's grep, `a\|b` means either.
  if (found.total > 0 || literal || !/\w\\\|\w/.test(text)) return found
  const either = await attempt(text.replaceAll('\\|', '|'))
  return either.total > 0 && !either.note ? { ...either, note: 'Nothing matched with \\| as a literal bar, so it was read as |.' } : found
}
