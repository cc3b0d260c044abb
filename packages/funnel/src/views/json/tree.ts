import { problemIn } from './problems.ts'

/** A JSON value, pruned to what a view can use. Its text is never converted, so a number stays as it was written. */
export interface JsonNode {
  type: 'object' | 'array' | 'string' | 'literal'
  /** Its quoted key in an object, or its index in an array. */
  key: string | number
  start: number
  end: number
  line: number
  lastLine: number
  /** How many members it has, of which `children` are those kept. */
  count: number
  children: JsonNode[]
  /** The nodes kept in it, itself included. */
  size: number
  /** What in this member says that its owner went wrong, without the digits that vary from item to item. */
  complaint?: string
  /** The complaints of its own members. */
  problem?: string
  /** How many of its members have or hold a problem. */
  troubled: number
  /** It is or holds something that a view should reach: a problem not seen before, a long text, or one more problem. */
  weight: 0 | 1 | 2
  /** For an array of objects, the keys of all its items. */
  fields?: Map<string, Field>
}

export interface Field {
  count: number
  /** How often each value occurs, as long as there are few. */
  values?: Map<string, number>
}

const KEPT_ITEMS = 8
const KEPT_KEYS = 100
/** Past this many nodes in one value, further members are kept without their own. */
const FULL_SIZE = 2000
const KEPT_PROBLEMS = 50
const MAX_FIELDS = 40
const MAX_FIELD_VALUES = 6
const MAX_VALUE_CHARS = 40
const MIN_TEXT_CHARS = 1000
const LARGE_SHARE = 0.05

export function newNode(type: JsonNode['type'], key: JsonNode['key'], start: number, line: number): JsonNode {
  return { type, key, start, end: start, line, lastLine: line, count: 0, children: [], size: 1, troubled: 0, weight: 0 }
}

export function isTroubled(node: JsonNode): boolean {
  return node.problem !== undefined || node.troubled > 0
}

/** Whether a value is a good part of the whole. */
export function isLong({ start, end }: JsonNode, source: string): boolean {
  return end - start >= Math.max(MIN_TEXT_CHARS, LARGE_SHARE * source.length)
}

export function isLongText(node: JsonNode, source: string): boolean {
  return isLong(node, source) && isMultiline(node, source)
}

export function isMultiline(node: JsonNode, source: string): boolean {
  return node.type === 'string' && literalOf(node, source).includes('\\n')
}

/** A value as it is spelt in the source. */
export function literalOf({ start, end }: JsonNode, source: string): string {
  return source.slice(start, end)
}

/** Counts every member of a value, and keeps a bounded number: the first few, the large ones and those with problems. */
export class Pruner {
  readonly #source: string
  readonly #seenProblems = new Set<string>()
  #repeatedProblems = 0

  constructor(source: string) {
    this.#source = source
  }

  /** Gives a finished `child` to its parent. */
  adopt(parent: JsonNode, child: JsonNode): void {
    const complaint = problemIn(child, this.#source)
    if (complaint !== undefined && parent.type === 'array') child.problem = complaint
    else if (complaint !== undefined && (parent.problem?.length ?? 0) < 200) parent.problem = (parent.problem ?? '') + (child.complaint = complaint)
    if (child.problem !== undefined) this.#weigh(child, child.problem)
    if (isLongText(child, this.#source)) child.weight = 2
    if (isTroubled(child)) parent.troubled++
    if (child.weight > parent.weight) parent.weight = child.weight
    if (parent.type === 'array' && child.type === 'object') this.#countFields((parent.fields ??= new Map()), child)
    const isSample = parent.count++ < (parent.type === 'array' ? KEPT_ITEMS : KEPT_KEYS)
    const matters = child.weight > 0 || child.complaint !== undefined || child.end - child.start >= LARGE_SHARE * this.#source.length
    if (!isSample && !matters) return
    const kept = !matters && parent.size > FULL_SIZE ? { ...child, children: [], size: 1, fields: undefined } : child
    parent.children.push(kept)
    parent.size += kept.size
  }

  #weigh(node: JsonNode, problem: string): void {
    if (this.#seenProblems.size < KEPT_PROBLEMS && !this.#seenProblems.has(problem)) {
      this.#seenProblems.add(problem)
      node.weight = 2
    } else if (this.#repeatedProblems++ < KEPT_PROBLEMS) node.weight ||= 1
  }

  #countFields(fields: Map<string, Field>, item: JsonNode): void {
    for (const { key, type, start, end } of item.children) {
      let field = fields.get(key as string)
      if (!field && fields.size === MAX_FIELDS) continue
      if (!field) fields.set(key as string, (field = { count: 0, values: new Map() }))
      field.count++
      if (!field.values) continue
      const value = type === 'object' || type === 'array' || end - start > MAX_VALUE_CHARS ? undefined : this.#source.slice(start, end)
      if (value !== undefined) field.values.set(value, (field.values.get(value) ?? 0) + 1)
      if (value === undefined || field.values.size > MAX_FIELD_VALUES) field.values = undefined
    }
  }
}
