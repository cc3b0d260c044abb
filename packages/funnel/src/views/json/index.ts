import { classify, type Verdict } from '../kind/index.ts'
import { MAX_WHOLE_CHARS, readWhole, textOf } from '../../text/text.ts'
import type { Output } from '../types.ts'
import { isLongText } from './node.ts'
import { findJson, type FoundJson, mayHoldJson } from './scanner.ts'
import { type EmbeddedText, embeddedTexts } from './texts.ts'

/** An output that is best shown as JSON. */
export interface Json extends FoundJson {
  source: string
  texts: EmbeddedText[]
  /** The kind of text that makes up most of it. JSON that only wraps a log or source is measured as that. */
  mostly: Verdict['kind']
}

/** The share of an output that must be JSON, and the share where the output has another clear kind. */
const MOST = 0.5
const NEARLY_ALL = 0.95
/** A failed command that printed more than this beside its JSON printed a log. */
const BANNER_CHARS = 500

export async function readJson(output: Output, verdict: Verdict): Promise<Json | undefined> {
  const { text, stderr, form, failed, gutter, lastQuotableLine = Infinity } = output
  const stderrChars = stderr?.length ?? 0
  if (verdict.verbatim || form === 'search' || form === 'listing') return undefined
  if (text.length + stderrChars > MAX_WHOLE_CHARS || stderrChars > text.length || !mayHoldJson(text)) return undefined
  const source = await readWhole(text)
  const found = await findJson(source)
  if (!found || found.root.lastLine > lastQuotableLine) return undefined
  // A file read keeps the file's line numbers, so its strings cannot be laid out as lines.
  const texts = gutter ? [] : embeddedTexts(found.root, source)
  const wrapsText = texts.some(({ node }) => isLongText(node, source)) && verdict.kind !== 'source' && !failed
  const needed = verdict.kind === 'source' || verdict.layout === 'search' ? NEARLY_ALL : MOST
  const besideChars = source.length - (found.to - found.from)
  const isLog = verdict.kind === 'log' && (found.isSequence || (failed && besideChars > BANNER_CHARS))
  if (!wrapsText && (isLog || besideChars > (1 - needed) * source.length)) return undefined

  const chars = { log: 0, document: 0, source: 0 }
  for (const { node, verdict: { kind } } of texts) chars[kind] += node.end - node.start
  chars[classify({ text: textOf(source.slice(0, found.from)), failed }).kind] += found.from
  const mostly = (['log', 'source'] as const).find((kind) => chars[kind] >= MOST * source.length) ?? 'document'
  return { ...found, source, texts, mostly }
}
