import { CI_STAMP, CLIP_MARK } from '@dsh-context/shared'
import { cleanLine, FAILURE_WORD } from '../text/clean.ts'
import { CueIndex } from './cues.ts'
import { REPORT_RULES } from './report-rules.ts'
import { ROUTINE_RULES } from './routine-rules.ts'
import { newRule, type Role, type Rule } from './types.ts'

/** The one table. The first rule that matches a line says what it is. */
export const RULES: Rule[] = [...ROUTINE_RULES, ...REPORT_RULES].map(newRule)

/** What runners put before the lines of the program that they run. Rules look past it. A group captures the name of a stream. */
export const PREFIXES: readonly [regex: RegExp, example: string][] = [
  [/\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:\d\d)?\]?:?|\[ {0,5}\d{1,7}\.\d{3,6}\]/, '[12:00:01]'],
  [/\[(?:INFO|info)\]/, '[INFO]'],
  [/\[gw\d{1,3}\] \[ {0,2}\d{1,3}%\]/, '[gw3] [ 11%]'],
  [/(#\d{1,3}) \d{1,5}\.\d{1,3}/, '#12 3.456'],
  [/(==\d{1,7}==)/, '==14310=='],
  [/([a-z][\w.-]{0,40}[-_.]\d{1,2}) {1,20}\|/, 'web-1  |'],
  [/(@[\w.-]{1,40}\/[\w.:-]{1,60}):/, '@shop/api:'],
  [/([\w./-]{1,60}[ :](?:test|build|lint|typecheck|check|dev)(?::[\w-]{1,20})?):/, 'packages/cart test:'],
  [/\[(?!error|warn|fatal|debug|trace|err\]|ok\]|command)(\d{1,2}|[a-z@][\w@/.-]{1,80})\]:?/, '[api]'],
]

/** Rules see no more of a line than this, which bounds their time. */
const BODY_CHARS = 400

const PREFIX = new RegExp(`(?:${PREFIXES.map(([{ source }]) => source).join('|')})(?: |$)`, 'y')
const MAX_PREFIXES = 3
/** A job's and a step's name and the time, as in a CI log that was fetched from the command line. */
const JOB_STEP_STAMP = /^([^\t]{1,200})\t[^\t]{1,200}\t\d{4}-[\d:.T-]{22}Z(?: |$)/
const LEADING_STAMP = new RegExp(CI_STAMP, 'y')
/** .NET programs print times just as GitHub's and Azure's runners do, so only such a runner's own markers tell that the times are its. */
const CI_MARKER = /Z (?:\S{0,8}##\[|\d\d[OE][+ ])/
/** A JSON event that carries a line which a program printed. */
const EVENT_TEXT = /"\w{1,20}": ?"((?:[^"\\]|\\[^n])*)\\n"(?=[,}])/
/** A prefix that only its regular return gives away, such as `api: ` or `worker | `. */
const BARE_PREFIX = /^(?!(?:error|warn\w*|fatal|fail\w*|info|debug|note|ok|changed|skipping)\b)([a-z][\w.@/-]{0,40})(?::| +\|)(?: |$)/
/** Some programs print all but their answer as comments. */
const COMMENT_MARK = /^[c;%](?: |$)/
const PREFIX_SAMPLE_LINES = 100
const MAX_STREAMS = 10

const REPORTING_ROLES = new Set<Role | undefined>(['test', 'error', 'hint', 'warning', 'summary', 'tally', 'exit', 'command', 'heading'])
/** It takes some milliseconds to build, so it waits for its first use. */
let index: { cues: CueIndex; rules: Rule[] } | undefined

/** Whether a line says how a run is going, rather than being routine or part of something else. */
export const isReport = (rule: Rule | undefined): rule is Rule => REPORTING_ROLES.has(rule?.role)

/** A class, because V8 would put the many objects of a literal straight among its long-lived ones, which is slower. */
export class Reading {
  /** The line as a view shows it. */
  text: string
  /** The text without its prefix and indentation, as far as rules look. */
  body: string
  rule: Rule | undefined
  indent = 0
  hasPrefix = false
  /** The name in its prefix, or ''. */
  stream = ''
  /** Where in a long `text` the part that matters begins, or 0. */
  focus = 0

  constructor(text: string, body: string, rule: Rule | undefined) {
    this.text = text
    this.body = body
    this.rule = rule
  }
}

