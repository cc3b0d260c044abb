// As much of ripgrep's regex syntax as it takes to rewrite a pattern. ripgrep alone runs one, in linear time.
const TOKEN = /\\.|\[\^?\]?(?:\[:\^?[a-z]{1,6}:\]|\\.|[^\]\\])*\]?|\{[^{}()|^$\\[\r\n]{0,40}\}|[^]/gsu
/** After flags, a character's code or a class within a class, a token that looks like text may be none. */
const OPAQUE = /^(?:\\[xuUpP]|\[[^]*\[)/
const TEXT = /^(?:\\[^\p{L}\d<>]|[^\\^$.*+?()[\]{}|\r\n\ufffd])$/u
const OPTIONAL = /^[*?{]/

export function tokensOf(regex: string): string[] {
  return regex.match(TOKEN) ?? []
}

/** ripgrep wraps a pattern in a group, inside which `a) or (b` would parse, and mean something else. */
export function closesUnopenedGroup(tokens: string[]): boolean {
  let depth = 0
  return tokens.some((token) => (depth += nesting(token)) < 0)
}

/** For each alternative of a regex, the longest run of text that all its matches hold. Empty where none is certain. */
export function requiredRuns(tokens: string[]): string[][] {
  if (tokens.some((token) => OPAQUE.test(token)) || /\(\?[^:]/.test(tokens.join(''))) return [[]]
  const longest: string[][] = [[]]
  let run: string[] = []
  let depth = 0
  for (const [index, token] of tokens.entries()) {
    depth += nesting(token)
    // In `ab+?` and `ab+*` the repeat is itself repeated or made optional.
    const after = tokens.slice(index + 1).find((next) => next !== '+') ?? ''
    run = depth === 0 && TEXT.test(token) && !OPTIONAL.test(after) ? [...run, token] : []
    if (run.length > longest.at(-1)!.length) longest[longest.length - 1] = run
    if (depth === 0 && token === '|') longest.push([])
  }
  return longest
}

function nesting(token: string): number {
  return Number(token === '(') - Number(token === ')')
}
