// Reads a tool's result, as the model got it, into what a card draws.
import { parseCitation } from '@dsh-context/shared/citation'
import { type NumberedLine, type PageFacts, parseNumberedLines, parseSources, type QuotedSource, type SourceFacts } from '@dsh-context/shared/sources'
import { UNPRINTED } from '@dsh-context/shared/view'

export interface CardSource extends Pick<SourceFacts, 'citation' | 'kind' | 'more'> {
  /** Absent where an event is cited. */
  path?: string
  /** The line that the citation opens. */
  first: number
  /** The call that produced it and how that ended, or else what the source is: an event's type, a written file, a question that was answered. */
  origin?: string
  lines: NumberedLine[]
}

export interface CardPage extends PageFacts {
  sources: CardSource[]
  /** How many matches, or items of a recap, this page holds. */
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
    const lines = tool === 'context_grep' ? parseNumberedLines(source.text) : numbered(source.kind && !source.text ? [] : source.text.split('\n'), firstLineOf(source.citation), true)
    return sourceOf(source, lines)
  })
  return { ...page, sources, shown: page.recap ? sources.length : sources.flatMap(({ lines }) => lines.filter(({ isMatch }) => isMatch)).length }
}

function firstLineOf(citation: string): number | undefined {
  const cited = parseCitation(citation)
  return 'path' in cited ? cited.first : undefined
}

function numbered(texts: string[], first: number | undefined, isMatch: boolean): NumberedLine[] {
  return texts.map((text, index) => ({ line: first && first + index, isMatch, text }))
}

function sourceOf({ citation, call, status, type, path, question, kind, more }: QuotedSource, lines: NumberedLine[]): CardSource {
  const cited = parseCitation(citation)
  const printed = lines.map((line) => ({ ...line, text: line.text.replace(EVERY_UNPRINTED, '') }))
  const origin = [call ?? question ?? path ?? type, status].filter(Boolean).join(' · ') || undefined
  return { citation, kind, more, origin, lines: printed, ...('path' in cited ? { path: cited.path, first: cited.first } : { first: 1 }) }
}

/** Neighbours that quote the same file go under one heading. */
function joinedByFile(sources: CardSource[]): CardSource[] {
  const joined: CardSource[] = []
  for (const source of sources) {
    const last = joined.at(-1)
    if (last?.path !== undefined && last.path === source.path) Object.assign(last, { lines: last.lines.concat(source.lines), more: source.more })
    else joined.push({ ...source })
  }
  return joined
}
