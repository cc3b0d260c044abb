import { NAMELESS_HEADING } from '../../lines/report-rules.ts'
import { NEXT_EXCEPTION } from '../../lines/routine-rules.ts'
import type { Rule, Role } from '../../lines/types.ts'
import { opensErrorRecord, RECORD_LOCATION } from '../records/error-records.ts'
import { neighbours } from '../records/heads.ts'
import type { Line } from '../records/line.ts'

export type BlockRule = Rule & { role: 'test' | 'error' | 'hint' | 'warning' }

/** A failure or a warning, from its first line to its last. */
export interface Block {
  rule: BlockRule
  /** Those of its own stream, without the blank ones. */
  lines: Line[]
  /** Whether it holds a stack frame, an excerpt, a diff or a message of its own. */
  detailed: boolean
}

const MAX_BLOCK_LINES = 600
/** How many lines in a row may follow with nothing that ties them to the block. */
const MAX_LOOSE_LINES = 2
const MAX_LOOSE_LINES_IF_FLAT = 8
const MAX_VALUE_LINES = 2
const MAX_LINES_TO_PARENT = 300
const REPORT_PARTS = new Set<Role | undefined>(['frame', 'library', 'runtime', 'quote', 'detail', 'boilerplate'])

/** Whether it says outright that something failed, unlike a hint or a warning. */
export const isStrong = (rule: Rule | undefined): boolean => rule?.role === 'test' || rule?.role === 'error'

/** A failed test, a diagnostic or a crash. Other errors may be only what a program logs as it goes. */
export const isDefinite = ({ role, bias = 0 }: Rule): boolean => role === 'test' || (role === 'error' && bias > 0)

const opensBlock = (rule: Rule | undefined): rule is BlockRule => isStrong(rule) || rule?.role === 'hint' || rule?.role === 'warning'

/** `reports` are the lines that report something. */
export function findBlocks(lines: readonly Line[], reports: readonly Line[]): Block[] {
  const blocks: Block[] = []
  for (const first of reports) {
    const { report, inBlock } = first
    if (inBlock || !opensBlock(report) || (report.role === 'hint' && blocks.at(-1)?.lines.includes(first))) continue
    // A bare `Error:` heads a test's report, unless a stack follows at once.
    const isStack = report.flat && NAMELESS_HEADING.test(first.body) && REPORT_PARTS.has(lines[first.index + 1]?.role)
    const block = growBlock(lines, first, isStack ? { ...report, role: 'error', bias: -2, flat: false } : report)
    // What a mere hint opens is judged as any other lines are.
    if (report.role !== 'hint' || report.diagnostic) for (const line of block.lines) line.inBlock = report.role
    blocks.push(block)
  }
  return blocks
}

function growBlock(lines: readonly Line[], first: Line, rule: BlockRule): Block {
  const block: Block = { rule, lines: [first], detailed: false }
  let maxLoose = rule.flat ? MAX_LOOSE_LINES_IF_FLAT : rule.role === 'warning' ? 0 : MAX_LOOSE_LINES
  let loose = 0
  for (const line of neighbours(lines, first, 1, MAX_BLOCK_LINES)) {
    // Whatever is indented further down is not a warning's, once a blank line has come between.
    if (endsBlock(block, line) || (rule.role === 'warning' && lines[line.index - 1]!.body === '' && !REPORT_PARTS.has(line.role))) break
    const isMessage = line.role === 'error' || (rule.role === 'test' && line.role === 'hint' && line.report!.bias! > 0)
    if (line.report?.flat) maxLoose = MAX_LOOSE_LINES_IF_FLAT
    if (isMessage || isTied(first, line)) {
      block.detailed ||= isMessage || REPORT_PARTS.has(line.role)
      loose = 0
    } else if (++loose > maxLoose) break
    block.lines.push(line)
  }
  // What stands loose below a mere hint, or below a linter's row, is the next thing.
  if (rule.role === 'hint' || (rule.diagnostic && /^\d/.test(first.body))) block.lines.length -= Math.min(loose, maxLoose)
  return block
}

/** Whether indentation, role or a shared comment mark shows that a line belongs to the block that `first` opens. */
export function isTied(first: Line, line: Line): boolean {
  return line.reading.indent > first.reading.indent || REPORT_PARTS.has(line.role) || (first.body.startsWith('# ') && line.body.startsWith('# '))
}

