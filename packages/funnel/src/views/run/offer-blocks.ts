import type { Role } from '../../lines/types.ts'
import { type Block, isDefinite, isStrong, isTied, messageLines, parentLine, secondHeading } from './blocks.ts'
import { ownFrame } from './failures.ts'
import type { Line } from '../records/line.ts'
import { MIN_ALIKE, MIN_SURPRISE } from '../outliers.ts'
import { Patterns } from '../patterns.ts'
import { shapeOf } from '../words.ts'
import { opensErrorRecord } from '../records/error-records.ts'
import { neighbours } from '../records/heads.ts'
import { doublings, timesBefore } from '../records/rare.ts'
import type { ScoredBlock } from './score.ts'

/** What each further line of a block loses, by how it is tied to it. */
const BODY_LOSSES = { tied: 0.1, loose: 0.6, leadIn: 3, record: 0.8, libraryFrame: 2, repeat: 1, sameReport: 7 }
const MAX_LEAD_IN_LINES = 8
const NO_LEAD_IN = new Set<Role | undefined>(['record', 'boilerplate', 'summary', 'tally', 'exit'])
/** Where a run that passed has no more warnings than this, each is named. */
const FEW_WARNINGS = 20
const MAX_COMPARED_REPORTS = 200
const FULL_REPORTS = 2
const MAX_ODD_COPIES = 2
const MAX_ODD_SHARE = 0.1
const FREE_REPEATS = 5
/** However it ranks, the first of a cause is worth more than lines that report nothing. */
const NEW_CAUSE = 4.5

/** A line's size in hundreds of characters, from 1 to 3. A longer line lowers the rank of the later ones more. */
export const bulk = ({ reading }: Line): number => Math.min(Math.max(1, reading.text.length / 100), 3)

/** Offers the lines of every block: its first line and what says where it is, then its body from the top, and what leads up to it. */
export function offerBlocks(lines: readonly Line[], reports: readonly Line[], scored: readonly ScoredBlock[], failed: boolean): void {
  if (failed) evenOutStreams(scored)
  offerOddLines(scored.filter(({ block }) => block.rule.role === 'test' && block.detailed))
  const headings = reports.filter(({ role }) => role === 'heading' || role === 'command')
  const warnings = scored.filter(({ block }) => block.rule.role === 'warning').length
  for (const each of scored) {
    const { block, isFirst } = each
    const { role, name: why, bias = 0 } = block.rule
    const first = block.lines[0]!
    if (isFirst && (role !== 'hint' || bias >= 0)) each.name = Math.max(each.name, failed ? 1 : NEW_CAUSE + (role === 'hint' ? 0 : 2))
    if (isFirst && role !== 'hint') each.body = Math.max(each.body, failed ? 1 : NEW_CAUSE)
    if (!failed && role === 'warning' && warnings <= FEW_WARNINGS) first.offer(NEW_CAUSE + 2, why)
    if (each.name <= 0 || (!failed && !isFirst && !isStrong(block.rule))) continue
    const parent = parentLine(lines, block)
    const pointedAt = parent && first.body.startsWith('^') ? lines[parent.index + 1] : undefined
    for (const line of [parent, pointedAt, first, secondHeading(block), ...(opensErrorRecord(block.rule) ? messageLines(block) : [])]) line?.offer(each.name, why)
    if (each.message > 0 && isStrong(block.rule)) {
      for (const line of [parent, first, secondHeading(block), ...messageLines(block), ownFrame(block)]) line?.offer(each.message, why)
    }
    if (each.body <= 0) continue
    offerBody(each, why)
    if (role !== 'warning') offerLeadIn(lines, each, why)
    if (!isFirst || !isStrong(block.rule)) continue
    const label = headings.findLast(({ number, part }) => number < first.number && part === first.part)
    label?.offer(each.body - BODY_LOSSES.leadIn, 'label of a failure')
  }
}

/** Where many tests' reports are nearly the same, a line or a compared value that few of them have is a cause of its own, and the rest need not show again. */
function offerOddLines(reports: readonly ScoredBlock[]): void {
  if (reports.length < MIN_ALIKE) return
  const patterns = new Patterns()
  const told = reports.slice(0, MAX_COMPARED_REPORTS).flatMap(({ block: { lines } }) => lines.slice(1).map((line) => ({ line, first: lines[0]!, pattern: patterns.add(line.body, line.ordinal, false) })))
  const odd = told.filter(({ pattern, line }) => pattern && pattern.all.count <= MAX_ODD_COPIES && line.role !== 'quote' && line.role !== 'library')
  const compared = new Set(told.flatMap(({ line, pattern }) => (line.role === 'detail' && pattern) || []))
  const oddValues = new Set([...compared].flatMap((pattern) => pattern.standouts().flatMap(({ member, surprise, group }) => (group && surprise >= MIN_SURPRISE ? member : []))))
  const areAlike = odd.length <= MAX_ODD_SHARE * told.length
  const best = Math.max(...reports.slice(0, MAX_COMPARED_REPORTS).map(({ body }) => body))
  const shown = [...told.filter(({ line }) => oddValues.has(line.ordinal)), ...(areAlike ? odd : [])]
  for (const [at, { line, first }] of shown.entries()) for (const each of [first, line]) each.offer(best - BODY_LOSSES.tied * at - 1, 'stands out among the reports')
  for (const report of areAlike ? reports.slice(FULL_REPORTS) : []) if (!report.block.lines[0]!.isNew) report.body = Math.min(report.body, best - BODY_LOSSES.sameReport)
}

