// What is kept of a value while it is scanned, and what is known of its lists: arrays, and objects of many like members.
import { MIN_ALIKE, MIN_SURPRISE, Numbers, surprisesOf, Values } from '../outliers.ts'
import { shapeOf } from '../words.ts'
import { ProblemFinder } from './problems.ts'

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
  /** The last of `children` is kept only for as long as it is the last member. */
  endsInSpare?: boolean
  /** Its key or its value holds something that the conversation names. */
  isNamed?: boolean
  /** The nodes kept in it, itself included. */
  size: number
  /** What in this member says that its owner went wrong, without the digits that vary from item to item. */
  complaint?: string
  /** The complaints of its own members. */
  problem?: string
  /** How many of its members have or hold a problem. */
  troubled: number
  /** It is or holds something that a view should reach: 2 for a new problem, a long text or what is named, 1 for one more problem. */
  weight: 0 | 1 | 2
  /** For a list that is not kept whole, what its items hold, by the path within an item. */
  fields?: Map<string, JsonField>
}

/** A value within an item of a list. */
export interface Sighting {
  item: JsonNode
  leaf: JsonNode
}

export interface JsonField {
  count: number
  values: Values<Sighting, string | number>
  numbers: Numbers<Sighting>
}

/** A value without members, and the way to it from its item, as `.user.login` or `.tags[]`. */
export interface Leaf {
  node: JsonNode
  path: string
  /** From the item down to the leaf's owner. */
  owners: JsonNode[]
}

const MIN_TEXT_CHARS = 1000
const LONG_SHARE = 0.05
const KEPT_MEMBERS = 200
/** Past this many nodes in one value, further members are kept without their own. */
const FULL_SIZE = 50_000
const KEPT_PROBLEMS = 50
const MAX_LEAF_DEPTH = 8
const MAX_FIELDS = 500
const MAX_LEAVES = 2000
const MAX_VALUE_CHARS = 40
const MAX_COMPARED_CHARS = 300
const MAX_STANDOUTS = 12
const KEPT_SIGHTINGS = 3

export function newNode(type: JsonNode['type'], key: JsonNode['key'], start: number, line: number): JsonNode {
  return { type, key, start, end: start, line, lastLine: line, count: 0, children: [], size: 1, troubled: 0, weight: 0 }
}

/** A value as it is spelt in the source. */
export function literalOf({ start, end }: JsonNode, source: string): string {
  return source.slice(start, end)
}

export function lengthOf({ start, end }: JsonNode): number {
  return end - start
}

export function isTroubled(node: JsonNode): boolean {
  return node.problem !== undefined || node.troubled > 0
}

/** Whether a value is a good part of the whole. */
export function isLong(node: JsonNode, source: string): boolean {
  return lengthOf(node) >= Math.max(MIN_TEXT_CHARS, LONG_SHARE * source.length)
}

export function isMultiline(node: JsonNode, source: string): boolean {
  return node.type === 'string' && literalOf(node, source).includes('\\n')
}

export function isLongText(node: JsonNode, source: string): boolean {
  return isLong(node, source) && isMultiline(node, source)
}

/** Counts every member of a value, and keeps a bounded number: the first ones, the large ones and those with problems. */
export class Pruner {
  readonly #source: string
  readonly #problems = new ProblemFinder()
  readonly #seenProblems = new Set<string>()
  /** The offsets of what the conversation names and the scanner has not yet reached, the nearest last. */
  readonly #named: number[]
  #repeatedProblems = 0

  constructor(source: string, named: readonly number[]) {
    this.#source = source
    this.#named = named.toSorted((a, b) => b - a)
  }

