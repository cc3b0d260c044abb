import { classify, type Verdict } from '../kind/index.ts'
import { textOf } from '../../text/text.ts'
import type { Output } from '../types.ts'
import { isLong, isLongText, isMultiline, type JsonNode, literalOf } from './node.ts'
import { hasWrittenKey } from './record.ts'
import { labelOf } from './shape.ts'

/** A string, or the lines of a file, curated as text rather than shown as JSON. */
export interface EmbeddedText {
  node: JsonNode
  path: string
  value: string
  part: Output
  verdict: Verdict
}

const MAX_TEXTS = 4
const MIN_FAILURE_TEXT_CHARS = 300
const MAX_PATH_STEPS = 6
/** One line of a file, as the host's `read` gives it to a program. */
const NUMBERED_LINE = /\{\s*"number": ?(\d+),\s*"text": ?("[^"\\]*(?:\\.[^"\\]*)*")\s*\}/g

/** The long multi-line strings of a value, in order. Those of an item that reports an error come first in the choice. */
export function embeddedTexts(root: JsonNode, source: string): EmbeddedText[] {
  const candidates: { node: JsonNode; steps: string[]; failed: boolean }[] = []
  // A stream's text stands one level below the exit code, as in `{ exitCode, stdout: { text } }`.
  const visit = (node: JsonNode, steps: string[], levelsBelowProblem: number, list?: JsonNode): void => {
    const failed = levelsBelowProblem <= 2
    const isFailureText = failed && node.end - node.start > MIN_FAILURE_TEXT_CHARS && isMultiline(node, source)
    if (isFailureText || isLongText(node, source) || isFileLines(node, source)) candidates.push({ node, steps, failed })
    const levels = node.problem === undefined ? levelsBelowProblem + 1 : 1
    for (const child of node.children) {
      if (!staysInRecord(child, node, list)) visit(child, [...steps, labelOf(child).replace(/^"(\w+)"$/, '$1').replace(/^(?!\[)/, '.')], levels, node)
    }
  }
  visit(root, [], Infinity)
  const rank = ({ node, failed }: (typeof candidates)[number]): number => 2 * Number(failed) + Number(isLongText(node, source))
  const chosen = new Set(candidates.toSorted((a, b) => rank(b) - rank(a)).slice(0, MAX_TEXTS))
  return candidates.filter((candidate) => chosen.has(candidate)).map(({ node, steps, failed }) => {
    const value = node.type === 'string' ? unescaped(literalOf(node, source)) : numberedLines(node, source).join('\n')
    const part: Output = { text: textOf(value), failed: failed || undefined }
    const path = `${steps.length > MAX_PATH_STEPS ? '…' : '$'}${steps.slice(-MAX_PATH_STEPS).join('')}`
    return { node, path, value, part, verdict: classify(part) }
  })
}

/** In a list of comments or issues, no record's diff or long body may take the room of what the others say. */
function staysInRecord(member: JsonNode, record: JsonNode, list: JsonNode | undefined): boolean {
  if (list?.type !== 'array' || list.count < 2 || record.problem !== undefined || !record.children.some(hasWrittenKey)) return false
  return !hasWrittenKey(member) || list.count > MAX_TEXTS
}

function isFileLines(node: JsonNode, source: string): boolean {
  return node.fields?.size === 2 && node.fields.has('.number') && isLong(node, source) && numberedLines(node, source).length === node.count
}

/** Laid out as `cat -n` does, which the outlines know. */
function numberedLines(node: JsonNode, source: string): string[] {
  return Array.from(literalOf(node, source).matchAll(NUMBERED_LINE), ([, number, text]) => `${number!.padStart(6)}\t${unescaped(text!)}`)
}

/** Half of a surrogate pair cannot be written to a file, so it stays escaped. */
function unescaped(literal: string): string {
  const value = JSON.parse(literal) as string
  return value.isWellFormed() ? value : value.replace(/\p{Cs}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`)
}
