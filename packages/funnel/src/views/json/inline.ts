import { clip } from '../../text/clip.ts'
import { counted } from '../../text/notes.ts'
import { type JsonNode, literalOf } from './tree.ts'

const MAX_KEY_CHARS = 100
const MIN_STRING_CHARS = 30

export function members({ type }: JsonNode, count: number, qualifier: string = ''): string {
  return counted(count, `${qualifier}${type === 'array' ? 'item' : 'key'}`)
}

export function keyText(key: string): string {
  return clip(key, MAX_KEY_CHARS)
}

/** A value on one line of about `chars`, spelt as in the source. Whatever is left out is marked with `…`. */
export function inline(node: JsonNode, source: string, chars: number): string {
  if (node.type === 'string' || node.type === 'literal') {
    const text = literalOf(node, source)
    const width = Math.max(MIN_STRING_CHARS, Math.floor(chars))
    // Part of a number would read as another number.
    if (node.type === 'literal') return text.length > Math.max(width, 400) ? `<… a number of ${text.length} characters>` : text
    return text.length <= width + 20 ? text : `${clip(text, width)}" (${text.length - 2} chars)`
  }
  const parts: string[] = []
  let left = chars
  for (const [at, child] of node.children.entries()) {
    if (left < 10 || (typeof child.key === 'number' && child.key !== at)) break
    const key = typeof child.key === 'string' ? `${keyText(child.key)}: ` : ''
    const isLast = at === node.count - 1
    parts.push(key + inline(child, source, (isLast ? left : left / 2) - key.length - 2))
    left -= parts.at(-1)!.length + 2
  }
  if (parts.length < node.count) parts.push(`… ${members(node, node.count - parts.length, parts.length > 0 ? 'more ' : '')}`)
  return node.type === 'array' ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`
}