function endsBlock({ rule: opener, lines: [first], detailed }: Block, line: Line): boolean {
  const { report, role } = line
  if (line.isRoutine || role === 'skip' || role === 'command' || (role === 'record' && !opener.flat) || (report?.opens && opener.role !== 'hint')) return true
  if (opensErrorRecord(opener)) return !REPORT_PARTS.has(role) && !report?.continues
  if (!report || role === 'heading') return false
  const depth = line.reading.indent - first!.reading.indent
  if (role === 'hint') return (opener.role === 'hint' || report.diagnostic === true) && depth <= 0
  if (role === 'test' || opener.role === 'hint' || opener.role === 'warning' || (report.diagnostic && opener.diagnostic)) return true
  if (depth > 1) return report === opener
  if (role !== 'error') return true
  // A test's report, or a traceback, holds the error that follows it. Any other error is a failure of its own.
  return !report.continues && (report === opener || (!opener.flat && (opener.role !== 'test' || detailed)))
}

/** The line that names a failure or says where it is, where its first line does not. */
export function secondHeading({ rule, lines }: Block): Line | undefined {
  const [first, second] = lines
  if (opensErrorRecord(rule)) return lines.find(({ reading }) => reading.rule === RECORD_LOCATION)
  return second?.body.startsWith('--> ') || (rule.role === 'test' && NAMELESS_HEADING.test(first!.body)) ? second : undefined
}

/** The line that states what went wrong. */
export function messageLine(block: Block): Line {
  const { rule, lines } = block
  if (rule.role !== 'test' && !rule.flat) return lines[0]!
  // An exception that was handled is not the failure, and neither is source code that names one.
  const last = lines.slice(Math.max(0, lines.findLastIndex(({ body }) => NEXT_EXCEPTION.test(body))))
  const traceback = last.find(({ body }) => body.startsWith('Traceback ('))
  const isStated = ({ report, reading }: Line): boolean => report?.role === 'error' && !report.flat && reading.indent <= (traceback?.reading.indent ?? Infinity)
  const stated = last.find(({ body }) => body.startsWith('E  ')) ?? last.find(isStated)
  return stated ?? lines.find((line, at) => at > 0 && rule.role === 'test' && isWording(line) && line !== secondHeading(block)) ?? lines[0]!
}

/** The message and the values that are compared under it. */
export function messageLines(block: Block): Line[] {
  const at = block.lines.indexOf(messageLine(block))
  // The console may have wrapped the message.
  if (opensErrorRecord(block.rule)) return block.lines.filter((line, index) => index === at || (index > at && line.role === 'detail'))
  const values = block.rule.role === 'test' ? block.lines.slice(at + 1, at + 1 + MAX_VALUE_LINES).filter(({ role }) => role === 'detail') : []
  return [block.lines[at]!, ...values]
}

function isWording({ role, report, body }: Line): boolean {
  return (role === 'detail' || !REPORT_PARTS.has(role)) && !report?.flat && /\p{L}/u.test(body)
}

/** Some tools name a check on one line, and say below it that it failed. */
export function labelOf({ rule, lines }: Block): Line | undefined {
  const { head, index, body } = lines[0]!
  return rule.role === 'test' && body.startsWith('FAIL') && head?.index === index - 1 && !head.role ? head : undefined
}

/** The line above a diagnostic that names its file: one that it is indented under, or one that heads the source that it points at. */
export function parentLine(lines: readonly Line[], block: Block): Line | undefined {
  const { rule, lines: [first] } = block
  const { body, reading } = first!
  const pointsUp = body.startsWith('^')
  const label = labelOf(block)
  if (label) return label
  if (!pointsUp && (reading.indent < 2 || rule.role === 'test' || rule.role === 'hint')) return undefined
  for (const line of neighbours(lines, first!, -1, rule.diagnostic ? MAX_LINES_TO_PARENT : 30)) {
    // Right-aligned line numbers vary the indentation, so the parent must stand well to the left.
    const isParent = pointsUp ? / line \d+:$/.test(line.body) : line.reading.indent <= reading.indent - 2 && !/^\d+:\d/.test(line.body)
    if (isParent) return line.isRoutine ? undefined : line
  }
  return undefined
}
