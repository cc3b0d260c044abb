import { groupBy } from '@dsh-context/shared'
import { clip } from '../../text/clip.ts'
import { counted } from '../../text/notes.ts'
import { type JsonField, type JsonNode, type Leaf, leavesOf, lengthOf, literalOf } from './tree.ts'

/** What is known of the list that a value is an item of. */
export interface Siblings {
  fields: ReadonlyMap<string, JsonField>
  standouts: ReadonlySet<JsonNode>
}

const WRITTEN_KEY = /^"(?:body|title|subject|message|description|summary|comment|notes?)"$/i
const SENTENCE = /^"(?!@@|diff ).{0,100}?(?:\p{L}{2,}[,.]? ){4}/u
export const NAME_KEY = /^"(?:(?:rule|full|file|user)?_?(?:id|name|path)|login|author|user|file|line|row|number|key|code|state|status)"$/i
/** A link, a hash or encoded bytes. */
const OPAQUE = /^"(?:https?:\/\/|[\w+/=-]{0,100}\d[\w+/=-]{31})/
const MAX_KEY_CHARS = 100
const FIRST_ITEMS = 3
const SHORT_CHARS = 60
const MAX_BULK_CHARS = 200

/** The order in which a row's room goes to its values, and the share of it that each kind may take. */
const SHARES = { name: 0.35, problem: 0.7, standout: 0.3, written: 1, short: 1, usual: 1, bulky: 1 }
type Worth = keyof typeof SHARES
/** How many values of a kind a row shows, whatever its room. */
const DUE: Partial<Record<Worth, number>> = { problem: 3, name: 1, standout: 2, written: 1 }

function hasWrittenKey({ key, type }: JsonNode): boolean {
  return type === 'string' && WRITTEN_KEY.test(`${key}`)
}

/** Whether a value is something that a person wrote. */
export function isWritten(node: JsonNode, source: string): boolean {
  return (hasWrittenKey(node) && lengthOf(node) > 2) || (node.type === 'string' && SENTENCE.test(literalOf(node, source)))
}

/** The most room that a value can use. */
export function needOf(node: JsonNode, source: string): number {
  return node.type === 'string' && OPAQUE.test(literalOf(node, source)) ? Math.min(lengthOf(node), MAX_BULK_CHARS) : lengthOf(node)
}

export function keyText(key: string): string {
  return clip(key, MAX_KEY_CHARS)
}

/** A value on one row of about `chars`, spelt as in the source. Whatever is left out is marked with `…`. */
export function rowOf(value: JsonNode, source: string, chars: number, siblings?: Siblings): string {
  const all = leavesOf(value)
  if (value.type === 'array') all.splice(1, 0, all.pop()!)
  const byWorth = groupBy(all, (leaf) => worthOf(leaf, source, siblings))
  const widths = new Map<JsonNode, number>()
  let used = 0
  for (const [worth, share] of Object.entries(SHARES)) {
    // Names and standouts that were beyond their share get another turn.
    const kinds: Worth[] = worth === 'short' ? ['standout', 'name', worth] : [worth as Worth]
    const leaves = kinds.flatMap((kind) => byWorth.get(kind) ?? []).filter(({ node }) => !widths.has(node))
    const canClip = worth === 'problem' || worth === 'written' || worth === 'bulky'
    const end = Math.min(chars, used + Math.max(SHORT_CHARS, chars * share))
    // Short values go first, and the long ones share what they leave.
    const ordered = leaves.toSorted((a, b) => (canClip ? lengthOf(a.node) - lengthOf(b.node) : a.owners.length - b.owners.length))
    for (const [at, { node, owners }] of ordered.entries()) {
      const steps = [...owners, node].filter((step) => !widths.has(step))
      const keyChars = steps.reduce((sum, step) => sum + (typeof step.key === 'string' && step !== value ? keyText(step.key).length + 4 : 2), 0)
      const room = end - used - keyChars
      const width = Math.min(needOf(node, source), canClip ? Math.max(SHORT_CHARS, room / (ordered.length - at)) : Infinity)
      const isDue = widths.size === 0 || at < (DUE[worth as Worth] ?? 0)
      if (width > room + 1 && !isDue) continue
      for (const step of steps) widths.set(step, width)
      used += keyChars + width
    }
  }
  return spell(value, source, widths)
}

function worthOf({ node, path, owners }: Leaf, source: string, siblings?: Siblings): Worth {
  if ([...owners.slice(1), node].some(isLaterItem) && owners[0]?.type === 'object' && !siblings?.standouts.has(node)) return 'usual'
  if (node.problem || [...owners.slice(1), node].some(({ complaint }) => complaint)) return 'problem'
  const isUsual = isCommon(node, siblings?.fields.get(path), source) || /^(?:null|""|\[\]|\{\})$/.test(literalOf(node, source))
  if (isWritten(node, source) && (!isUsual || (hasWrittenKey(node) && owners[0]?.key === 0))) return 'written'
  if (lengthOf(node) > 2 * SHORT_CHARS || OPAQUE.test(literalOf(node, source))) return 'bulky'
  if (node.isNamed || siblings?.standouts.has(node)) return 'standout'
  // A nested `id`, such as `user.id`, does not identify the item itself.
  const isName = NAME_KEY.test(`${node.key}`) && owners.length <= (node.key === '"id"' ? 1 : 2)
  return isName && (!isUsual || owners.length > 1) ? 'name' : isUsual ? 'usual' : 'short'
}

/** Whether nearly all items have this very value, so that it says little about this one. */
function isCommon(node: JsonNode, field: JsonField | undefined, source: string): boolean {
  const common = field && field.count > 1 ? [...(field.values.groups?.values() ?? [])].find(({ count }) => count > 0.9 * field.count) : undefined
  return common !== undefined && [common.members[0]!, common.last].every(({ leaf }) => literalOf(leaf, source) === literalOf(node, source))
}

/** Of the many items within a record, the first few and each that fails in a new way speak for the others. */
function isLaterItem({ key, weight }: JsonNode): boolean {
  return typeof key === 'number' && key >= FIRST_ITEMS && weight < 2
}

function spell(node: JsonNode, source: string, widths: ReadonlyMap<JsonNode, number>): string {
  if (node.type === 'string' || node.type === 'literal') return scalar(node, source, Math.floor(widths.get(node)!))
  const shown = node.children.filter((child) => widths.has(child))
  const blank = node.children[0] && /\s/.test(source[node.children[0].start - 1]!) ? ' ' : ''
  const parts = shown.map((child, at) => {
    const skips = typeof child.key === 'number' && child.key > ((shown[at - 1]?.key as number | undefined) ?? -1) + 1
    return (typeof child.key === 'string' ? `${keyText(child.key)}:${blank}` : skips ? `…,${blank}` : '') + spell(child, source, widths)
  })
  if (shown.at(-1) !== node.children.at(-1) || (shown.length < node.count && (node.type === 'object' || shown.length === 0))) parts.push('…')
  if (node.type === 'object') return `{${parts.join(`,${blank}`)}}`
  return `[${parts.join(`,${blank}`)}]${shown.length < node.count ? ` (${counted(node.count, 'item')})` : ''}`
}

function scalar(node: JsonNode, source: string, width: number): string {
  const text = literalOf(node, source)
  // Part of a number would read as another number.
  if (node.type === 'literal') return text.length > Math.max(width, 400) ? `<… a number of ${text.length} characters>` : text
  return text.length <= width ? text : `${clip(text, width - 15)}" (${text.length - 2} chars)`
}