/** What is wrapped around the lines of one output, as far as its ends tell. */
export interface Wrapping {
  hasCiStamps?: boolean
  hasEvents?: boolean
  hasBarePrefix?: boolean
  isCommented?: boolean
}

export function wrappingOf(head: string, tail: string): Wrapping {
  const lines = head.split('\n', PREFIX_SAMPLE_LINES)
  const names = lines.flatMap((line) => BARE_PREFIX.exec(line)?.[1] ?? [])
  return {
    hasCiStamps: CI_MARKER.test(head) || CI_MARKER.test(tail),
    hasEvents: lines.filter((line) => eventTextOf(line) !== undefined).length > lines.length / 4,
    hasBarePrefix: names.length >= 0.8 * lines.length && new Set(names).size <= MAX_STREAMS,
    isCommented: lines.filter((line) => COMMENT_MARK.test(line)).length > 0.7 * lines.length,
  }
}

function eventTextOf(line: string): string | undefined {
  return line.startsWith('{"') && line.length < 10 * BODY_CHARS ? EVENT_TEXT.exec(line)?.[1] : undefined
}

/** The one way in which a cleaned line is read. A search hit is read from `from` on, after its path. */
export function readLine(cleaned: string, { hasCiStamps, hasEvents, hasBarePrefix, isCommented }: Wrapping = {}, from = 0): Reading {
  const event = hasEvents ? eventTextOf(cleaned) : undefined
  // The text of an event shows as it is spelt there, and is read as the line that it was.
  if (event !== undefined) return Object.assign(readLine(event.replaceAll('\\t', '\t').replaceAll('\\"', '"')), { text: CLIP_MARK + event + CLIP_MARK, focus: 0 })
  LEADING_STAMP.lastIndex = 0
  const text = hasCiStamps && LEADING_STAMP.test(cleaned) ? cleaned.slice(LEADING_STAMP.lastIndex) : cleaned
  const outer = (hasBarePrefix && BARE_PREFIX.exec(text)) || (text.includes('\t') && JOB_STEP_STAMP.exec(text))
  if (isCommented) from = COMMENT_MARK.exec(text)?.[0].length ?? 0
  let stream = outer ? outer[1]! : ''
  let end = outer ? outer[0].length : from
  for (let count = 0; count < MAX_PREFIXES && text.charCodeAt(end) > 32; count++) {
    PREFIX.lastIndex = end
    const match = PREFIX.exec(text)
    if (!match) break
    for (let group = 1; !stream && group < match.length; group++) stream = match[group] ?? ''
    end = PREFIX.lastIndex
  }
  let start = end
  for (let code = text.charCodeAt(start); code === 32 || code === 9; ) code = text.charCodeAt(++start)
  const body = text.slice(start, start + BODY_CHARS)
  const reading = new Reading(text, body, body ? ruleFor(body) : undefined)
  reading.indent = start - end
  reading.hasPrefix = end > from
  reading.stream = stream
  if (text.length > start + BODY_CHARS) lookFurther(reading)
  return reading
}

/** The rule of a line that reports something, such as a failure or a warning. */
export function reportOf(raw: string): Rule | undefined {
  const { rule } = readLine(cleanLine(raw), { hasCiStamps: true })
  return isReport(rule) ? rule : undefined
}

/** The first rule of the table that matches. */
export function ruleFor(body: string): Rule | undefined {
  index ??= { cues: new CueIndex(RULES.flatMap(({ cases }) => cases.map(([regex]) => regex))), rules: RULES.flatMap((rule) => rule.cases.map(() => rule)) }
  const at = index.cues.firstMatch(body)
  return at < 0 ? undefined : index.rules[at]
}

/** Which of a rule's regexes a line matches, and what that captures. */
export function captureOf({ cases }: Rule, body: string): { regex?: RegExp; captured?: string } {
  const regex = cases.find(([each]) => each.test(body))?.[0]
  return { regex, captured: regex?.exec(body)!.slice(1).find(Boolean)?.trim() }
}

/** Looks for a failure beyond the part of a long line that the rules saw. */
function lookFurther(reading: Reading): void {
  const { text, rule } = reading
  const at = !rule || rule.role === 'hint' || rule.role === 'record' ? text.search(FAILURE_WORD) : -1
  if (at < 0) return
  const isLabel = /^\w+:/.test(text.slice(at, at + 12))
  const further = ruleFor(text.slice(isLabel ? at : Math.max(0, at - 40), at + 200))
  if (further?.role === 'error') reading.rule = further
  reading.focus = at
}
