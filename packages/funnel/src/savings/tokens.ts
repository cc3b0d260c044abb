// Estimates how many tokens a text has, without the megabytes of a real tokenizer. A fixed number of characters to a token
// will not do: prose has four, a log with timestamps fewer than three, and a table of numbers two.

/** A character is of the first kind that it matches. */
const KINDS = { lower: /[a-z]/, upper: /[A-Z]/, digit: /\d/, blank: /[ \t]/, lineBreak: /[\r\n]/, sign: /[\0-\x7f]/, other: /[^]/ }
const kindOf = (character: string): number => Object.values(KINDS).findIndex((kind) => kind.test(character))
const [DIGIT, BREAK, SIGN, NOT_ASCII] = [kindOf('0'), kindOf('\n'), kindOf('='), kindOf('中')]
const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, code) => kindOf(String.fromCharCode(code)))

/**
 * What a character costs, by its kind (the column) and the kind of the one before it (the row), both in the order above.
 * The figures are a least-squares fit to DeepSeek V4's tokenizer, on source code, logs, tables, and English and Chinese prose.
 */
const COSTS = [
  [0.1, 0.85, 0.05, 0.23, 1.31, 0.82, 1.08],
  [0, 0.22, 0.63, 0.35, 1.69, 0.86, 0.99],
  [1.8, 1.11, 0.6, 0.23, 0.74, 0.94, 0.96],
  [0.36, 0.4, 2.05, 0.03, 1.47, 1.25, 0.93],
  [1.49, 0.96, 1.55, 0.07, 0.91, 0.61, 1.02],
  [0.71, 0.88, 1.43, 0, 0.48, 0.26, 0.89],
  [1, 1, 0.98, 0.24, 0.83, 0.9, 0.6],
]
/** Each further character of a rule such as `=====`. */
const REPEATED_SIGN_COST = 0.17
/** The tokenizer takes digits in threes, so only the first of each three costs anything. */
const DIGITS_IN_TOKEN = 3

export function estimateTokens(text: string): number {
  let [tokens, digits, kindBefore] = [0, 0, BREAK]
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    const kind = code < 128 ? ASCII_KINDS[code]! : NOT_ASCII
    digits = kind === DIGIT ? digits + 1 : 0
    if (kind >= SIGN && code === text.charCodeAt(at - 1)) tokens += REPEATED_SIGN_COST
    else if (kind !== DIGIT || digits % DIGITS_IN_TOKEN === 1) tokens += COSTS[kindBefore]![kind]!
    kindBefore = kind
  }
  return Math.round(tokens)
}
