// Finds where an output holds what the user or the model has just been talking about.
import { wordsOf } from '@dsh-context/shared'
import type { Clue } from './types.ts'

export interface Mention {
  at: number
  /** From 0 to 1. */
  weight: number
  /** It is spelt as a name, such as `left-pad` or `settleRefund`, and is no everyday word. */
  isName: boolean
}

const TERM = /`?[A-Za-z@][\w@./-]{1,60}\w/g
const NAME = /^`|[a-z][A-Z]|\w[-_./]\w|\d/
const MIN_CLUE_WEIGHT = 0.3
const MAX_CLUE_CHARS = 4000
const MAX_TERMS = 60
/** A name or a word that occurs more often than this points at no one line. */
const MAX_MENTIONS = { name: 16, word: 4 }
const WORD_WEIGHT = 0.6

const termsByClues = new WeakMap<readonly Clue[], [term: string, mention: Omit<Mention, 'at'>][]>()

/** Where a text holds those terms of the clues that are rare in it. */
export function namedIn(text: string, clues: readonly Clue[]): Mention[] {
  if (!termsByClues.has(clues)) termsByClues.set(clues, termsOf(clues))
  // A few letters, such as İ, get longer in lower case, which would shift every place after them.
  const lower = [text.toLowerCase(), text].find(({ length }) => length === text.length)!
  return termsByClues.get(clues)!.flatMap(([term, { weight, isName }]) => {
    const most = isName ? MAX_MENTIONS.name : MAX_MENTIONS.word
    const offsets: number[] = []
    for (let at = lower.indexOf(term); at >= 0 && offsets.length <= most; at = lower.indexOf(term, at + term.length)) {
      if (!(isName ? /[a-z\d]/ : /[\w-]/).test((lower[at - 1] ?? '') + (lower[at + term.length] ?? ''))) offsets.push(at)
    }
    return offsets.length > most ? [] : offsets.map((at, earlier) => ({ at, isName, weight: weight / (1 + earlier / 12) }))
  })
}

/** The clues come heaviest first. */
function termsOf(clues: readonly Clue[]): [string, Omit<Mention, 'at'>][] {
  const terms = new Map<string, Omit<Mention, 'at'>>()
  for (const clue of clues.filter(({ isOutput, weight }) => !isOutput && weight >= MIN_CLUE_WEIGHT)) {
    if (terms.size > 2 * MAX_TERMS) break
    for (const written of clue.text.slice(0, MAX_CLUE_CHARS).match(TERM) ?? []) {
      const [term, isName] = [written.replace('`', '').toLowerCase(), NAME.test(written)]
      const weight = Math.sqrt(clue.weight) * (isName ? 1 : WORD_WEIGHT)
      if (weight > (terms.get(term)?.weight ?? 0)) terms.set(term, { weight, isName })
    }
  }
  const heaviest = [...terms].toSorted(([, a], [, b]) => b.weight - a.weight).slice(0, 2 * MAX_TERMS)
  return heaviest.filter(([term, { isName }]) => isName || wordsOf(term).length > 0).slice(0, MAX_TERMS)
}
