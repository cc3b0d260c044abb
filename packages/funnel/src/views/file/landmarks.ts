// The parts of any text: a program's declarations, or what headings, commits, hunks and banners open.
import { forEachYielding, yielder } from '@dsh-context/shared'
import { reportOf } from '../../lines/read.ts'
import { clip } from '../../text/clip.ts'
import { cleanLine } from '../../text/clean.ts'
import type { Layout } from '../kind/index.ts'
import { LINE_NUMBER } from '../kind/sample.ts'
import { HUNK } from '../records/heads.ts'
import { declarationsIn, type Part } from './declarations.ts'

/** What opens a part. That runs up to the next landmark whose level is no higher, unless it is of one line. */
type Landmark = Pick<Part, 'label' | 'isOneLine'> & { level: number }

/** Is asked about each line that is not empty, in order. */
type Finder = (line: string, at: number, lines: readonly string[]) => Landmark | undefined

/** Patterns see no more of a line than this, which bounds their cost. */
export const LINE_CHARS = 400
const CONFIG_FILE = /\.(?:conf|cnf|cfg|ini|toml|properties)$/i
const CONFIG_COMMENT_SHARE = 0.25
const COMMIT_HEADER_LINES = 12
export const COMMIT = /^commit ([0-9a-f]{7,10})/

/** In order, each before its members. `path` may tell the language. */
export async function partsOf(given: readonly string[], layout: Layout, path: string | undefined): Promise<Part[]> {
  const opening = given.slice(0, 200)
  const isNumbered = opening.every((line) => LINE_NUMBER.test(line))
  const bare = isNumbered ? given.map((line) => line.replace(LINE_NUMBER, '')) : given
  const find = finderFor(layout, opening, path)
  if (!find) return declarationsIn(opening.some((line) => line.includes('\x1b')) ? bare.map((line) => cleanLine(line)) : bare, path)

  const lines = bare.map((line) => cleanLine(clip(line, LINE_CHARS)))
  const parts: Part[] = []
  const open: { part: Part; level: number }[] = []
  await forEachYielding(lines.keys(), yielder(), (at) => {
    const landmark = lines[at] === '' ? undefined : find(lines[at]!, at, lines)
    if (!landmark) return
    const { level, label, isOneLine } = landmark
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop()!.part.end = at
    parts.push({ start: at, head: at, end: isOneLine ? at + 1 : lines.length, depth: open.length, label, isOneLine })
    if (!isOneLine) open.push({ part: parts.at(-1)!, level })
  })
  return parts
}

