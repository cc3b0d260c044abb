import { reportOf } from '../../lines/read.ts'
import type { Layout } from '../kind/index.ts'
import { declarations } from './declarations.ts'
import type { Finder, Landmark } from './sections.ts'

export const RANKS = 3
const CONFIG_FILE = /\.(?:conf|cnf|cfg|ini|toml|properties)$/i
const CONFIG_COMMENT_SHARE = 0.25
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
    if (isUnderline) return { rank: line.startsWith('~') ? 1 : 0, text: above, above: 1, quotedAbove: 1 }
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

const RULE = /^\s*(?:#|;|\/\/|--|\/\*)\s?[#;=*/~_─━-]{8,}\s*(?:\*\/)?$/
const BOXED = /^\s*(?:#|;|\/\/|--|\*)\s+(\S.{0,80}?)[\s#;*]*$/
const RULED = /^\s*(?:#|;|\/\/|\/\*)\s?([#;=*─━-])\1*\s+([\p{L}\d].{0,80}?)\s+\1+\s*(?:\*\/)?$/u

/** Adds a file's section banners: a title between two rules, or within one, as in `#### NETWORK ####`. */
function withBanners(find: Finder): Finder {
  let [twoAbove, above] = ['', '']
  return (line, number) => {
    const title = RULE.test(line) && RULE.test(twoAbove) ? BOXED.exec(above)?.[1] : undefined
    const ruled = RULE.test(line) ? undefined : RULED.exec(line)?.[2]
    ;[twoAbove, above] = [above, title ? '' : line]
    const rank = Number(/^\s/.test(line))
    if (title) return { rank, text: title, above: 2, quotedAbove: 1 }
    return ruled ? { rank, text: ruled } : find(line, number)
  }
}

/** In a config file `#` opens a comment, not a heading. */
function settings(line: string): Landmark | undefined {
  if (/^\[.+\](?:\s+[#;].*)?$/.test(line)) return { rank: 0, text: line }
  return /^[\w<]/.test(line) ? { rank: 1, text: ` ${line}` } : undefined
}

const BLAMED = /^\^?([0-9a-f]{7,8})[0-9a-f]{0,56} [^(\n]{0,300}\((.{1,80}?\d{4}-\d\d-\d\d)[^)\n]{0,40} \d+\)/

/** A commit's first run of lines has its author and date. */
function blamedRuns(): Finder {
  const known = new Set<string>()
  let current: string | undefined
  return (line) => {
    const [, hash, who = ''] = BLAMED.exec(line) ?? []
    if (hash === undefined || hash === current) return undefined
    current = hash
    if (known.has(hash)) return { rank: 1, text: ` ${hash}` }
    known.add(hash)
    return { rank: 0, text: `${hash} ${who.replace(/ +/g, ' ')}`, name: hash }
  }
}

export function reportsTrouble(line: string): boolean {
  return ['test', 'error', 'warning'].includes(reportOf(line)?.role ?? '')
}

/** `head` is the text's beginning. In what a program printed, as opposed to a file, a failure or a warning is a landmark too. */
export function finderFor(layout: Layout, head: string, path: string | undefined, isPrinted: boolean): Finder {
  if (BLAMED.test(head)) return blamedRuns()
  if (CONFIG_FILE.test(path ?? '')) return withBanners(settings)
  if (layout === 'source') return withBanners(declarations())
  if (layout === 'diff') return withCommits(diffParts())
  const commentsInARow = head.match(/^[#;].*\r?\n(?=[#;])/gm)?.length ?? 0
  if (commentsInARow > head.split('\n').length * CONFIG_COMMENT_SHARE) return withBanners(settings)
  const find = withCommits(headings())
  return isPrinted ? (line, number) => find(line, number) ?? (reportsTrouble(line) ? { rank: 0, text: line } : undefined) : find
}
