import { clip } from '../../text/clip.ts'
import { charsOf, counted } from '../../text/notes.ts'
import type { Found } from './find.ts'
import { inline, keyText, members } from './inline.ts'
import { type Field, isTroubled, type JsonNode } from './tree.ts'

/** What a shape is drawn from. */
export interface Subject extends Found {
  source: string
  /** The line on which a place in the source ends up in the spill. */
  lineAt(offset: number, sourceLine: number): number
  /** Strings that are shown below the shape, each with the words that stand for it. */
  texts: ReadonlyMap<JsonNode, string>
}

interface Detail {
  items: number
  keys: number
  problems: number
  lineChars: number
  /** A member that is this share of the whole gets rows of its own. */
  share: number
}

const DETAILS: readonly Detail[] = [
  { items: 5, keys: 100, problems: 50, lineChars: 400, share: 0.05 },
  { items: 3, keys: 100, problems: 50, lineChars: 200, share: 0.05 },
  { items: 3, keys: 40, problems: 20, lineChars: 160, share: 0.15 },
  { items: 2, keys: 40, problems: 12, lineChars: 100, share: 0.3 },
  { items: 2, keys: 16, problems: 8, lineChars: 100, share: 0.3 },
  { items: 1, keys: 12, problems: 3, lineChars: 100, share: 0.3 },
  { items: 1, keys: 4, problems: 1, lineChars: 60, share: 0.6 },
  { items: 0, keys: 0, problems: 1, lineChars: 40, share: 2 },
]
/** An object with more keys is a list of like things by name, and is sampled as an array is. */
const MAX_RECORD_KEYS = 40
const MAX_INDENT_DEPTH = 12

/** An indented description of the JSON, in the most detail that fits. */
export function shapeOf(subject: Subject, budgetChars: number): string[] {
  let rows: string[] = []
  for (const detail of DETAILS) {
    rows = describe(subject, subject.root, '$', 0, detail)
    if (charsOf(rows) <= budgetChars) return rows
  }
  let excess = charsOf([...rows, '…']) - budgetChars
  while (excess > 0 && rows.length > 0) excess -= charsOf([rows.pop()!])
  return rows.length > 0 ? [...rows, '…'] : []
}

function describe(subject: Subject, node: JsonNode, label: string, depth: number, detail: Detail): string[] {
  const { source, root, texts } = subject
  const indent = '  '.repeat(Math.min(depth, MAX_INDENT_DEPTH))
  const isItem = typeof node.key === 'number'
  const place = depth === 0 || isItem || node.lastLine > node.line + 2 ? linesOf(subject, node) : ''
  const text = texts.get(node)
  if (text) return [`${indent}${label}: ${text}`]
  const widths = node.type === 'string' && isLarge(node, root, detail) ? 6 : node.complaint || node.problem ? 2 : 1
  const line = inline(node, source, widths * detail.lineChars)
  const matters = node === root || isLarge(node, root, detail) || node.weight > 0 || holdsText(node, texts)
  if (node.children.length === 0 || !matters || (!line.includes('…') && !holdsText(node, texts))) return [`${indent}${label}${place}: ${line}`]

  const shown = chooseMembers(subject, node, detail)
  const what = node === root && subject.isSequence ? `${counted(node.count, 'JSON value')} in a row` : `${node.type}, ${members(node, node.count)}`
  const troubled = node.troubled > 0 && node.type === 'array' ? `, ${node.troubled} reporting an error` : ''
  const rows = [`${indent}${label}${place}: ${what}${troubled}`]
  if (node.fields && node.count > shown.length && detail.items > 0) {
    const fields = [...node.fields].map(([key, field]) => describeField(key, field, node.count))
    rows.push(`${indent}  keys of the items: ${clip(fields.join(', '), 3 * detail.lineChars)}`)
  }
  for (const child of shown) rows.push(...describe(subject, child, labelOf(child), depth + 1, detail))
  const unshownTroubled = node.troubled - shown.filter(isTroubled).length
  const remark = unshownTroubled > 0 ? `, ${unshownTroubled} of them reporting an error` : ''
  if (shown.length < node.count) rows.push(`${indent}  … ${members(node, node.count - shown.length, shown.length > 0 ? 'more ' : '')}${remark}`)
  return rows
}

/** The first few members, and those that matter wherever they stand: each different problem before any repeat of one. */
function chooseMembers({ root, texts }: Subject, node: JsonNode, detail: Detail): JsonNode[] {
  const isList = node.type === 'array' || (node !== root && node.count > MAX_RECORD_KEYS)
  const weighty = node.children.filter(({ weight }) => weight > 0).toSorted((a, b) => b.weight - a.weight)
  const chosen = new Set([...node.children.slice(0, isList ? detail.items : detail.keys), ...weighty.slice(0, detail.problems)])
  const isDue = (child: JsonNode): boolean => child.complaint !== undefined || isLarge(child, root, detail) || holdsText(child, texts)
  return node.children.filter((child) => chosen.has(child) || isDue(child))
}

function isLarge({ start, end }: JsonNode, root: JsonNode, { share }: Detail): boolean {
  return end - start >= share * (root.end - root.start)
}

function holdsText({ start, end }: JsonNode, texts: Subject['texts']): boolean {
  return [...texts.keys()].some((text) => text.start >= start && text.end <= end)
}

function describeField(key: string, { count, values }: Field, items: number): string {
  const isFew = values !== undefined && values.size < count
  const facts = isFew ? [...values].map(([value, times]) => `${value} ×${times}`) : count < items ? [`in ${count}`] : []
  return keyText(key) + (facts.length > 0 ? ` (${facts.join(', ')})` : '')
}

export function labelOf({ key }: JsonNode): string {
  return typeof key === 'number' ? `[${key}]` : keyText(key)
}

/** Line numbers help only where the JSON has more than one line. */
function linesOf({ root, lineAt }: Subject, { start, end, line, lastLine }: JsonNode): string {
  if (root.line === root.lastLine) return ''
  const [first, last] = [lineAt(start, line), lineAt(end, lastLine)]
  return first === last ? ` (line ${first})` : ` (lines ${first}-${last})`
}
