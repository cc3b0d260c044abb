// Which sections of a file the conversation points at.
import { scoreTexts, wordsOf, yielder } from '@dsh-context/shared'
import type { Clue } from '../types.ts'
import type { Section } from './sections.ts'

/** What the clues hold, each with its weight. */
interface Interest {
  words: Map<string, number>
  saidNames: Map<string, number>
  printedNames: Map<string, number>
  /** Lines that a search found or a message quotes, and the lines of this file that a stack trace or a message cites. */
  quotes: Map<string, number>
  lineNumbers: Map<number, number>
}

const NAME = /[\p{L}_$][\p{L}\p{N}_$]{2,}/gu
/** `parseArgs` can only be a name. `parse` may be just a word. */
const COMPOUND = /\p{Ll}\p{Lu}|\p{L}_\p{L}/u
const HIT = /^(?:Line |\S{1,300}?:)?\d+:(.*)/
const LINE_AFTER_PATH = /^(?::|", line |\(|#L|`? \(?lines? ~?)(\d+)/
const MIN_QUOTE_CHARS = 16
/** What each sign adds to the log of the odds that a section is needed. Fitted to what recorded agents went on to use. */
const WORTH = { pointedAt: 2.5, hit: 1, words: 1.6, saidNames: 0.8, printedNames: 0.3, ownNames: 0.45, follows: 0.2, isLast: 0.3, size: -0.7 }

/** The sections that any clue touches, those most worth their room first. */
export async function rankSections(sections: Section[], lines: string[], clues: Clue[], paths: string[], roomChars: number): Promise<Section[]> {
  if (clues.length === 0) return []
  const interest = await interestIn(clues, paths)
  const yieldIfBusy = yielder()
  const read: { chars: number; words: string[]; names: string[] }[] = []
  for (const { start, end } of sections) {
    const text = lines.slice(start, end).join('\n')
    read.push({ chars: text.length + 1, words: wordsOf(text), names: [...new Set(text.match(NAME))].filter((name) => COMPOUND.test(name)) })
    await yieldIfBusy()
  }
  const holders = Map.groupBy(read.flatMap(({ names }) => names), (name) => name)
  const copies = Map.groupBy(lines, (line) => line.trim())
  const wordScores = scoreTexts(read.map(({ words }) => words), interest.words)
  const bestWordScore = wordScores.reduce((best, score) => Math.max(best, score), Number.EPSILON)

  const evidence = sections.map(({ start, end, titles }, at) => {
    // A class that is named comes with its members, if it could fit.
    const named = titles.filter(({ chars }) => chars <= roomChars).map(({ name = '' }) => name.split(/[.:]/).at(-1)!)
    let pointedAt = Math.max(0, ...named.map((name) => (interest.saidNames.get(name) ?? 0) / (COMPOUND.test(name) ? 1 : 2)))
    let hit = 0
    for (const [index, line] of lines.slice(start, end).map((each) => each.trim()).entries()) {
      pointedAt = Math.max(pointedAt, interest.lineNumbers.get(start + index + 1) ?? 0)
      hit = Math.max(hit, (interest.quotes.get(line) ?? 0) / copies.get(line)!.length)
    }
    const shared = (weights: Map<string, number>): number => Math.log1p(read[at]!.names.reduce((sum, name) => sum + (weights.get(name) ?? 0) / holders.get(name)!.length, 0))
    const byNames = WORTH.saidNames * shared(interest.saidNames) + WORTH.printedNames * shared(interest.printedNames)
    return WORTH.pointedAt * Math.sqrt(pointedAt) + WORTH.hit * Math.sqrt(hit) + (WORTH.words * wordScores[at]!) / bestWordScore + byNames
  })
  const worth = read.map(({ chars, names }, at) => {
    // New code goes in after the code in question or at the end, and what stands in one place only cannot be guessed from the rest.
    const ownNames = (100 * names.filter((name) => holders.get(name)!.length === 1).length) / (chars + 100)
    const byPlace = WORTH.follows * (evidence[at - 1] ?? 0) + (at === read.length - 1 ? WORTH.isLast : 0)
    return evidence[at]! + byPlace + WORTH.ownNames * Math.min(ownNames, 2) + WORTH.size * Math.log(chars + 300)
  })
  return [...sections.keys()].filter((at) => evidence[at]! > 0).toSorted((a, b) => worth[b]! - worth[a]!).map((at) => sections[at]!)
}

async function interestIn(clues: Clue[], paths: string[]): Promise<Interest> {
  const interest: Interest = { words: new Map(), saidNames: new Map(), printedNames: new Map(), quotes: new Map(), lineNumbers: new Map() }
  const yieldIfBusy = yielder()
  for (const { text, weight, isOutput } of clues) {
    const raise = <Key>(weights: Map<Key, number>, keys: Key[]): void => keys.forEach((key) => weights.set(key, Math.max(weight, weights.get(key) ?? 0)))
    raise(isOutput ? interest.printedNames : interest.saidNames, text.match(NAME) ?? [])
    const quotes = text.split('\n').map((line) => (HIT.exec(line)?.[1] ?? line).trim())
    raise(interest.quotes, quotes.filter((line) => line.length >= MIN_QUOTE_CHARS))
    const afterPaths = paths.flatMap((path) => text.split(path.split(/[\\/]/).at(-1) || path).slice(1))
    raise(interest.lineNumbers, afterPaths.map((after) => Number(LINE_AFTER_PATH.exec(after)?.[1] ?? 0)))
    // The more words a clue has, the less each of them says.
    const words = Map.groupBy(isOutput ? [] : wordsOf(text), (word) => word)
    const share = weight / Math.sqrt(1 + words.size / 30)
    for (const [word, { length }] of words) interest.words.set(word, (interest.words.get(word) ?? 0) + share * (1 + Math.log(length)))
    await yieldIfBusy()
  }
  return interest
}
