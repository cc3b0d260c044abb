// Learns the patterns of an output from the output itself. Lines of one pattern have as many words, and about half of them the same.
// Any two words with a digit or a slash count as the same.
// The words in which they differ are the pattern's fields, and each field is watched for what stands out.
import { detach } from '../text/lines.ts'
import { type Group, join, MIN_ALIKE, newGroup, Numbers, type Standout, Values } from './outliers.ts'
import { Template } from './template.ts'
import { amountOf, VALUE, Words } from './words.ts'

/** Lines that are alike, each known by the id that it was added with. The template is kept only where there are few such groups. */
export type LineGroup = Group<number> & { template?: Template }

/** A rare word says more than a rare number or id. `at` tells which word of the line it is. */
export type LineStandout = Standout<number> & { isWord: boolean; at?: number }

interface Field {
  /** Which word of the line it is. */
  at: number
  values: Values<number>
  /** Its values without their digits: `/orders/…` among `/healthz`, or `nan` among numbers. */
  forms: Values<number>
  /** Undefined once it has proved to hold other things than numbers. */
  numbers: Numbers<number> | undefined
  /** Its first value is a plain word, or a date or time. */
  isWord: boolean
  isTime: boolean
}

/** A line is held against this many of the latest patterns with as many words. */
const PATTERNS_TRIED = 16
/** These bound the memory, whatever the output. Past them, lines that have come only a few times are forgotten. */
const MAX_PATTERNS = 3000
const MAX_SHAPES = 30_000
const MAX_WATCHED_FIELDS = 3000
const MAX_TEMPLATES = 16
/** Of a field with no more values than this, each is worth showing once. So is each message of a pattern that joins up to `MAX_MESSAGES`. */
const FEW_VALUES = 6
const MAX_MESSAGES = 40
const EACH_VALUE = 1.5
const EACH_MESSAGE = 2
const MAX_LIST_LINES = 30
const MAX_COUNTER_WORDS = 7
const TIME = /\d:\d\d|^\d{2,4}[-/]\d\d[-/]\d\d|^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)$/

export class Pattern {
  readonly all: LineGroup
  readonly fields: Field[] = []
  /** The table calls its lines routine. They share no pattern with other lines. */
  readonly isRoutine: boolean
  /** The masked words of its first line. */
  readonly wording: number[]
  /** Its first lines. Fields are watched only once there are enough for anything to stand out. */
  #early: string[] | undefined = []
  #shapes: Values<number> | undefined
  #standouts: LineStandout[] | undefined

  constructor(words: Words, id: number, isRoutine: boolean) {
    this.all = newGroup(id)
    this.isRoutine = isRoutine
    this.wording = words.wording()
  }

  get isRepeated(): boolean {
    return this.all.count >= MIN_ALIKE
  }

  /** One of its fields counts up, as the rounds of a loop do. */
  get isNumbered(): boolean {
    return this.fields.some(({ numbers }) => numbers?.countsUp)
  }

  /** It has few lines, and each names something else, as the frames of one stack or the figures of one report do. */
  get isList(): boolean {
    return this.all.count <= MAX_LIST_LINES && this.fields.some(({ isWord, forms }) => isWord && (forms.groups?.size ?? Infinity) > this.all.count / 2)
  }

  /** Its lines differ in a name, a path or an id, which tells one record from the next. */
  get tellsApart(): boolean {
    return this.fields.some(({ isTime, numbers, values, forms, isWord }) => !isTime && !numbers?.hasFractions && ((isWord ? forms : values).groups?.size ?? Infinity) > this.all.count / 3)
  }

  /** It does nothing but count up, with few other lines between. */
  get isCounter(): boolean {
    const { fields, wording, all } = this
    return fields.length > 0 && wording.length <= MAX_COUNTER_WORDS && all.last - all.members[0]! < 3 * all.count && fields.every(({ numbers }) => numbers?.countsUp)
  }

  /** Some of its lines. */
  texts(): string[] {
    return this.#early ?? [this.all.template!.text]
  }

