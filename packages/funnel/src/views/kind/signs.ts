import { readLine } from '../../lines/read.ts'
import type { Role } from '../../lines/types.ts'
import { type HitHints, hitLocator } from '../data/hits.ts'
import { HUNK } from '../records/heads.ts'
import { Patterns } from '../patterns.ts'
import type { Output } from '../types.ts'
import { shapeOf } from '../words.ts'
import { type Sample, sampleOf, shareOf } from './sample.ts'

const anyOf = (...regexes: RegExp[]): RegExp => new RegExp(regexes.map(({ source }) => source).join('|'))

/** What a sample has of a run, by the table. */
export interface RunSigns {
  /** The share of lines that logs are made of. A few of them prove nothing. */
  share: number
  /** The name of a line that only a test, build or install run prints. One is enough, unless the text is quoting it. */
  mark?: string
}

const LOG_ROLES = new Set<Role | undefined>(['noise', 'pass', 'step', 'skip', 'boilerplate', 'record', 'test', 'warning'])
const FRAME_ROLES = new Set<Role | undefined>(['frame', 'library', 'runtime'])
const ENDING_ROLES = new Set<Role | undefined>(['summary', 'tally', 'exit'])
/** In source code, the words of a summary are only words. */
const CODE_OR_QUOTE = /^\s*(?:#(?! (?:pass|fail) )|\/\/|>>>)|["'`;]|\w\(|^\s{4,}(?:[a-z_]+[ .=]|\d+$)/

export function runSigns(sample: Sample): RunSigns {
  let mark: string | undefined
  const logLines = sample.filter((line) => {
    const { rule, hasPrefix, body } = readLine(line)
    if (ENDING_ROLES.has(rule?.role) && !CODE_OR_QUOTE.test(line)) mark ??= rule!.name
    if (FRAME_ROLES.has(rule?.role) && /\d\)?$|line \d/.test(body)) return true
    // A separator after the time makes it a table's cell.
    return (hasPrefix && !body.startsWith('|')) || LOG_ROLES.has(rule?.role) || rule?.diagnostic
  })
  return { share: logLines.length / Math.max(1, sample.length), mark }
}

/** Whether this share of the lines repeat a few patterns, as a counter or a loop's prints do. */
export function isRepetitive(sample: Sample, share = 0.7): boolean {
  const patterns = new Patterns()
  return sample.length > 0 && sample.map((line, at) => patterns.add(line, at, false)).filter((pattern) => pattern?.isRepeated).length >= share * sample.length
}

/** Whether a diff replaces line after line in the same way, as a version bump does. */
export function isUniform(sample: Sample): boolean {
  const [removed, added] = [/^[-<](?!--)/, /^[+>](?!\+\+)/].map((sign) => sample.filter((line) => sign.test(line))) as [string[], string[]]
  return removed.length > added.length / 2 && added.length > removed.length / 2 && isRepetitive([...removed, ...added], 0.9)
}

/** With `2>&1`, PowerShell 5.1 reports a failure for any program that writes to stderr. It counts only if something else reports one. */
export function onlyWrapsStderr({ text, stderr }: Output): boolean {
  const streams = stderr ? [text, stderr] : [text]
  if (!streams.some(({ head }) => head.includes('NativeCommandError'))) return false
  return !streams.flatMap(sampleOf).some((line) => ['test', 'error', 'summary', 'exit'].includes(readLine(line.replace(/^\S+ : |^\s*\+ .*|.*RemoteException.*/, '')).rule?.role ?? ''))
}

const DIFF_OPENING = /^(?:\d+(?:,\d+)?[acd]\d+(?:,\d+)?$|diff |--- |Index: |Only in |commit [0-9a-f]{7}|From [0-9a-f]{40} )/
const DIFF_LINE = /^(?:[-+<> \\]|@@|[\d,]+[acd]\d|diff |index |Only in |(?:Binary f|F)iles? |(?:new|old|deleted|similarity|rename|copy) |commit |(?:Author|Date|Merge|From|Subject):)/

