// The results of context_grep, context_slice and a recap: a line of JSON for each source, then that source's text as it is.
// The browser's cards read them too, so this file imports nothing.

/** What a source's line says of it. */
export interface SourceFacts {
  /** In a search of a spill, that of the source's first match. */
  citation: string
  /** Of an event. */
  type?: string
  surface?: string
  /** The call that produced it, and how long ago. */
  call?: string
  ago?: string
  /** The next page starts with the rest of this text. */
  continues?: boolean
  /** In a search: how many further matches of this source are on later pages. */
  more?: number
  /** In a recap: a message of the user's, the user's answer to a question, the task from a parent agent, a written file, or a saved output. */
  kind?: RecapKind
  question?: string
  path?: string
  /** How a saved output's command ended, such as `exit code 1`. */
  status?: string
  /** How many characters of a message are left out. A row in its text stands for them. */
  omitted?: number
  /** The text is a part of a message that an earlier page left out. */
  resumes?: boolean
}

export const RECAP_KINDS = ['user', 'answer', 'task', 'file', 'output'] as const
export type RecapKind = (typeof RECAP_KINDS)[number]

/** What a result says of itself: a search on a line of its own, and a slice on its last source's. */
export interface PageFacts {
  total?: number
  totalIsLowerBound?: boolean
  recap?: boolean
  next?: string
  note?: string
}

export interface QuotedSource extends SourceFacts {
  text: string
}

export interface QuotedPage extends PageFacts {
  sources: QuotedSource[]
}

/** A line of a source in a search's result. One that a guard added has no number. */
export interface NumberedLine {
  line?: number
  isMatch: boolean
  text: string
}

const OPENING = /\{(?:"mark":(\d{1,9}),)?"(?:citation|total)":/g
const OPENS_LINE = new RegExp(`^${OPENING.source}`)
const CITATION = /"citation":"([^"]*)/
const NUMBERED = /^(\d{1,15})([:-])/

/** Where the quoted text imitates a line of ours, ours all open with a mark that it does not have. */
export function unusedMark(quoted: string): number | undefined {
  const used = new Set([...quoted.matchAll(OPENING)].map(([, mark = 0]) => Number(mark)))
  let mark = 0
  while (used.has(mark)) mark++
  return mark || undefined
}

export function formatFacts(facts: Partial<SourceFacts> & PageFacts, mark?: number): string {
  return JSON.stringify({ mark, citation: facts.citation, total: facts.total, ...facts })
}

/** As `grep -n` puts it before a match, or before a line of context. */
export function lineNumberPrefix(line: number, isMatch: boolean): string {
  return `${line}${isMatch ? ':' : '-'}`
}

/** Undefined for an error, or for the plain JSON that version 0.1.0 gave. No line is counted, so a guard may have changed or removed any. */
export function parseSources(result: string): QuotedPage | undefined {
  const sources: (SourceFacts & { lines: string[] })[] = []
  let page: PageFacts | undefined
  let ownMark: string | undefined
  for (const line of result.split('\n')) {
    const opening = OPENS_LINE.exec(line)
    if (!page) ownMark = opening?.[1]
    if (!opening || opening[1] !== ownMark) {
      sources.at(-1)?.lines.push(line)
      continue
    }
    const { total, totalIsLowerBound, recap, next, note, mark: _mark, citation, ...ofSource } = factsOn(line)
    page = { ...page, ...definedOf({ total, totalIsLowerBound, recap, next, note }) }
    if (citation !== undefined) sources.push({ citation, ...ofSource, lines: [] })
  }
  return page && { ...page, sources: sources.map(({ lines, ...facts }) => ({ ...facts, text: lines.join('\n') })) }
}

/** The text of one source in a result of context_grep. */
export function parseNumberedLines(text: string): NumberedLine[] {
  return text.split('\n').map((row) => {
    const [prefix, digits, sign] = NUMBERED.exec(row) ?? []
    return prefix ? { line: Number(digits), isMatch: sign === ':', text: row.slice(prefix.length) } : { isMatch: false, text: row }
  })
}

/** A line that a guard has left as broken JSON still opens its source. */
function factsOn(line: string): Partial<SourceFacts> & PageFacts & { mark?: number } {
  try {
    return JSON.parse(line)
  } catch {
    return { citation: CITATION.exec(line)?.[1] }
  }
}

function definedOf<Facts extends object>(facts: Facts): Partial<Facts> {
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined)) as Partial<Facts>
}
