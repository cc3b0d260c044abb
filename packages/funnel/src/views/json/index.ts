import { wrappingOf } from '../../lines/read.ts'
import { MAX_WHOLE_CHARS, readWhole, textOf } from '../../text/text.ts'
import { namedIn } from '../mentions.ts'
import { type Plan, planOf } from '../plan.ts'
import type { Limits, Output } from '../types.ts'
import { findJson, type FoundJson, mayHoldJson } from './scanner.ts'
import { labelOf } from './shape.ts'
import { isLong, isLongText, isMultiline, isTroubled, type JsonNode, lengthOf, literalOf } from './tree.ts'

/** An output that is best shown as JSON. */
export interface Json extends FoundJson {
  source: string
  texts: EmbeddedText[]
  /** The kind of text that makes up most of it. JSON that only wraps a log or source is measured as that. */
  mostly: Plan['kind']
}

/** A string, or the lines of a file, curated as text rather than shown as JSON. */
interface EmbeddedText {
  node: JsonNode
  path: string
  value: string
  part: Output
  plan: Plan
}

/** The share of an output that must be JSON, and the share where the output has another clear kind. */
const MOST = 0.5
const NEARLY_ALL = 0.95
/** A failed command that printed more than this beside its JSON printed a log. */
const BANNER_CHARS = 500
const LOG_KEY = /^"(?:@?time(?:stamp)?|ts|t|(?:log\.)?level(?:name)?|lvl|severity)"$/i
const MAX_TEXTS = 4
const MIN_FAILURE_TEXT_CHARS = 300
const MAX_PATH_STEPS = 6
/** One line of a file, as the host's `read` gives it to a program. */
const NUMBERED_LINE = /\{\s*"number": ?(\d+),\s*"text": ?("[^"\\]*(?:\\.[^"\\]*)*")\s*\}/g

export async function readJson(output: Output, plan: Plan, limits: Limits): Promise<Json | undefined> {
  const { failed } = plan
  const { text, stderr, form, gutter, lastQuotableLine = Infinity } = output
  const stderrChars = stderr?.length ?? 0
  if (plan.verbatim || form === 'search' || form === 'listing') return undefined
  // Source counts as JSON only if nearly all of it is, and then it opens as JSON does.
  if (plan.layout === 'source' && !/^\s*[[{]/m.test(text.head.slice(0, BANNER_CHARS))) return undefined
  if (text.length + stderrChars > MAX_WHOLE_CHARS || stderrChars > text.length || !mayHoldJson(text)) return undefined
  if (wrappingOf(text.head, '').hasEvents && plan.kind === 'log') return undefined
  const source = await readWhole(text)
  // JSON within its threshold passes whole, so nothing need be sought in it.
  const named = source.length > limits.documentMaxChars ? namedIn(source, output.clues ?? []) : []
  const found = await findJson(source, named.filter(({ isName }) => isName).map(({ at }) => at))
  if (!found || found.root.lastLine > lastQuotableLine) return undefined
  // A file read keeps the file's line numbers, so its strings cannot be laid out as lines.
  const texts = gutter ? [] : embeddedTexts(found.root, source)
  const wrapsText = texts.some(({ node }) => isLongText(node, source)) && plan.kind !== 'source' && !failed
  const needed = plan.kind === 'source' || plan.layout === 'search' ? NEARLY_ALL : MOST
  const besideChars = source.length - (found.to - found.from)
  const isLog = plan.kind === 'log' && (found.isSequence ? failed || isLogRecord(found.root.children[0]!) : failed && besideChars > BANNER_CHARS)
  if (!wrapsText && (isLog || besideChars > (1 - needed) * source.length)) return undefined

  const chars = { log: 0, data: 0, source: 0 }
  for (const { node, plan: { kind } } of texts) chars[kind] += node.end - node.start
  chars[planOf({ text: textOf(source.slice(0, found.from)), failed }).kind] += found.from
  const mostly = (['log', 'source'] as const).find((kind) => chars[kind] >= MOST * source.length) ?? 'data'
  return { ...found, source, texts, mostly }
}

function isLogRecord({ line, lastLine, children }: JsonNode): boolean {
  return line === lastLine && children.some(({ key }) => LOG_KEY.test(`${key}`))
}

/** The long multi-line strings of a value, in order. Those of an item that reports an error come first in the choice. */
function embeddedTexts(root: JsonNode, source: string): EmbeddedText[] {
  const candidates: { node: JsonNode; steps: string[]; failed: boolean }[] = []
  // A stream's text stands one level below the exit code, as in `{ exitCode, stdout: { text } }`.
  const visit = (node: JsonNode, steps: string[], levelsBelowProblem: number): void => {
    const failed = levelsBelowProblem <= 2
    const isFailureText = failed && node.end - node.start > MIN_FAILURE_TEXT_CHARS && isMultiline(node, source)
    if (isFailureText || isLongText(node, source) || isFileLines(node, source)) candidates.push({ node, steps, failed })
    // Where many items failed, the texts of a few would hide the others.
    if (node.type === 'array' && node.troubled > MAX_TEXTS) return
    const levels = node.problem === undefined ? levelsBelowProblem + 1 : 1
    // Nor may the texts of a few of many items take the room of the others, unless those few failed or are most of it.
    const isOfMany = (child: JsonNode): boolean => node.type === 'array' && node.count > 2 && !isTroubled(child) && lengthOf(child) < lengthOf(node) / 2
    for (const child of node.children) if (!isOfMany(child)) visit(child, [...steps, labelOf(child).replace(/^"(\w+)"$/, '$1').replace(/^(?!\[)/, '.')], levels)
  }
  visit(root, [], Infinity)
  const rank = ({ node, failed }: (typeof candidates)[number]): number => 2 * Number(failed) + Number(isLongText(node, source))
  const chosen = new Set(candidates.toSorted((a, b) => rank(b) - rank(a)).slice(0, MAX_TEXTS))
  return candidates.filter((candidate) => chosen.has(candidate)).map(({ node, steps, failed }) => {
    const value = node.type === 'string' ? unescaped(literalOf(node, source)) : numberedLines(node, source).join('\n')
    const part: Output = { text: textOf(value), failed: failed || undefined }
    const path = `${steps.length > MAX_PATH_STEPS ? '…' : '$'}${steps.slice(-MAX_PATH_STEPS).join('')}`
    return { node, path, value, part, plan: planOf(part) }
  })
}

function isFileLines(node: JsonNode, source: string): boolean {
  return node.children[0]?.children[0]?.key === '"number"' && isLong(node, source) && numberedLines(node, source).length === node.count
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