  /** `mayWatch` tells whether there is room for one more field. */
  add(words: Words, id: number, mayWatch: () => boolean): void {
    const early = this.#early
    if (!early) return this.#watch(words, id, mayWatch)
    join(this.all, id)
    if (early.push(detach(words.text)) < MIN_ALIKE) return
    const ids = this.all.members
    Object.assign(this.all, newGroup(id), { template: new Template(words.split(early[0]!)) })
    this.#early = undefined
    this.#shapes = new Values()
    for (const [at, text] of early.entries()) this.#watch(words.split(text), ids[at]!, mayWatch)
  }

  #watch(words: Words, id: number, mayWatch: () => boolean): void {
    const { all, fields } = this
    const template = all.template!
    this.#standouts = undefined
    for (let at = 0; at < words.count; at++) if (template.beginsToVary(words, at) && mayWatch()) fields.push(this.#newField(at))
    for (const field of fields) {
      const { at, values, forms, numbers } = field
      if (field.isTime) continue
      if (!field.isWord) note(values, words.exact[at]!, words, id)
      const word = numbers ? words.at(at) : ''
      const amount = numbers ? amountOf(word) : NaN
      note(forms, formOf(words, at, amount), words, id)
      if (!numbers) continue
      if (!Number.isNaN(amount)) numbers.add(amount, id)
      // A name that counts up, such as `unit12` or `3/120`, is as much a counter as a number is.
      else if (numbers.countsUp && words.masked[at] === VALUE) numbers.add(Number(/\d+/.exec(word)), id)
      else if (2 * numbers.count < all.count) field.numbers = undefined
    }
    this.#shapes!.add(words.shape, id)
    template.add(words)
    join(all, id)
  }

