// Other plugins' guards must see quoted text as a shell would print it: with no line numbers, and not cut inside a secret.
// So they get a draft, which has a margin beyond each cut. Afterwards we number the lines that they let through, and take the margins off.
import { isDeepStrictEqual } from 'node:util'
import { formatFacts, type PageFacts, type SourceFacts, unusedMark } from '@dsh-context/shared'
import { diffArrays, diffWordsWithSpace } from 'diff'

/** Past these, comparing would hold the event loop, and a rougher match has to do. */
const MAX_CHANGED_LINES = 600
const MAX_CHANGED_WORDS = 200
const MAX_REMOVED_LINES = 150
const MIN_LIKE_CHARS = 2

/** Guards get `before + text + after`, and the model gets `prefix + text + suffix`. */
export interface DraftLine {
  text: string
  before?: string
  after?: string
  prefix?: string
  suffix?: string
  /** All of it lies beyond the page. */
  isMargin?: boolean
}

export type Draft = DraftLine[]

export interface DraftSection {
  facts: Partial<SourceFacts> & PageFacts
  lines: DraftLine[]
}

/** A tool's value, with a draft that has more of the text than the value does. */
export class Drafted<Value> {
  value: Value
  draft: Draft
  #redraft: (value: Value) => Draft

  constructor(value: Value, draft: Draft, redraft: (value: Value) => Draft = jsonDraft) {
    this.value = value
    this.draft = draft
    this.#redraft = redraft
  }

  /** The host passes a copy of the value, or another that a guard has put in its place. */
  forGuards(value: Value): string {
    if (!isDeepStrictEqual(value, this.value)) this.draft = this.#redraft(value)
    this.value = value
    return textForGuards(this.draft)
  }

  forModel(guarded?: string): string {
    return textForModel(this.draft, guarded).toWellFormed()
  }
}

/** Some lines of a draft, and what a guard left in their place. */
type Replacement = [drafted: DraftLine[], guarded: string[]]

export function draftOf(sections: DraftSection[]): Draft {
  const mark = unusedMark(textForGuards(sections.flatMap(({ lines }) => lines)))
  return sections.flatMap(({ facts, lines }) => [{ text: formatFacts(facts, mark) }, ...lines])
}

function jsonDraft(value: unknown): Draft {
  return [{ text: JSON.stringify(value) }]
}

/** The lines of a text, with the text that stands right before and after it as margins. */
export function withMargins(text: string, earlier: string, later: string): DraftLine[] {
  const lines: DraftLine[] = text.split('\n').map((line) => ({ text: line }))
  const [above, below] = [earlier.split('\n'), later.split('\n')]
  lines[0]!.before = above.pop()
  lines.at(-1)!.after = below.shift()
  return [...above.map(asMargin), ...lines, ...below.map(asMargin)]
}

export function asMargin(text: string): DraftLine {
  return { text, isMargin: true }
}

export function textForGuards(draft: Draft): string {
  return draft.map(wholeLine).join('\n')
}

/** Apart from numbers and cut marks, every character of this is one that the guards let through. */
export function textForModel(draft: Draft, guarded?: string): string {
  if (guarded === undefined || guarded === textForGuards(draft)) return draft.flatMap((line) => shownLine(line)).join('\n')
  return replacementsIn(draft, guarded.split('\n')).flatMap(shownLines).join('\n')
}

function wholeLine({ before = '', text, after = '' }: DraftLine): string {
  return before + text + after
}

function shownLine(line: DraftLine, guarded?: string): string[] {
  const { prefix = '', text, suffix = '', isMargin } = line
  if (isMargin) return []
  return [prefix + (guarded === undefined || guarded === wholeLine(line) ? text : withoutMargins(line, guarded)) + suffix]
}

/** Where a guard has added or removed lines, each line is paired with the drafted line that starts most like it. The others replace the drafted lines in between. */
function shownLines([drafted, guarded]: Replacement): string[] {
  if (drafted.length === guarded.length) return drafted.flatMap((line, index) => shownLine(line, guarded[index]))
  const shown: string[] = []
  const unlike: string[] = []
  let next = 0
  for (const text of guarded) {
    const scores = drafted.slice(next, next + MAX_REMOVED_LINES).map((line) => sameAtStart(wholeLine(line).trimStart(), text.trimStart()))
    const best = Math.max(...scores)
    if (best < MIN_LIKE_CHARS) unlike.push(text)
    else {
      const index = next + scores.indexOf(best)
      shown.push(...shownInPlaceOf(drafted.slice(next, index), unlike.splice(0)), ...shownLine(drafted[index]!, text))
      next = index + 1
    }
  }
  return [...shown, ...shownInPlaceOf(drafted.slice(next), unlike)]
}

function shownInPlaceOf(drafted: DraftLine[], guarded: string[]): string[] {
  const first = drafted.find(({ isMargin }) => !isMargin)
  if (!first) return drafted.length > 0 ? [] : guarded
  return guarded.flatMap((text, index) => (index === 0 ? shownLine(first, text) : text))
}

function replacementsIn(draft: Draft, guarded: string[]): Replacement[] {
  const lines = draft.map(wholeLine)
  const same = sameAtEnd(lines, guarded)
  const [end, rest] = [lines.length - same, guarded.slice(0, guarded.length - same)]
  const changes = diffArrays(lines.slice(0, end), rest, { maxEditLength: MAX_CHANGED_LINES })
  const replacements: Replacement[] = changes ? [] : [[draft.slice(0, end), rest]]
  let at = 0
  for (const [index, { added, removed, value }] of changes?.entries() ?? []) {
    const drafted = added ? [] : draft.slice(at, (at += value.length))
    if (added && changes![index - 1]?.removed) replacements.at(-1)![1] = value
    else replacements.push([drafted, removed ? [] : value])
  }
  return [...replacements, [draft.slice(end), lines.slice(end)]]
}

/** The part of a changed line that stands where its text did. What replaced words on both sides of a cut is kept whole. */
function withoutMargins({ before = '', text, after = '' }: DraftLine, guarded: string): string {
  const start = sameAtStart(before, guarded)
  const end = sameAtEnd(after, guarded.slice(start))
  const [left, right, rest] = [before.slice(start), after.slice(0, after.length - end), guarded.slice(start, guarded.length - end)]
  const changes = (left || right) && diffWordsWithSpace(left + text + right, rest, { maxEditLength: MAX_CHANGED_WORDS })
  if (!changes) return rest
  const [from, to] = [left.length, left.length + text.length]
  let [kept, at, changeStart] = ['', 0, 0]
  for (const { added, removed, value } of changes) {
    if (added) kept += changeStart <= to && at >= from ? value : ''
    else if (removed) at += value.length
    else {
      kept += value.slice(Math.max(0, from - at), Math.max(0, to - at))
      changeStart = at += value.length
    }
  }
  return kept
}

function sameAtStart(one: string, other: string): number {
  let same = 0
  while (same < one.length && one[same] === other[same]) same++
  return same
}

/** A margin's far end is a cut too, maybe inside a secret. It is set aside first, so that no comparison takes it for text of the page. */
function sameAtEnd(one: string | string[], other: string | string[]): number {
  let same = 0
  while (same < one.length && one.at(-same - 1) === other.at(-same - 1)) same++
  return same
}