/** Where one stream names the failures and the other reports them, no number of names may crowd out the first report. */
function evenOutStreams(scored: readonly ScoredBlock[]): void {
  const best: ScoredBlock[] = []
  for (const each of scored) {
    const stream = Number(each.block.lines[0]!.part.stderr)
    if (isStrong(each.block.rule) && each.body > (best[stream]?.body ?? 0)) best[stream] = each
  }
  const body = Math.max(...best.flat().map((each) => each.body))
  for (const each of best.flat()) Object.assign(each, { body, name: Math.max(each.name, body) })
}

/** Whether a line says what or where, rather than merely standing in the block. */
const isTelling = ({ role, body }: Line): boolean => role === 'frame' || role === 'detail' || role === 'error' || (role === 'quote' && body.startsWith('>'))

function offerBody({ block, isFirst, body }: ScoredBlock, why: string): void {
  // Repeats of a cause fall faster, so that each shows its message before any shows its last frames.
  const speed = isFirst ? 1 : 2
  // Telling lines lose only to each other, so that a long excerpt cannot bury them.
  let telling = body
  let plain = body
  let libraryFrames = 0
  let frame: { indent: number; priority: number } | undefined
  const shapes = new Map<number, number>()
  for (const [at, line] of block.lines.entries()) {
    if (at === 0) continue
    const { role, reading } = line
    const repeats = timesBefore(shapes, shapeOf(line.body)) + 1 - FREE_REPEATS
    const loss = speed * bulk(line) * lineLoss(block, line)
    let priority: number
    if (role === 'runtime') priority = libraryFrames++ === 0 ? plain - BODY_LOSSES.libraryFrame : 0
    else if (role === 'library') priority = plain - BODY_LOSSES.libraryFrame * doublings(++libraryFrames)
    else if (frame && !role && reading.indent > frame.indent) priority = frame.priority
    else if (repeats > 0) priority = plain - BODY_LOSSES.repeat * doublings(repeats) - loss * repeats
    else {
      plain -= loss
      priority = isTelling(line) ? (telling -= loss) : plain
    }
    // The message may come last, below a deep stack. The lines above it are where it was raised.
    if (role === 'error') {
      priority = telling = Math.max(telling, body - at / 100 - 0.5)
      plain = Math.max(plain, priority - 1)
      for (const above of block.lines.slice(Math.max(1, at - 2), at)) above.offer(priority - 1, why)
    }
    line.offer(priority, why)
    // The source line under a frame goes with it.
    frame = role === 'frame' || role === 'library' ? { indent: reading.indent, priority } : undefined
  }
}

function lineLoss({ rule, lines }: Block, line: Line): number {
  if (rule.role === 'hint') return 2 * BODY_LOSSES.tied
  if (line.report || isTied(lines[0]!, line)) return BODY_LOSSES.tied
  return rule.flat ? 2 * BODY_LOSSES.tied : BODY_LOSSES.loose
}

/** Some tools print the place, the source or the message first. */
function offerLeadIn(lines: readonly Line[], { block, body, isFirst }: ScoredBlock, why: string): void {
  let priority = body
  for (const line of neighbours(lines, block.lines[0]!, -1, MAX_LEAD_IN_LINES)) {
    // The last records before a crash say what was under way.
    if (isFirst && isDefinite(block.rule) && line.role === 'record' && priority > 0) {
      line.offer((priority -= BODY_LOSSES.record), why)
      continue
    }
    // An error that names no location is about the step above it.
    if (isFirst && line.role === 'step' && block.rule.role === 'error' && !block.rule.diagnostic) line.offer(priority - BODY_LOSSES.record, why)
    if (priority <= 0 || line.isRoutine || line.inBlock || NO_LEAD_IN.has(line.role)) return
    const isOwn = isTied(block.lines[0]!, line) && line.role !== 'library' && line.role !== 'runtime'
    priority -= isOwn ? 3 * BODY_LOSSES.tied * bulk(line) ** 2 : BODY_LOSSES.leadIn
    line.offer(priority, why)
    if (line.role === 'command') return
  }
}
