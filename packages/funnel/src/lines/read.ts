import { CI_STAMP } from '@dsh-context/shared'
import { cleanLine, FAILURE_WORD } from '../text/clean.ts'
import { CueIndex } from './cues.ts'
import { REPORT_PATTERNS } from './report-patterns.ts'
import { ROUTINE_PATTERNS } from './routine-patterns.ts'
import type { LinePattern, Role } from './types.ts'

/** The one table of line patterns. The first row that matches a line says what it is. Rows of one layout are quicker to read. */
export const PATTERNS: readonly LinePattern[] = [...ROUTINE_PATTERNS, ...REPORT_PATTERNS].map(
  ({ name, role, bias = 0, flat = false, continues = false, diagnostic = false, opens, cases }) => ({ name, role, bias, flat, continues, diagnostic, opens, cases }),
)

/** What runners put before the lines of the program that they run. Patterns look past it. A group captures the name of a stream. */
export const PREFIXES: readonly [regex: RegExp, example: string][] = [
  [/\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:\d\d)?\]?:?/, '[12:00:01]'],
  [/\[(?:INFO|info)\]/, '[INFO]'],
  [/\[gw\d{1,3}\] \[ {0,2}\d{1,3}%\]/, '[gw3] [ 11%]'],
  [/(#\d{1,3}) \d{1,5}\.\d{1,3}/, '#12 3.456'],
  [/(==\d{1,7}==)/, '==14310=='],
  [/([a-z][\w.-]{0,40}[-_.]\d{1,2}) {1,20}\|/, 'web-1  |'],
  [/(@[\w.-]{1,40}\/[\w.:-]{1,60}):/, '@shop/api:'],
  [/([\w./-]{1,60}[ :](?:test|build|lint|typecheck|check|dev)(?::[\w-]{1,20})?):/, 'packages/cart test:'],
  [/\[(?!error|warn|fatal|debug|trace|err\]|ok\]|command)(\d{1,2}|[a-z@][\w@/.-]{1,80})\]:?/, '[api]'],
]

/** Patterns see no more of a line than this, which bounds their time. */
const BODY_CHARS = 400

const PREFIX = new RegExp(`(?:${PREFIXES.map(([{ source }]) => source).join('|')})(?: |$)`, 'y')
const MAX_PREFIXES = 3
/** A job's and a step's name and the time, as in a CI log that was fetched from the command line. */
const JOB_STEP_STAMP = /^([^\t]{1,200})\t[^\t]{1,200}\t\d{4}-[\d:.T-]{22}Z(?: |$)/
const LEADING_STAMP = new RegExp(`^${CI_STAMP.source}`)

const CASES = PATTERNS.flatMap((pattern) => pattern.cases.map(([regex]) => ({ regex, pattern })))
const REPORTING_ROLES = new Set<Role | undefined>(['test', 'error', 'hint', 'warning', 'summary', 'tally', 'exit', 'command', 'heading'])
/** It takes some milliseconds to build, so it waits for its first use. */
let cueIndex: CueIndex | undefined

/** A prefix that only its regular return gives away, such as `api: ` or `worker | `. */
const BARE_PREFIX = /^(?!(?:error|warn\w*|fatal|fail\w*|info|debug|note|ok|changed|skipping)\b)([a-z][\w.@/-]{0,40})(?::| +\|)(?: |$)/
const PREFIX_SAMPLE_LINES = 100
const MAX_STREAMS = 10

/** Whether a line says how a run is going, rather than being routine or part of something else. */
export const isReport = (pattern: LinePattern | undefined): pattern is LinePattern => REPORTING_ROLES.has(pattern?.role)

export interface Reading {
  /** The line as a view shows it. */
  text: string
  /** The text without its prefix and indentation, as far as patterns look. */
  body: string
  indent: number
  hasPrefix: boolean
  /** The name in its prefix, or ''. */
  stream: string
  pattern: LinePattern | undefined
  /** Where in a long `text` a failure is reported, or 0. */
  focus: number
}

/** The one way in which a cleaned line is read. `ownPrefix` matches a prefix that this output was found to have. */
export function readLine(cleaned: string, ownPrefix?: RegExp): Reading {
  const text = cleaned[10] === 'T' ? cleaned.replace(LEADING_STAMP, '') : cleaned
  const outer = ownPrefix?.exec(text) ?? (text.includes('\t') ? JOB_STEP_STAMP.exec(text) : null)
  let stream = outer?.[1] ?? ''
  let from = outer?.[0].length ?? 0
  for (let count = 0; count < MAX_PREFIXES; count++) {
    PREFIX.lastIndex = from
    const match = PREFIX.exec(text)
    if (!match) break
    for (let group = 1; !stream && group < match.length; group++) stream = match[group] ?? ''
    from = PREFIX.lastIndex
  }
  let start = from
  while (text[start] === ' ' || text[start] === '\t') start++
  const body = text.slice(start, start + BODY_CHARS)
  const reading = { text, body, indent: start - from, hasPrefix: from > 0, stream, pattern: patternOf(body), focus: 0 }
  if (text.length > start + BODY_CHARS) lookFurther(reading)
  return reading
}

/** The bare prefix of an output that opens with `head`, if nearly all its lines have one of a few names. */
export function ownPrefixOf(head: string): RegExp | undefined {
  const lines = head.split('\n', PREFIX_SAMPLE_LINES)
  const names = lines.flatMap((line) => BARE_PREFIX.exec(line)?.[1] ?? [])
  return names.length >= 0.8 * lines.length && new Set(names).size <= MAX_STREAMS ? BARE_PREFIX : undefined
}

/** The pattern of a line that reports something, such as a failure or a warning. */
export function reportOf(raw: string): LinePattern | undefined {
  const { pattern } = readLine(cleanLine(raw))
  return isReport(pattern) ? pattern : undefined
}

/** The first row of the table that matches. */
export function patternOf(body: string): LinePattern | undefined {
  const at = (cueIndex ??= new CueIndex(CASES.map(({ regex }) => regex))).firstMatch(body)
  return at < 0 ? undefined : CASES[at]!.pattern
}

/** Looks for a failure beyond the part of a long line that the patterns saw. */
function lookFurther(reading: Reading): void {
  const { text, pattern } = reading
  const at = !pattern || pattern.role === 'hint' || pattern.role === 'record' ? text.search(FAILURE_WORD) : -1
  if (at < 0) return
  const isLabel = /^\w+:/.test(text.slice(at, at + 12))
  const further = patternOf(text.slice(isLabel ? at : Math.max(0, at - 40), at + 200))
  if (further?.role === 'error') reading.pattern = further
  reading.focus = at
}