const STATEMENT = anyOf(
  /^\s*(?:import|from \S+ import|export|package|using|use|#include|#define|require|module|namespace)[ (]\S/,
  /^\s*(?:(?:pub|public|private|protected|static|async|final|abstract) )*(?:def|class|function|func|fn|fun|struct|enum|impl|interface|type|const|let|var|val|local) [\w({[<]/,
  /^\s+(?:return|raise|throw|yield|assert|await)\b|^\s*(?:if|elif|else|for|while|try|except|with)\b.*(?::|then|do)$/,
  /^\s*[$@]?[\w.[\]]+ (?:[-+|:]?=|<-) \S|^\s+[\w.]+\(.*[,()]$|^\s*(?:end|fi|done)$/,
  /[{;]$|^\s*[})\]]+[,;]?$/,
)
/** A trace of calls looks like code, but for the time or the thread before each. */
const MEASURED = /^\s*(?:\d+\.\d+ \w{1,2}|\[ *\d+\]) /
const BLOCK_COMMENT = /^\s*\/[/*]|^\s+\*(?:[ /]|$)/
const COMMENT_OR_BODY = /^(?:\s|#|--|@|"""|<)/

const PATH = /^(?!\d+\/\d)(?:(?:[A-Za-z]:)?[^\s:]*[/\\][^:]*:?|[^\s:]+\.[A-Za-z]\w{0,7})$|^[-dl](?:[-rwxsStT]{9}|[-a][-r][-h][-s][-l]? {2})/
const LABELLED_PATH = /^((?:[^\s/]{1,20} ){0,3})[\w@./\\-]+\.[A-Za-z]\w{0,7}$/
const HEADING = /^#{1,6} \S|^(?:={4,}|-{4,}|~{4,})$/
const OPTION = /^(?![-rwxsS]{10})\s*--?[A-Za-z][\w-]*(?:[ ,=[]|$)/
const SENTENCE = /^[A-Za-z*>-].*(?: [a-z]+){5}|[\u4e00-\u9fff]{4}[，。]/
const LIST_ITEM = /^(?: *(?:[-*]|\d+\.) \S|```|#{1,6} )/
const COLUMNS = /\S {2,}\S.* {2}\S/
const MIN_TABLE_ROWS = 5
const MAX_TITLE_LINES = 3

export function opensAsDiff(sample: Sample): boolean {
  return sample.slice(0, 5).some((line) => DIFF_OPENING.test(line))
}

export function isDiff(sample: Sample): boolean {
  return opensAsDiff(sample) && shareOf(sample, HUNK) > 0 && shareOf(sample, DIFF_LINE) >= 0.9
}

/** Comments and docstrings can outnumber statements, so they are let be, but are no evidence. What opens with a lone bracket is data. */
export function isSource(sample: Sample, minStatementShare: number): boolean {
  if (/^[[{]$/.test(sample[0] ?? '') || shareOf(sample, MEASURED) > 0.5) return false
  const code = sample.filter((line) => !BLOCK_COMMENT.test(line))
  const others = code.filter((line) => !STATEMENT.test(line))
  const foreign = others.filter((line) => !COMMENT_OR_BODY.test(line))
  return others.length < (1 - minStatementShare) * code.length && foreign.length <= 0.25 * sample.length
}

/** A file with headings may be mostly lists. What a program printed must be more like prose. */
export function isProse(sample: Sample, isFile = false): boolean {
  return shareOf(sample, HEADING) > 0 && shareOf(sample, SENTENCE) + (isFile ? shareOf(sample, LIST_ITEM) : 0) >= 0.3
}

/** Whether people wrote it, as they do a review's comments: a good part is sentences, and no two are alike. */
export function isWritten(sample: Sample): boolean {
  const sentences = sample.filter((line) => SENTENCE.test(line) && /[.?!:。]$/.test(line))
  const distinct = new Map(sentences.map((line) => [shapeOf(line.slice(0, 60)), line]))
  return [...distinct.values()].join('').length >= 0.2 * sample.join('').length
}

/** What a program wrote has a number in many of its lines. What opens with a bracket is JSON that was cut short. */
export function hasFigures(sample: Sample): boolean {
  return shareOf(sample, /\d/) >= 0.4 && !/^[[{](?:$|[[{"])/.test(sample[0]!)
}

export function isUsage(sample: Sample): boolean {
  return shareOf(sample, OPTION) >= 0.2
}

/** A row of column names, perhaps below a title, and as many separators or more in nearly every row after it. */
export function isTable(sample: Sample): boolean {
  return Array.from({ length: MAX_TITLE_LINES + 1 }, (_, at) => sample.slice(at)).some(opensAsTable)
}

function opensAsTable([header = '', ...rows]: Sample): boolean {
  return !readLine(header).stream && [',', '\t', '|', ';'].some((separator) => {
    const names = header.split(separator)
    if (rows.length < MIN_TABLE_ROWS || names.length < 2 || names.some((name) => /^[\s["]*\d|[{=]|:\d/.test(name))) return false
    return rows.filter((row) => row.split(separator).length >= names.length).length >= 0.9 * rows.length
  })
}

/** Columns that blanks line up, under a row of their names. Rows that open with a number are the rounds of a loop. */
export function isAligned(sample: Sample): boolean {
  const hasHeader = sample.slice(0, 5).some((line) => COLUMNS.test(line) && !/\d/.test(line))
  return hasHeader && shareOf(sample, COLUMNS) >= 0.9 && shareOf(sample, /^\W*\d/) < 0.5
}

export function isSearch(sample: Sample, hints: HitHints): boolean {
  const locate = hitLocator(sample.join('\n'), hints)
  const roles = sample.map((line) => (line === '--' ? 'context' : locate(line)?.role))
  return roles.filter(Boolean).length >= 0.8 * sample.length && roles.includes('item')
}

/** As `grep -c` prints them. Where the command is not known to count, some count must be 0. */
export function isCounts(sample: Sample, isAsked: boolean): boolean {
  return shareOf(sample, /^(?:[A-Za-z]:)?[^:]+:\d+$/) >= 0.9 && (isAsked || shareOf(sample, /:0$/) > 0)
}

/** As `Format-List` prints them. */
export function isProperties(sample: Sample): boolean {
  return shareOf(sample, /^\w+ +:(?: |$)/) >= 0.3
}

/** As `sysctl -a` prints them. */
export function isSettings(sample: Sample): boolean {
  return shareOf(sample, /^[\w./-]+ =(?: |$)/) >= 0.9
}

export function isTree(sample: Sample): boolean {
  return shareOf(sample, /^[│| \u00a0]*[├└|`+\\][─-]/) >= 0.8
}

/** Paths behind one label, as a formatter lists the files that it would change, with no error among them. */
export function isListOfNames(sample: Sample): boolean {
  if (shareOf(sample, LABELLED_PATH) < 0.8) return false
  const labels = new Set(sample.flatMap((line) => LABELLED_PATH.exec(line)?.[1] ?? []))
  return labels.size === 1 && !sample.some((line) => ['error', 'test', ...(LABELLED_PATH.test(line) ? ['pass', 'step'] : [])].includes(readLine(line).rule?.role ?? ''))
}

export function isListing(sample: Sample): boolean {
  return shareOf(sample, PATH) >= 0.8
}