/** Undefined for a program. */
function finderFor(layout: Layout, opening: readonly string[], path: string | undefined): Finder | undefined {
  if (BLAMED.test(opening[0] ?? '')) return blamedRuns()
  if (CONFIG_FILE.test(path ?? '')) return settings
  if (layout === 'source') return undefined
  if (layout !== 'diff' && opening.filter((line, at) => /^[#;]/.test(line) && /^[#;]/.test(opening[at + 1] ?? '')).length > opening.length * CONFIG_COMMENT_SHARE) return settings
  const find = layout === 'diff' ? diffParts : COMMIT.test(opening[0] ?? '') ? undefined : headings()
  return (line, at, lines) => commit(line, at, lines) ?? find?.(line, at, lines)
}

/** A hash alone says nothing, so a commit is listed with its subject: the first indented line after it. */
const commit: Finder = (line, at, lines) => {
  const hash = COMMIT.exec(line)?.[1]
  const subject = hash && lines.slice(at, at + COMMIT_HEADER_LINES).find((below) => below.startsWith('    '))
  return hash ? { level: 0, label: `commit ${hash.slice(0, 8)} ${subject?.trim() ?? ''}` } : undefined
}

const diffParts: Finder = (line, at, lines) => {
  if (HUNK.test(line)) return { level: 2, label: line }
  if (line.startsWith('diff --git ')) return { level: 1, label: `diff ${line.slice(line.lastIndexOf(' b/') + ' b/'.length)}` }
  if (/^(?:diff|Only in|Files?|Binary files) /.test(line) && !lines[at - 1]?.startsWith('index ')) return { level: 1, label: line }
  const opensFile = line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') && !/^(?:diff|index|rename to|new mode) /.test(lines[at - 1] ?? '')
  return opensFile ? { level: 1, label: lines[at + 1]! } : undefined
}

const SECTION = /^(?:==> |[A-Z][A-Z ]{3,40}:?$|[A-Z][\w ]{2,40}:$|={2,} \S|[├└+`][─-][─┬-] )/
const SEARCH_SOURCE = /^- \[.*?\]\(https?:\S+\)(?= — |$)/
const PRETTY_KEY = /^( {1,8}|\t{1,2})"[^"]*": ?[[{]$/
const UNDERLINE = /^([=~^-])\1{3,}$/
/** Below the six levels of Markdown. */
const LOW_LEVEL = 7

function headings(): Finder {
  let isInFence = false
  let hasHeadings = false
  return (line, at, lines) => {
    if (/^ {0,3}(?:```|~~~\w*$)/.test(line)) isInFence = !isInFence
    if (isInFence) return undefined
    const below = lines[at + 1] ?? ''
    const underlined = /^[\p{L}\d]/u.test(line) && below.length >= line.length - 2 && UNDERLINE.test(below) ? '=-~^'.indexOf(below[0]!) + 1 : 0
    const level = /^(#{1,6}) \S/.exec(line)?.[1]!.length ?? Number(/^\s*<h([1-6])\b/i.exec(line)?.[1] ?? underlined)
    hasHeadings ||= level > 0
    if (level > 0) return { level, label: line }
    const keyIndent = PRETTY_KEY.exec(line)?.[1]
    if (keyIndent) return { level: LOW_LEVEL + keyIndent.length, label: line.trimStart() }
    const source = SEARCH_SOURCE.exec(line)?.[0]
    if (source) return { level: LOW_LEVEL, label: source, isOneLine: true }
    return !hasHeadings && SECTION.test(line) ? { level: LOW_LEVEL, label: line } : undefined
  }
}

const RULE = /^\s*[#;]\s?[#;=*/~_─━-]{8,}$/
const BOXED = /^\s*[#;]\s+(\S.{0,80}?)[\s#;*]*$/
const RULED = /^\s*[#;]\s?([#;=*─━-])\1*\s+([\p{L}\d].{0,80}?)\s+\1+$/u

/** In a config file `#` opens a comment, not a heading. A banner is a title between two rules, or within one, as in `#### NETWORK ####`. */
const settings: Finder = (line, at, lines) => {
  const banner = RULE.test(line) && RULE.test(lines[at + 2] ?? '') ? BOXED.exec(lines[at + 1]!)?.[1] : RULED.exec(line)?.[2]
  if (banner) return { level: 0, label: banner }
  if (/^\[.+\](?:\s+[#;].*)?$/.test(line)) return { level: 1, label: line }
  return /^[\w<]/.test(line) ? { level: 2, label: line, isOneLine: true } : undefined
}

const BLAMED = /^\^?([0-9a-f]{7,8})[0-9a-f]{0,56} [^(\n]{0,300}\((.{1,80}?\d{4}-\d\d-\d\d)[^)\n]{0,40} \d+\)/

/** A commit's first run of lines has its author and date. */
function blamedRuns(): Finder {
  const known = new Set<string>()
  return (line, at, lines) => {
    const [, hash, who = ''] = BLAMED.exec(line) ?? []
    if (hash === undefined || lines[at - 1]?.slice(0, 9).includes(hash)) return undefined
    const label = known.has(hash) ? hash : `${hash} ${who.replace(/ +/g, ' ')}`
    known.add(hash)
    return { level: 0, label }
  }
}

export function reportsTrouble(line: string): boolean {
  return ['test', 'error', 'warning'].includes(reportOf(line)?.role ?? '')
}
