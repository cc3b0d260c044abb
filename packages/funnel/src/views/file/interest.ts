// Which sections of a file the conversation points at.
import { forEachYielding, groupBy, scoreTexts, yielder } from '@dsh-context/shared'
import { type Pointers, stemsIn } from './clues.ts'
import type { Part } from './declarations.ts'
import type { DividedFile, FileSection } from './sections.ts'

/** Each list has first what is most worth its room. */
export interface Wanted {
  /** What the conversation names, cites or keeps finding, and the section with the best evidence. */
  inQuestion: FileSection[]
  /** What those call. */
  called: FileSection[]
  /** What only shares words with the conversation. With nothing in question, nothing is related. */
  related: FileSection[]
}

/** What a name or a cited line, quoted lines, and shared words add to the evidence for a section. */
const EVIDENCE = { pointed: 2, quoted: 2, words: 1.6 }
/** Less evidence than this puts nothing in question, and less than a fifth of it counts for nothing. */
const SOME_EVIDENCE = 1
/** A section's worth is its share of the best evidence, less this much for each doubling of its length. */
const SIZE_COST = 0.15
/** Shared words count in full once the best section scores this much, and less below that. */
const FULL_WORD_SCORE = 5
/** The weight of the user's latest request, and of what the model said in its last three replies. */
const FRESH = 0.6
/** About four hits of the latest search. */
const DENSE_HITS = 1.5
const CONFLICT = /^(?:<{7}|>{7}) /
const CALL = /\b(?:self|this)\.(\w+)|\b(\w+)\(/g

export async function wantedIn(file: DividedFile, pointers: Pointers, roomChars: number): Promise<Wanted> {
  const { lines, sections, spanText } = file
  const stems: string[][] = []
  await forEachYielding(sections, yielder(), (section) => stems.push(stemsIn(spanText(section))))
  const wordScores = scoreTexts(stems, pointers.words)
  const fullWordScore = wordScores.reduce((best, score) => Math.max(best, score), FULL_WORD_SCORE)
  const named = namedParts(file, pointers.names, roomChars)

  const weighed = sections.map((section, index) => {
    let pointed = Math.max(0, ...section.within.map((part) => named.get(part) ?? 0))
    let quoted = 0
    for (let at = section.start; at < section.end; at++) {
      // A merge conflict is in question whatever was said.
      pointed = Math.max(pointed, CONFLICT.test(lines[at]!) ? 2 : (pointers.cited.get(at) ?? 0))
      quoted += pointers.quoted.get(at) ?? 0
    }
    const evidence = EVIDENCE.pointed * Math.sqrt(pointed) + EVIDENCE.quoted * Math.log1p(2 * quoted) + (EVIDENCE.words * wordScores[index]!) / fullWordScore
    return { section, evidence, isPointedAt: pointed >= FRESH || quoted >= DENSE_HITS }
  })
  const best = weighed.reduce((most, { evidence }) => Math.max(most, evidence), SOME_EVIDENCE)
  const worthOf = ({ section, evidence }: (typeof weighed)[number]): number => evidence / best - SIZE_COST * Math.log2(file.charsOf(section) + 200)
  const ranked = weighed.toSorted((a, b) => worthOf(b) - worthOf(a))
  const sectionsThat = (test: (each: (typeof weighed)[number]) => boolean): FileSection[] => ranked.filter(test).map(({ section }) => section)

  const inQuestion = sectionsThat(({ evidence, isPointedAt }) => isPointedAt || evidence >= best)
  const calls = new Map(inQuestion.flatMap((section) => [...spanText(section).matchAll(CALL)].map(([, member, callee]) => [member ?? callee!, 1])))
  const callees = namedParts(file, calls, roomChars / 4)
  const called = sectionsThat(({ section }) => (callees.get(section.within.at(-1)!) ?? 0) >= FRESH)
  return { inQuestion, called, related: inQuestion.length === 0 ? [] : sectionsThat(({ evidence }) => evidence >= SOME_EVIDENCE / 5) }
}

/** The parts of up to `maxChars` that have one of these names, with its weight. A name that many parts share says less about each. */
function namedParts({ parts, charsOf }: DividedFile, names: Map<string, number>, maxChars: number): Map<Part, number> {
  const namesakes = groupBy(parts.filter((part) => names.has(part.name ?? '') && charsOf(part) <= maxChars), ({ name }) => name!)
  return new Map([...namesakes].flatMap(([name, all]) => all.map((part) => [part, names.get(name)! / Math.sqrt(all.length)])))
}
