// Reads a tool's result, as the model got it, into what a card draws.
import { parseCitation } from '@dsh-context/shared/citation'
import { type NumberedLine, type PageFacts, parseNumberedLines, parseSources, type QuotedSource } from '@dsh-context/shared/sources'
import { UNPRINTED } from '@dsh-context/shared/view'

export interface CardSource {
  citation: string
  /** Absent where an event is cited. */
  path?: string
  /** The line that the citation opens. */
  first: number
  /** The call that produced it, or else the event's type. */
  origin?: string
  lines: NumberedLine[]
}

export interface CardPage extends PageFacts {
  sources: CardSource[]
  /** How many matches this page holds. */
  shown: number
}

/** A match of context_query. Version 0.1.0 logged the results of all three tools like this. */
interface JsonMatch extends QuotedSource {
  line?: number
  before?: string[]
  after?: string[]
  result?: { text: string }
}

const EVERY_UNPRINTED = new RegExp(UNPRINTED.source, 'g')

/** Undefined for text in none of our formats, such as a result that was pruned or that another plugin rewrote. */
export function cardPageOf(tool: string, result: string): CardPage | undefined {
  const page = fromJson(result) ?? fromSources(tool, result)
  return page && { ...page, sources: joinedByFile(page.sources) }
}

function fromJson(result: string): CardPage | undefined {
  try {
    const { matches, items, ...facts } = JSON.parse(result) as PageFacts & { matches?: JsonMatch[]; items: JsonMatch[] }
    const sources = (matches ?? items).map((match) => sourceOf(match, linesOfMatch(match)))
    return { ...facts, sources, shown: sources.length }
  } catch {
    return undefined
  }
}

function linesOfMatch({ citation, text, line = firstLineOf(citation), before = [], after = [], result }: JsonMatch): NumberedLine[] {
  const own = numbered(text.split('\n'), line, true)
  return [
    ...numbered(before, line && line - before.length, false),
    ...own,
    ...numbered(after, line && line + own.length, false),
    ...numbered(result?.text.split('\n') ?? [], undefined, false),
  ]
}

function fromSources(tool: string, result: string): CardPage | undefined {
  const page = parseSources(result)
  if (!page) return undefined
  const sources = page.sources.map((source) => {
    const lines = tool === 'context_grep' ? parseNumberedLines(source.text) : numbered(source.text.split('\n'), firstLineOf(source.citation), true)
    return sourceOf(source, lines)
  })
  return { ...page, sources, shown: sources.flatMap(({ lines }) => lines.filter(({ isMatch }) => isMatch)).length }
}

function firstLineOf(citation: string): number | undefined {
  const cited = parseCitation(citation)
  return 'path' in cited ? cited.first : undefined
}

function numbered(texts: string[], first: number | undefined, isMatch: boolean): NumberedLine[] {
  return texts.map((text, index) => ({ line: first && first + index, isMatch, text }))
}

function sourceOf({ citation, call, type }: QuotedSource, lines: NumberedLine[]): CardSource {
  const cited = parseCitation(citation)
  const printed = lines.map((line) => ({ ...line, text: line.text.replace(EVERY_UNPRINTED, '') }))
  return { citation, origin: call ?? type, lines: printed, ...('path' in cited ? { path: cited.path, first: cited.first } : { first: 1 }) }
}

/** Neighbours that quote the same file go under one heading. */
function joinedByFile(sources: CardSource[]): CardSource[] {
  const joined: CardSource[] = []
  for (const source of sources) {
    const last = joined.at(-1)
    if (last?.path !== undefined && last.path === source.path) last.lines = last.lines.concat(source.lines)
    else joined.push({ ...source })
  }
  return joined
}
