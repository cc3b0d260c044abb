import { counted } from '../../text/notes.ts'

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
  /** The nodes kept in it, itself included. */
  size: number
  /** What in this member says that its owner went wrong, without the digits that vary from item to item. */
  complaint?: string
  /** The complaints of its own members. */
  problem?: string
  /** How many of its members have or hold a problem. */
  troubled: number
  /** It is or holds something that a view should reach: 2 for a problem not seen before or a long text, 1 for one more problem. */
  weight: 0 | 1 | 2
  /** For a list, what its items hold, by the path within an item. */
  fields?: Map<string, JsonField>
}

/** A value within an item of a list. */
export interface Sighting {
  item: JsonNode
  leaf: JsonNode
}

export interface JsonField {
  count: number
  /** How often each value occurs and where it first does, as long as there are few. */
  values?: Map<string | number, { count: number; first: Sighting[] }>
  sum: number
  highest?: Sighting & { value: number }
}

const MIN_TEXT_CHARS = 1000
const LONG_SHARE = 0.05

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

export function members({ type }: JsonNode, count: number, qualifier: string = ''): string {
  return counted(count, `${qualifier}${type === 'array' ? 'item' : 'key'}`)
}
