import { groupBy } from '@dsh-context/shared'
import { detach } from '../../text/lines.ts'
import type { Group, Line } from './line.ts'

/** Fewer lines of one pattern than this are each worth showing. */
const MIN_REPEATS = 8
const MAX_WORDS = 40
const MAX_COUNTER_WORDS = 7
const WORD = /[^\s=,:;|()[\]"]+/g
/** Stands for a word that is a value rather than wording: a number, an id or a path. */
const VALUE = '#'
const IS_VALUE = /\d|\w\/\w/
/** A line is held against this many of the latest patterns with as many words. */
const GROUPS_TRIED = 12
const MAX_TEMPLATES = 20_000

/** Values that most lines share make the others stand out. */
const COMMON_SHARE = 0.04
const MIN_COMMON_COVER = 0.8
const MAX_STATES = 6
const FAR_FACTOR = 4
const LEAP_FACTOR = 10
const MAX_FAR = 4
const MEASURE = /^[-+$]?\d[\d.]*(?:e[-+]?\d+)?[a-zµ%]{0,3}$/i
/** How far a line stands out: as the first of its kind, as a later one, and as merely the greatest or least. */
const ODDNESS = { first: 1, later: 0.55, extreme: 0.3 }

export const isRepeat = ({ group }: Line): boolean => group !== undefined && group.size >= MIN_REPEATS

/** One of many labels says nothing if all under it is routine. */
export const isEmptyLabel = (lines: readonly Line[], line: Line): boolean => line.role === 'heading' && isRepeat(line) && lines[line.index + 1]?.isRoutine === true

const wordsOf = (line: Line): string[] => line.body.match(WORD)?.slice(0, MAX_WORDS) ?? []

/** A hash of a text without the words that hold a digit, which lines that differ only in numbers and ids share. */
export function templateOf(text: string): number {
  let hash = 0
  let beforeWord = 0
  let hasDigit = false
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 32
    if (code >= 48 && code <= 57) hasDigit = true
    else if (code > 127 || ((code | 32) >= 97 && (code | 32) <= 122)) hash = (Math.imul(hash, 31) + code) | 0
    else {
      beforeWord = hash = (Math.imul(hasDigit ? beforeWord + 1 : hash, code === 32 ? 1 : 31) + code - 32) | 0
      hasDigit = false
    }
  }
  return hash >> 1
}

/** Sorts lines into groups of one pattern: as many words, and at least half of them the same. */
export class Repeats {
  readonly #byTemplate = new Map<number, Group>()
  readonly #byLength = new Map<number, Group[]>()

  /** Gives each line its group, and marks those whose values stand out. `figures` tells whether numbers are worth a look in any amount. */
  add(lines: readonly Line[], figures: boolean): void {
    if (this.#byTemplate.size > MAX_TEMPLATES) this.#byTemplate.clear()
    const varied = new Set<Group>()
    for (const line of lines) {
      const template = templateOf(line.body)
      if (!this.#byTemplate.has(template)) {
        const group = this.#groupOf(line)
        if (group.size > 0) varied.add(group)
        this.#byTemplate.set(template, group)
      }
      line.group = this.#byTemplate.get(template)!
      line.group.size += 1 + line.copies
    }
    for (const [group, members] of groupBy(lines, (line) => line.group!)) {
      if (members.length >= MIN_REPEATS) markOutliers(group, figures || varied.has(group) ? members : members.slice(-500))
    }
  }

  #groupOf(line: Line): Group {
    const words = wordsOf(line).map((word) => (IS_VALUE.test(word) ? VALUE : word))
    const isRoutine = line.isRoutine
    const key = 2 * words.length + Number(isRoutine)
    const latest = this.#byLength.get(key) ?? []
    const group = latest.find((each) => areAlike(each.words, words)) ?? { words: words.map(detach), size: 0, isRoutine, isNumbered: false }
    // A pattern that has proved common is not pushed out by lines that come once.
    const others = latest.filter((each) => each !== group)
    if (others.length >= GROUPS_TRIED) others.splice(others.findLastIndex(({ size }) => size < MIN_REPEATS), 1)
    this.#byLength.set(key, [group, ...others])
    return group
  }
}

