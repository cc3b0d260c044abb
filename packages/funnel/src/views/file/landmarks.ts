import type { Layout } from '../kind/index.ts'
import { declarations } from './declarations.ts'

/** A line worth a place in an outline. Rank 0 is the top level; higher ranks come in as room allows. */
export interface Landmark {
  rank: number
  text: string
  /** Stands for `text` where room is short. */
  name?: string
  /** Lines back to where it really starts. */
  above?: number
}

/** Sees each line that is not empty, in order, and may remember those before. */
export type Finder = (line: string, number: number) => Landmark | undefined

export const RANKS = 3
const MAX_COMMIT_HEADER_LINES = 12

function diffParts(): Finder {
  let hasHeader = false
  return (line) => {
    if (line.startsWith('@@')) {
      hasHeader = false
      return { rank: 1, text: ` ${line}` }
    }
    if (line.startsWith('+++ ') && !hasHeader) return { rank: 0, text: line, above: 1 }
    if (line.startsWith('diff ')) hasHeader = true
    if (line.startsWith('diff --git ')) return { rank: 0, text: `diff ${line.slice(line.lastIndexOf(' b/') + ' b/'.length)}` }
    return /^(?:diff|Only in) /.test(line) ? { rank: 0, text: line } : undefined
  }
}

const SECTION = /^(?:==> |[A-Z][A-Z ]{3,40}:?$|[A-Z][\w ]{2,40}:$|={2,} \S|[├└+`][─-][─┬-] )/
const SEARCH_SOURCE = /^- \[.*?\]\(https?:\S+\)(?= — |$)/
const PRETTY_KEY = /^( {1,8}|\t{1,2})"[^"]*": ?[[{]$/

function headings(): Finder {
  let isInFence = false
  let previous = ''
  let previousNumber = 0
  return (line, number) => {
    const above = previousNumber === number - 1 ? previous : ''
    previous = line
    previousNumber = number
    if (/^ {0,3}(?:```|~~~\w*$)/.test(line)) isInFence = !isInFence
    if (isInFence || line === '') return undefined
    const level = /^(#{1,6}) \S/.exec(line)?.[1]?.length ?? Number(/^\s*<h([1-6])\b/i.exec(line)?.[1] ?? 0)
    if (level > 0) return { rank: Math.min(RANKS - 1, Math.max(0, level - 2)), text: line }
    const isUnderline = /^(?:={4,}|-{4,}|~{4,})$/.test(line) && /^\p{L}/u.test(above) && line.length >= above.length - 2
    if (isUnderline) return { rank: line.startsWith('~') ? 1 : 0, text: above, above: 1 }
    const keyIndent = PRETTY_KEY.exec(line)?.[1]
    if (keyIndent) return { rank: keyIndent.length <= 2 ? 0 : keyIndent.length <= 4 ? 1 : 2, text: line.trimStart() }
    const source = SEARCH_SOURCE.exec(line)?.[0]
    if (source) return { rank: 2, text: source }
    return SECTION.test(line) ? { rank: 1, text: line } : undefined
  }
}

/** A hash alone says nothing, so a commit is listed with its subject: the first indented line after it. */
function withCommits(find: Finder): Finder {
  let commit: { hash: string; number: number } | undefined
  return (line, number) => {
    const hash = /^commit ([0-9a-f]{7,10})/.exec(line)?.[1]
    if (hash) commit = { hash, number }
    if (!commit || !line.startsWith('    ')) return find(line, number)
    const landmark = { rank: 0, text: `commit ${commit.hash} ${line.trimStart()}`, above: number - commit.number }
    commit = undefined
    return landmark.above <= MAX_COMMIT_HEADER_LINES ? landmark : find(line, number)
  }
}

export function finderFor(layout: Layout): Finder {
  if (layout === 'source') return declarations()
  return withCommits(layout === 'diff' ? diffParts() : headings())
}
