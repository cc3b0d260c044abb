const TEMPLATE_CHARS = 160
/** Far enough for a structured record whose message comes last. */
const WORDS_REACH_CHARS = 1000

export const isLetter = (code: number): boolean => ((code | 32) >= 97 && (code | 32) <= 122) || (code > 0xbf && (code < 0x2000 || code > 0x2bff))

export const hashWith = (hash: number, code: number): number => (Math.imul(hash, 31) + code) | 0

/** A hash of a text's letters, which lines that differ only in numbers share. */
export function templateOf(body: string): number {
  let hash = 0
  for (let at = 0, end = Math.min(body.length, TEMPLATE_CHARS); at < end; at++) {
    const code = body.charCodeAt(at)
    if (isLetter(code)) hash = hashWith(hash, code)
  }
  return hash
}

/** Visits a hash of the letters of each word. Only a blank or a quote ends a word, so a path is one. */
export function forEachWord(text: string, visit: (word: number) => void): void {
  let hash = 0
  for (let at = 0, end = Math.min(text.length, WORDS_REACH_CHARS); at < end; at++) {
    const code = text.charCodeAt(at)
    if (isLetter(code)) hash = hashWith(hash, code)
    else if (hash !== 0 && code <= 0x22) {
      visit(hash)
      hash = 0
    }
  }
  if (hash !== 0) visit(hash)
}

/** The words seen so far. Tests of error handling print hundreds of alarming lines that all differ, but are made of the same few words. */
export class Vocabulary {
  readonly #known = new Set<number>()

  /** Whether the texts hold a word that no earlier one did. */
  learn(...texts: string[]): boolean {
    const { size } = this.#known
    for (const text of texts) forEachWord(text, (word) => this.#known.add(word))
    return this.#known.size > size
  }
}