  /** Until now, every line has had the first line's word there. */
  #newField(at: number): Field {
    const { all } = this
    const first = scratch.split(all.template!.text)
    const sameSoFar = (value: number): Values<number> => {
      const values = new Values<number>()
      const group: LineGroup = { ...all, members: [...all.members], template: all.template!.copy() }
      values.groups!.set(value, group)
      values.count = all.count
      return values
    }
    const [word, isWord] = [first.at(at), first.masked[at] !== VALUE]
    const numbers = isWord ? undefined : new Numbers<number>()
    if (!Number.isNaN(amountOf(word))) for (const id of all.members) numbers?.add(amountOf(word), id)
    return { at, values: sameSoFar(first.exact[at]!), forms: sameSoFar(formOf(first, at, isWord ? NaN : amountOf(word))), numbers, isWord, isTime: TIME.test(word) }
  }

  /** For each field that has at most `most` values, how many lines have each, and the first that does. */
  states(most: number): { word: string; count: number; id: number }[][] {
    const few = this.fields.map(({ at, values, forms, isWord, isTime }) => ({ at, groups: isTime ? undefined : (isWord ? forms : values).groups }))
    return few.flatMap(({ at, groups }) => (groups && groups.size <= most ? [[...groups.values()].map(({ template, count, members }: LineGroup) => ({ word: template!.wordAt(at), count, id: members[0]! }))] : []))
  }

  /** The lines that differ from their like, and the first line of each of a few states or messages. */
  standouts(): LineStandout[] {
    if (this.#standouts) return this.#standouts
    const each = (values: Values<number> | undefined, most: number, surprise: number): Standout<number>[] => {
      const groups = [...(values?.groups?.values() ?? [])]
      return groups.length > Math.min(most, this.all.count / 3) ? [] : groups.slice(1).map((group) => ({ member: group.members[0]!, surprise }))
    }
    const found = this.fields.flatMap(({ at, values, forms, numbers, isWord, isTime }) => {
      if (isTime) return []
      // Among routine lines, names, versions and sizes vary freely. Only a word, or a form, can tell of trouble.
      const isSteady = (among: Values<number>): boolean => (among.groups?.size ?? Infinity) <= MAX_TEMPLATES
      const byForm = [...forms.standouts(), ...(this.isRoutine ? [] : each(forms, FEW_VALUES, EACH_VALUE))].map((standout) => ({ ...standout, at, isWord: isWord || (isSteady(forms) && numbers !== undefined) }))
      if (this.isRoutine) return isWord || numbers ? byForm : []
      const byValue = !isWord && (!numbers || (isSteady(values) && !numbers.hasFractions)) ? values.standouts() : []
      return [...byForm, ...[...byValue, ...(numbers?.standouts() ?? [])].map((standout) => ({ ...standout, isWord: false }))]
    })
    const joinsMessages = !this.isRoutine && this.fields.filter(({ isWord }) => isWord).length > 1
    return (this.#standouts = [...found, ...(joinsMessages ? each(this.#shapes, MAX_MESSAGES, EACH_MESSAGE) : []).map((standout) => ({ ...standout, isWord: true }))])
  }
}

const scratch = new Words()

/** Amounts are told apart by their size, so all that have the same sign have one form. */
const formOf = ({ forms }: Words, at: number, amount: number): number => (Number.isNaN(amount) ? forms[at]! : -Number(amount < 0))

function note(values: Values<number>, value: number, words: Words, id: number): void {
  const group: LineGroup | undefined = values.add(value, id)
  if (!group) return
  if (values.groups!.size > MAX_TEMPLATES) group.template = undefined
  else if (group.count === 1) group.template = new Template(words)
  else group.template?.add(words)
}

/** The patterns of one output. */
export class Patterns {
  readonly #words = new Words()
  readonly #byShape = new Map<number, Pattern>()
  /** The latest first. */
  readonly #byLength = new Map<number, Pattern[]>()
  #known: Pattern[] = []
  #fields = 0
  readonly #mayWatch = (): boolean => this.#fields++ < MAX_WATCHED_FIELDS

  /** The pattern of a line, which now counts it and its `copies`. A line without a letter or digit has none. */
  add(text: string, id: number, isRoutine: boolean, copies = 0): Pattern | undefined {
    const words = this.#words.split(text)
    if (words.shape === 0) return undefined
    const key = words.shape ^ Number(isRoutine)
    let pattern = this.#byShape.get(key)
    if (pattern?.wording.length !== words.count) {
      if (this.#known.length >= MAX_PATTERNS || this.#byShape.size >= MAX_SHAPES) this.#forgetRare()
      this.#byShape.set(key, (pattern = this.#likest(words, id, isRoutine)))
    }
    for (let times = 0; times <= copies; times++) pattern.add(words, id, this.#mayWatch)
    return pattern
  }

  /** Whether some line of another pattern could be taken for one of this template, so that a count of it might fall short. */
  mayOverlap(pattern: Pattern, template: Template): boolean {
    return this.#known.some((other) => other !== pattern && other.wording.length === pattern.wording.length && other.texts().some((text) => template.fits(scratch.split(text))))
  }

  #likest(words: Words, id: number, isRoutine: boolean): Pattern {
    const key = 2 * words.count + Number(isRoutine)
    const latest = this.#byLength.get(key) ?? this.#byLength.set(key, []).get(key)!
    let [best, bestLead] = [-1, -0.1]
    for (let at = 0; at < latest.length; at++) {
      const lead = leadOf(latest[at]!.wording, words)
      if (lead > bestLead) [best, bestLead] = [at, lead]
    }
    const pattern = latest[best] ?? new Pattern(words, id, isRoutine)
    if (best < 0) this.#known.push(pattern)
    // A pattern that has proved common is not pushed out by lines that come once.
    if (best >= 0 || latest.length >= PATTERNS_TRIED) latest.splice(best >= 0 ? best : latest.findLastIndex(({ isRepeated }) => !isRepeated), 1)
    latest.unshift(pattern)
    return pattern
  }

  #forgetRare(): void {
    const kept = new Set(this.#known.filter(({ isRepeated }) => isRepeated).toSorted((a, b) => b.all.last - a.all.last).slice(0, MAX_PATTERNS / 4))
    this.#known = [...kept]
    this.#byShape.clear()
    for (const [key, latest] of this.#byLength) this.#byLength.set(key, latest.filter((pattern) => kept.has(pattern)))
  }
}

/** How many more of the words agree than differ. Two values count for half as much as two equal words. */
function leadOf(wording: readonly number[], { masked }: Words): number {
  let lead = 0
  for (let at = 0; at < wording.length; at++) lead += wording[at] !== masked[at] ? -1 : masked[at] === VALUE ? 0.5 : 1
  return lead
}
