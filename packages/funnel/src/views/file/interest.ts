// Which sections of a file the conversation points at.
import { forEachYielding, groupBy, scoreTexts, wordsOf, yielder } from '@dsh-context/shared'
import type { Clue } from '../types.ts'
import { COMPOUND, namesIn } from './declarations.ts'
import type { FileSection } from './sections.ts'

export interface WantedSections {
  inQuestion: FileSection[]
  related: FileSection[]
}

/** What the clues hold, each with its weight. */
interface Interest {
  words: Map<string, number>
  saidNames: Map<string, number>
  printedNames: Map<string, number>
  /** Lines that a search found or a message quotes, and the lines of this file that a stack trace or a message cites. */
  quotes: Map<string, number>
  lineNumbers: Map<number, number>
}

/** A section, and what speaks for it. */
interface SectionSigns {
  section: FileSection
  chars: number
  words: string[]
  /** Its compound names, each once. */
  names: string[]
  /** The weight of the best clue that names it or cites one of its lines, and of the best that quotes one. */
  named: number
  quoted: number
}

const HIT = /^(?:Line |\S{1,300}?:)?\d+:(.*)/
const LINE_AFTER_PATH = /^(?::|", line |\(|#L|`? \(?lines? ~?)(\d+)/
const AS_CODE = /(?<=`)\w+(?=`)|\b\w+(?=\(\))|(?<=\b(?:function|method|class) )\w+|\b\w+(?= (?:function|method|class)\b)/g
const CONFLICT = /^(?:<{7}|>{7}) /
const MIN_QUOTE_CHARS = 16
/** The words of a declaration's name count this many times more. */
const TITLE_REPEATS = 4
/** What each sign adds to the log of the odds that a section is needed. They started from a fit to what recorded agents went on to use. */
const WORTH = { named: 2.5, quoted: 1, words: 1.6, saidNames: 0.8, printedNames: 0.3, ownNames: 0.45, follows: 0.2, isLast: 0.3, size: -0.7 }
/** A file's best score for words counts in full from here on. A word or two in common give less. */
const FULL_WORD_SCORE = 5
/** A section is in question if a fresh clue names it, if it is one of a few that are quoted, or if its evidence is strong or the best. */
const FRESH_NAME = 0.6
const FRESH_QUOTE = 0.3
const FEW_QUOTED = 2
const STRONG_EVIDENCE = 3
const SOME_EVIDENCE = 1

/** Both lists have first what is most worth its room. With nothing in question, nothing is related. */
export async function rankSections(sections: FileSection[], lines: string[], clues: Clue[], path: string | undefined, roomChars: number): Promise<WantedSections> {
  if (clues.length === 0) return { inQuestion: [], related: [] }
  const interest = await interestIn(clues, path)
  const copies = groupBy(lines, (line) => line.trim())
  const candidates: SectionSigns[] = []
  await forEachYielding(sections, yielder(), (section) => candidates.push(signsOf(section, lines, copies, interest, roomChars)))
  const holders = groupBy(candidates.flatMap(({ names }) => names), (name) => name)
  const wordScores = scoreTexts(candidates.map(({ words }) => words), interest.words)
  const fullWordScore = wordScores.reduce((best, score) => Math.max(best, score), FULL_WORD_SCORE)

  const evidence = candidates.map(({ names, named, quoted }, at) => {
    const shared = (weights: Map<string, number>): number => Math.log1p(names.reduce((sum, name) => sum + (weights.get(name) ?? 0) / holders.get(name)!.length, 0))
    const byNames = WORTH.saidNames * shared(interest.saidNames) + WORTH.printedNames * shared(interest.printedNames)
    return WORTH.named * Math.sqrt(named) + WORTH.quoted * Math.sqrt(quoted) + (WORTH.words * wordScores[at]!) / fullWordScore + byNames
  })
  const bar = evidence.reduce((best, each) => Math.min(STRONG_EVIDENCE, Math.max(best, each)), SOME_EVIDENCE)
  const fewAreQuoted = candidates.filter(({ quoted }) => quoted >= FRESH_QUOTE).length <= FEW_QUOTED
  const ranked = candidates.map(({ section, chars, names, named, quoted }, at) => {
    // New code goes in after the code in question or at the end, and what stands in one place only cannot be guessed from the rest.
    const byPlace = WORTH.follows * (evidence[at - 1] ?? 0) + (at === candidates.length - 1 ? WORTH.isLast : 0)
    const ownNames = Math.min(2, (100 * names.filter((name) => holders.get(name)!.length === 1).length) / (chars + 100))
    const worth = evidence[at]! + byPlace + WORTH.ownNames * ownNames + WORTH.size * Math.log(chars + 300)
    const isInQuestion = named >= FRESH_NAME || (fewAreQuoted && quoted >= FRESH_QUOTE) || evidence[at]! >= bar
    return { section, worth, list: isInQuestion ? 'inQuestion' : evidence[at]! >= SOME_EVIDENCE ? 'related' : undefined }
  })
  ranked.sort((a, b) => b.worth - a.worth)
  const listed = (name: keyof WantedSections): FileSection[] => ranked.filter(({ list }) => list === name).map(({ section }) => section)
  return { inQuestion: listed('inQuestion'), related: listed('related') }
}

function signsOf(section: FileSection, lines: string[], copies: Map<string, string[]>, interest: Interest, roomChars: number): SectionSigns {
  const own = lines.slice(section.start, section.end)
  const text = own.join('\n')
  // A class that is named comes with its members, if it could fit.
  const titles = section.titles.filter(({ chars }) => chars <= roomChars).map(({ name = '' }) => name.split(/[.:]/).at(-1)!)
  let named = Math.max(0, ...titles.map((name) => (interest.saidNames.get(name) ?? 0) / (COMPOUND.test(name) ? 1 : 2)))
  let quoted = 0
  for (const [at, line] of own.entries()) {
    // A merge conflict is in question whatever was said.
    named = Math.max(named, CONFLICT.test(line) ? 2 : (interest.lineNumbers.get(section.start + at + 1) ?? 0))
    quoted = Math.max(quoted, (interest.quotes.get(line.trim()) ?? 0) / copies.get(line.trim())!.length)
  }
  return { section, chars: text.length, words: wordsOf(text + ` ${titles.at(-1) ?? ''}`.repeat(TITLE_REPEATS)), names: [...new Set(namesIn(text))].filter((name) => COMPOUND.test(name)), named, quoted }
}

async function interestIn(clues: Clue[], path: string | undefined): Promise<Interest> {
  const interest: Interest = { words: new Map(), saidNames: new Map(), printedNames: new Map(), quotes: new Map(), lineNumbers: new Map() }
  const yieldIfBusy = yielder()
  const fileName = path?.split(/[\\/]/).at(-1)
  for (const { text, weight, isOutput } of clues) {
    const raise = <Key>(weights: Map<Key, number>, keys: Key[], to = weight): void => keys.forEach((key) => weights.set(key, Math.max(to, weights.get(key) ?? 0)))
    raise(isOutput ? interest.printedNames : interest.saidNames, namesIn(text))
    // A word that is written as code is a name.
    if (!isOutput) raise(interest.saidNames, (text.match(AS_CODE) ?? []).filter((name) => !COMPOUND.test(name)), 2 * weight)
    const quotes = text.split('\n').map((line) => (HIT.exec(line)?.[1] ?? line).trim())
    raise(interest.quotes, quotes.filter((line) => line.length >= MIN_QUOTE_CHARS))
    // A stack trace is as good as the model's own word.
    const afterPaths = fileName ? text.split(fileName).slice(1) : []
    raise(interest.lineNumbers, afterPaths.map((after) => Number(LINE_AFTER_PATH.exec(after)?.[1] ?? 0)), isOutput ? 2 * weight : weight)
    // The more words a clue has, the less each of them says.
    const words = groupBy(isOutput ? [] : wordsOf(text), (word) => word)
    const share = weight / Math.sqrt(1 + words.size / 30)
    for (const [word, { length }] of words) interest.words.set(word, (interest.words.get(word) ?? 0) + share * (1 + Math.log(length)))
    await yieldIfBusy()
  }
  return interest
}
