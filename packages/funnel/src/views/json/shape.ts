import { clip } from '../../text/clip.ts'
import { charsOf, counted } from '../../text/notes.ts'
import { mostThatFits } from '../pack.ts'
import type { NoteRow } from '../types.ts'
import { isWritten, keyText, NAME_KEY, needOf, rowOf, type Siblings } from './record.ts'
import type { FoundJson } from './scanner.ts'
import { fieldsOf, isList, isTroubled, type JsonNode, leavesOf, lengthOf, standoutsOf } from './tree.ts'

/** What a shape is drawn from. */
export interface ShapeSubject extends FoundJson {
  source: string
  /** The line on which a place in the source ends up in the spill. */
  lineAt(offset: number, sourceLine: number): number
  /** Strings that are shown below the shape, each with the words that stand for it. */
  texts: ReadonlyMap<JsonNode, string>
}

/** The least room for a member: any, one in which a person wrote something, one that reports a problem or stands out, and the first to do so. */
const ROW_CHARS = { plain: 70, written: 140, telling: 260, first: 500 }
/** With less room than this, an object gets one row. */
const MIN_BLOCK_CHARS = 600
/** Of a list that cannot all be shown, and in which nobody wrote anything. */
const SAMPLE_ITEMS = 10
const MAX_SAMPLE_CHARS = 500
const MAX_INDENT_DEPTH = 12
const MAX_COUNTED_VALUES = 8

/** An indented description of the JSON, in the most detail that fits. */
export function outlineOf(subject: ShapeSubject, budgetChars: number): NoteRow[] {
  return mostThatFits((chars) => describe(subject, subject.root, 0, chars), budgetChars, ROW_CHARS.plain)
}

/** A value in about `chars`: on one row, or as a heading with rows for its members. */
function describe(subject: ShapeSubject, node: JsonNode, depth: number, chars: number, siblings?: Siblings): string[] {
  const { source, root, texts } = subject
  const indent = ' '.repeat(Math.min(depth, MAX_INDENT_DEPTH))
  const opening = `${indent}${node === root ? '$' : labelOf(node)}${linesOf(subject, node)}: `
  const text = texts.get(node)
  if (text) return [opening + text]
  if (!hasRows(subject, node, chars, siblings !== undefined)) return [opening + rowOf(node, source, chars - opening.length, siblings)]

  const unit = node.type === 'array' ? 'item' : 'key'
  const what = node === root && subject.isSequence ? `${counted(node.count, 'JSON value')} in a row` : `${node.type}, ${counted(node.count, unit)}`
  const heading = `${opening}${what}${node.troubled > 0 && isList(node) ? `, ${node.troubled} reporting a failure or warning` : ''}`
  const keys = isList(node) && node.count > 1 && chars >= 2 * MIN_BLOCK_CHARS ? describeFields(node, source) : ''
  const rows = [heading, ...(keys ? [`${indent} keys of the items: ${clip(keys, Math.floor(chars / 5))}`] : [])]
  const shown = describeMembers(subject, node, depth + 1, chars - charsOf(rows))
  const hiddenTroubled = node.troubled - [...shown.keys()].filter(isTroubled).length
  const remark = hiddenTroubled > 0 ? `, ${hiddenTroubled} of them reporting a failure or warning` : ''
  const rest = shown.size < node.count ? [`${indent} … ${counted(node.count - shown.size, shown.size > 0 ? `more ${unit}` : unit)}${remark}`] : []
  return [...rows, ...[...shown].toSorted(([a], [b]) => a.start - b.start).flatMap(([, described]) => described), ...rest]
}

/** An item of a list stays on one row unless it is mostly a list itself, and so does a list of plain values. */
function hasRows({ source, root, texts }: ShapeSubject, node: JsonNode, chars: number, isItem: boolean): boolean {
  if (holdsText(node, texts)) return true
  const isFlat = node.type === 'array' && node.size === node.children.length + 1 && node.weight === 0
  if (node.children.length === 0 || (isFlat && standoutsOf(fieldsOf(node, source), node.count).length === 0)) return false
  const wrapsList = node.children.some((child) => child.type === 'array' && lengthOf(child) > lengthOf(node) / 2)
  const isLarge = lengthOf(node) > (isItem && !wrapsList ? lengthOf(root) / 2 : chars)
  return node === root || (isLarge && chars >= (node.type === 'array' ? ROW_CHARS.written : MIN_BLOCK_CHARS))
}

