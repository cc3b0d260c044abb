// PowerShell prints an error as a record of several lines, in the user's language. Only its boilerplate is always the same,
// so the lines around that are read again when it comes.
import { isReport, readLine } from '../../lines/read.ts'
import { newRule, type Rule } from '../../lines/types.ts'
import type { Line } from './line.ts'

const NAME = 'PowerShell error'
/** 5.1 gives the message, then its location. 7 gives the location, then the message. */
const MESSAGE_FIRST = newRule({ name: NAME, role: 'error', bias: 0.1, diagnostic: true })
const LOCATION_FIRST = newRule({ name: NAME, role: 'error', bias: 0.1, diagnostic: true, flat: true })
const MESSAGE_BELOW = newRule({ name: NAME, role: 'error', continues: true })
export const RECORD_LOCATION = newRule({ name: 'location of an error', role: 'frame' })
const MORE_MESSAGE = newRule({ name: 'rest of a message', role: 'detail' })
const BOILERPLATE = newRule({ name: 'boilerplate', role: 'boilerplate' })

/** `At C:\app\a.ps1:7 char:1`, or `所在位置 行:1 字符: 1`. */
const LOCATION_END = /:\d+ \S{1,12}: ?\d+\.?$/
const LOCATION_START = /^(?:At|所在位置) /
/** `Get-Item : `, or the name of the program whose stderr is wrapped. */
const SOURCE = /^\S.{0,200}? :(?: |$)/
const MAX_RECORD_LINES = 16
/** Where a line ends that a console of 80 or 120 columns has wrapped. */
const WRAPPED_COLUMNS = { least: 60, most: 120 }

export const opensErrorRecord = (rule: Rule): boolean => rule === MESSAGE_FIRST || rule === LOCATION_FIRST

/** Looks at the last of `lines`. Where that changes what earlier lines are, it returns the first of them. */
export function readErrorRecord(lines: readonly Line[]): Line | undefined {
  const line = lines[lines.length - 1]!
  const above = lines[lines.length - 2]
  if (!above || (line.reading.rule?.role !== 'boilerplate' && above.reading.rule?.role !== 'boilerplate')) return undefined
  if (line.body.startsWith('+ Fully')) return readLongRecord(lines.slice(-MAX_RECORD_LINES))
  if (line.role === 'boilerplate') return line.body.endsWith('|') ? become(above, LOCATION_FIRST) : undefined
  if (/^(?:\d+ \||\|\s+[~…]+$)/.test(line.body)) return become(line, BOILERPLATE)
  if (line.body.startsWith('| ')) return become(line, MESSAGE_BELOW)
  // A line of boilerplate that was wrapped goes on indented.
  return line.body !== '' && line.reading.indent > 0 && above.body.length >= WRAPPED_COLUMNS.least ? become(line, BOILERPLATE) : undefined
}

/** The layout of 5.1, which `latest` ends with. */
function readLongRecord(latest: Line[]): Line | undefined {
  const category = latest.findLastIndex(({ body }) => body.startsWith('+ Category'))
  const before = latest.slice(0, Math.max(0, category))
  const record = before.slice(before.findLastIndex(({ body, role }) => body === '' || role === 'boilerplate') + 1)
  const echo = record.findIndex(({ body }) => body.startsWith('+ '))
  const told = echo < 0 ? record : record.slice(0, echo)
  for (const line of latest.slice(before.length - record.length + told.length)) become(line, BOILERPLATE)
  const located = told.findLastIndex(({ body }) => LOCATION_START.test(body))
  const end = located >= 0 ? located : told.length - Number(LOCATION_END.test(told.at(-1)?.body ?? ''))
  // What a script printed just before may stand above the message with nothing between.
  let start = told.slice(0, end).findLastIndex(({ body }) => SOURCE.test(body))
  if (start < 0) for (start = end - 1; start > Math.max(0, end - 3) && wasWrapped(told[start - 1]!); ) start--
  const first = told[start]
  if (!first) return record[0]
  // With `2>&1`, 5.1 wraps the first line of a program's stderr as an error, even if the program succeeds.
  const isWrapper = latest.at(-1)!.body.includes('NativeCommandError')
  for (const line of told.slice(end)) become(line, isWrapper ? BOILERPLATE : RECORD_LOCATION)
  // In place of a command's name, the whole script may stand before the message.
  if (isWrapper || SOURCE.exec(first.body)?.[0].slice(0, -3).includes(' ')) first.reading.body = first.body.replace(SOURCE, '').trim()
  if (!isWrapper) for (const line of told.slice(start + 1, end)) become(line, MORE_MESSAGE)
  return become(first, isWrapper ? readLine(first.body).rule : MESSAGE_FIRST)
}

/** A Chinese character takes two columns. */
function wasWrapped({ body, reading }: Line): boolean {
  const columns = body.replace(/[^\0-\xff]/g, '..').length
  return columns >= WRAPPED_COLUMNS.least && columns <= WRAPPED_COLUMNS.most && reading.indent === 0
}

function become(line: Line, rule: Rule | undefined): Line {
  line.reading.rule = rule
  line.report = isReport(rule) ? rule : undefined
  return line
}