  /** Gives a finished `child` to its parent. */
  adopt(parent: JsonNode, child: JsonNode): void {
    const source = this.#source
    const complaint = this.#problems.problemIn(child.key, source, child.start, child.end)
    if (complaint !== undefined && parent.type === 'array') child.problem = complaint
    else if (complaint !== undefined && (parent.problem?.length ?? 0) < 200) parent.problem = (parent.problem ?? '') + (child.complaint = complaint)
    if (child.problem !== undefined) this.#weigh(child, child.problem)
    for (const named = this.#named; named.length > 0 && named[named.length - 1]! < child.end; named.pop()) child.isNamed = true
    if (child.isNamed || isLongText(child, source)) child.weight = 2
    if (isTroubled(child)) parent.troubled++
    if (child.weight > parent.weight) parent.weight = child.weight

    // Fields are counted on the way only where members are about to be dropped.
    const isFull = parent.count === KEPT_MEMBERS || (parent.size > FULL_SIZE && parent.count < KEPT_MEMBERS)
    if (isFull && isList(parent)) parent.fields = fieldsOf(parent, source)
    if (parent.fields) countFields(parent.fields, child, source)
    parent.count++
    if (parent.endsInSpare) parent.size -= parent.children.pop()!.size
    const matters = child.weight > 0 || child.complaint !== undefined || isLong(child, source)
    parent.endsInSpare = !matters && parent.count > KEPT_MEMBERS
    const kept = !matters && !parent.endsInSpare && parent.size > FULL_SIZE ? { ...child, children: [], size: 1, fields: undefined } : child
    parent.children.push(kept)
    parent.size += kept.size
  }

  #weigh(node: JsonNode, problem: string): void {
    if (this.#seenProblems.size < KEPT_PROBLEMS && !this.#seenProblems.has(problem)) {
      this.#seenProblems.add(problem)
      node.weight = 2
    } else if (this.#repeatedProblems++ < KEPT_PROBLEMS) node.weight ||= 1
  }
}

export function isList({ type, fields, count, children }: JsonNode): boolean {
  const firstKey = children[0]?.children[0]?.key
  if (type === 'array' || fields) return true
  return count >= MIN_ALIKE && typeof firstKey === 'string' && children.every((child) => child.children[0]?.key === firstKey)
}

export function fieldsOf(list: JsonNode, source: string): Map<string, JsonField> {
  if (list.fields) return list.fields
  const fields = new Map<string, JsonField>()
  for (const item of list.children) countFields(fields, item, source)
  return fields
}

/** The first leaves of a value, and those further on that report a problem. */
export function leavesOf(value: JsonNode): Leaf[] {
  const leaves: Leaf[] = []
  const visit = (node: JsonNode, path: string, owners: JsonNode[]): void => {
    if (node.children.length === 0 || (owners.length >= MAX_LEAF_DEPTH && node.weight === 0)) return void leaves.push({ node, path, owners })
    const chain = [...owners, node]
    for (const child of node.children) {
      if (leaves.length < MAX_LEAVES || child.weight > 0 || child.complaint) visit(child, typeof child.key === 'string' ? `${path}.${child.key.slice(1, -1)}` : `${path}[]`, chain)
    }
  }
  visit(value, '', [])
  return leaves
}

function countFields(fields: Map<string, JsonField>, item: JsonNode, source: string): void {
  for (const { node: leaf, path } of leavesOf(item)) {
    let field = fields.get(path)
    if (!field && fields.size === MAX_FIELDS) continue
    if (!field) fields.set(path, (field = { count: 0, values: new Values(), numbers: new Numbers() }))
    field.count++
    const text = lengthOf(leaf) <= MAX_VALUE_CHARS && leaf.line === leaf.lastLine ? literalOf(leaf, source) : undefined
    const number = leaf.type === 'literal' ? Number(text) : NaN
    if (!Number.isNaN(number)) field.numbers.add(number, { item, leaf })
    // Long values are compared by their wording.
    if (field.values.groups) field.values.add(text ?? shapeOf(source.slice(leaf.start, Math.min(leaf.end, leaf.start + MAX_COMPARED_CHARS))), { item, leaf })
  }
}

/** The values in which a few items differ from the rest, the most surprising first: a rare state, a key that few have, a number far from the others. */
export function standoutsOf(fields: ReadonlyMap<string, JsonField>, items: number): Sighting[] {
  if (items < MIN_ALIKE) return []
  const found = [...fields.values()].flatMap(({ count, values, numbers }) => {
    const surprise = count < items ? surprisesOf([count, items - count]).get(count)! : 0
    const ofRareKey = [...(values.groups?.values() ?? [])].slice(0, KEPT_SIGHTINGS).map((group) => ({ member: group.last, surprise, group }))
    return [...ofRareKey, ...values.standouts(), ...numbers.standouts()].filter((each) => each.surprise > MIN_SURPRISE)
  })
  return found.toSorted((a, b) => b.surprise - a.surprise).slice(0, MAX_STANDOUTS).flatMap(({ member, group }) => group?.members.slice(0, found.length > MAX_STANDOUTS / 2 ? 1 : KEPT_SIGHTINGS) ?? member)
}