/** The rows of the members that there is room for. The shortest goes first, and leaves what it does not need to the others. */
function describeMembers(subject: ShapeSubject, node: JsonNode, depth: number, chars: number): Map<JsonNode, string[]> {
  const { source } = subject
  const fields = isList(node) ? fieldsOf(node, source) : undefined
  const standouts = fields ? standoutsOf(fields, node.count) : []
  const siblings = fields && { fields, standouts: new Set(standouts.map(({ leaf }) => leaf)) }
  const least = chooseMembers(subject, node, standouts.map(({ item }) => item), chars)
  const isSample = least.size < node.count && siblings !== undefined
  let spare = chars - [...least.values()].reduce((sum, room) => sum + room, 0)
  const described = new Map<JsonNode, string[]>()
  for (const [member, room] of [...least].toSorted(([a], [b]) => needOf(a, source) - needOf(b, source))) {
    const share = room + Math.max(0, spare) / (least.size - described.size)
    const rows = describe(subject, member, depth, isSample && member.weight < 2 && !standouts.some(({ item }) => item === member) ? Math.min(share, MAX_SAMPLE_CHARS) : share, siblings)
    described.set(member, rows)
    spare += room - charsOf(rows)
  }
  return described
}

/** The members to show, each with the least room that it needs. Each different problem comes before any repeat of one. */
function chooseMembers({ source, texts }: ShapeSubject, node: JsonNode, standouts: JsonNode[], chars: number): Map<JsonNode, number> {
  const { children, count } = node
  const hasWriting = isList(node) && node.troubled <= SAMPLE_ITEMS && children.slice(0, SAMPLE_ITEMS).some((item) => leavesOf(item).some((leaf) => isWritten(leaf.node, source)))
  const roomFor = (member: JsonNode, most: number): number => Math.min(most, needOf(member, source) + labelOf(member).length + 20)
  const usual = hasWriting ? ROW_CHARS.written : ROW_CHARS.plain
  const allFit = children.length === count && children.reduce((sum, child) => sum + roomFor(child, usual), 0) <= chars
  const large = children.filter((child) => lengthOf(child) > lengthOf(node) / 5)
  const weighing = (weight: number): JsonNode[] => children.filter((child) => child.weight === weight)
  const due = children.filter((child) => child.complaint !== undefined || holdsText(child, texts) || NAME_KEY.test(`${child.key}`))
  const telling = new Set([...due, ...weighing(2), ...standouts, ...(isList(node) ? [] : large)])
  const others = isList(node) && !hasWriting && !allFit ? children.slice(0, SAMPLE_ITEMS) : children

  const chosen = new Map<number, [JsonNode, number]>()
  let left = chars
  for (const member of [...due, children[0]!, ...telling, children.at(-1)!, ...others.slice(0, 2), ...weighing(1).slice(0, SAMPLE_ITEMS / 2), ...others]) {
    const most = member.weight === 2 || member === standouts[0] ? ROW_CHARS.first : telling.has(member) || member.weight > 0 ? ROW_CHARS.telling : usual
    const room = roomFor(member, telling.size * most > chars ? Math.min(most, ROW_CHARS.telling) : most)
    // An object's small members leave half of the room to its large ones.
    const kept = isList(node) || large.length === 0 || telling.has(member) ? 0 : Math.max(0, chars / 2 - ROW_CHARS.telling)
    if (chosen.has(member.start) || (room > left - kept && !holdsText(member, texts))) continue
    chosen.set(member.start, [member, room])
    left -= room
  }
  return new Map(chosen.values())
}

function holdsText({ start, end }: JsonNode, texts: ShapeSubject['texts']): boolean {
  return [...texts.keys()].some((text) => text.start >= start && text.end <= end)
}

/** Every key of a list's items, then how often each value occurs in fields that have a few short ones. */
function describeFields(list: JsonNode, source: string): string {
  const fields = [...fieldsOf(list, source)].filter(([path]) => path.startsWith('.'))
  const keys = list.children.flatMap((item) => (item.type === 'object' ? item.children.map(({ key }) => `${key}`.slice(1, -1)) : []))
  const tallies = fields.flatMap(([path, { count, values: { groups: values = new Map() } }]) => {
    const isFew = count === list.count && !path.includes('[]') && values.size > 1 && values.size <= MAX_COUNTED_VALUES && values.size * 2 < count && [...values.keys()].every((value) => typeof value === 'string')
    return isFew ? [`${path.slice(1)} is ${[...values].map(([value, seen]) => `${value} ×${seen.count}`).join(', ')}`] : []
  })
  return [[...new Set(keys)].join(', '), ...tallies].join('; ')
}

export function labelOf({ key }: JsonNode): string {
  return typeof key === 'number' ? `[${key}]` : keyText(key)
}

/** Line numbers help only where the JSON has more than one line, and a value is an item or has several. */
function linesOf({ root, lineAt }: ShapeSubject, node: JsonNode): string {
  const { key, start, end, line, lastLine } = node
  if (root.line === root.lastLine || (typeof key === 'string' && lastLine <= line + 2)) return ''
  const [first, last] = [lineAt(start, line), lineAt(end, lastLine)]
  return first === last || lengthOf(node) < MIN_BLOCK_CHARS ? ` (line ${first})` : ` (lines ${first}-${last})`
}