/** Two values count for half as much as two equal words. */
function areAlike(pattern: readonly string[], words: readonly string[]): boolean {
  let lead = 0
  for (const [at, word] of words.entries()) lead += word !== pattern[at] ? -1 : word === VALUE ? 0.5 : 1
  return lead >= 0
}

function markOutliers(group: Group, members: readonly Line[]): void {
  const rows = members.map(wordsOf)
  const columns = group.words.map((_, at) => rows.map((words) => words[at] ?? '')).filter((values) => values.some((value) => value !== values[0]))
  const mark = (at: number, oddness: number): void => {
    members[at]!.oddness = Math.max(members[at]!.oddness, oddness)
  }
  const isUnbroken = members.at(-1)!.ordinal - members[0]!.ordinal < 3 * members.length
  if (isUnbroken && columns.length > 0 && group.words.length <= MAX_COUNTER_WORDS && columns.every(countsUp)) group.isRoutine = true
  group.isNumbered ||= columns.some(countsUp)
  for (const values of columns) {
    const numbers = values.map((value) => (MEASURE.test(value) ? parseFloat(value.replace('$', '')) : NaN))
    // A build's steps vary in names, versions and sizes. Only a word among numbers, or a rare word, tells of trouble.
    const isNames = values.some((value, at) => Number.isNaN(numbers[at]) && IS_VALUE.test(value))
    if (!isNames || !group.isRoutine) markRare(values.map((value) => (IS_VALUE.test(value) ? VALUE : value)), mark, true)
    if (group.isRoutine) continue
    if (!markRare(values, mark, false) && !countsUp(values)) markFar(numbers, mark)
  }
}

function countsUp(values: readonly string[]): boolean {
  const numbers = values.map((value) => Number(/\d+/.exec(value)?.[0]))
  return numbers.filter((number, at) => number === numbers[at - 1]! + 1).length >= 0.8 * (values.length - 1)
}

/** Marks the values that few lines have, if most lines share a few others, and where each of those first comes. */
function markRare(values: readonly string[], mark: (at: number, oddness: number) => void, areWords: boolean): boolean {
  const places = [...groupBy(values.keys(), (at) => values[at]).values()]
  const common = places.filter(({ length }) => length >= Math.max(4, COMMON_SHARE * values.length))
  if (common.length > MAX_STATES || common.flat().length < MIN_COMMON_COVER * values.length) return false
  for (const each of places) {
    const isRare = !common.includes(each) || (common.length === 2 && each.length < (1 - MIN_COMMON_COVER) * values.length)
    if (!isRare && each[0]! > 0 && (areWords || common.length <= 3)) mark(each[0]!, common.length === 2 ? ODDNESS.later : ODDNESS.extreme)
    // Each pod that is not Running matters. Of a number that comes again and again, a few are enough.
    for (const [earlier, at] of isRare ? each.slice(0, areWords ? Infinity : MAX_FAR).entries() : []) {
      mark(at, (earlier === 0 ? ODDNESS.first : ODDNESS.later) / (1 + (earlier + places.length) / 50))
    }
  }
  return true
}

/** Marks the numbers far above or below the others, and the greatest and the least. */
function markFar(numbers: readonly number[], mark: (at: number, oddness: number) => void): void {
  const order = [...numbers.keys()].filter((at) => !Number.isNaN(numbers[at])).toSorted((a, b) => numbers[b]! - numbers[a]!)
  if (order.length < numbers.length / 2) return
  const high = numbers[order[Math.ceil(order.length / 10)]!]!
  for (const [place, at] of order.slice(0, MAX_FAR).entries()) {
    if (numbers[at]! > FAR_FACTOR * Math.abs(high)) mark(at, place === 0 ? ODDNESS.first : ODDNESS.later)
  }
  // Where values run away and stay there, what matters is where they began to.
  const dwarfs = (number: number, earlier: readonly number[]): boolean => earlier.every((before) => before > 0 && number > LEAP_FACTOR * before)
  const leap = numbers.findIndex((number, at) => at >= MIN_REPEATS && dwarfs(number, numbers.slice(at - MIN_REPEATS, at)))
  if (leap >= 0) mark(leap, ODDNESS.later)
  for (const at of numbers.every(Number.isInteger) ? [order[0]!] : [order[0]!, order.at(-1)!]) mark(at, ODDNESS.extreme)
}
