import { groupBy } from '@dsh-context/shared'
import { type Block, isDefinite, isStrong, labelOf, messageLines, secondHeading } from './blocks.ts'
import type { LineBuffer } from '../records/buffer.ts'
import { causeOf, codeOf } from './failures.ts'
import type { Line, Part } from '../records/line.ts'
import { distanceFromEnd, doublings, timesBefore } from '../records/rare.ts'
import { shapeOf } from '../words.ts'

/** Every line gets a priority on one scale, and the view takes lines from the top. A block starts from the role of its first line. */
const ROLE_WEIGHTS = { test: 11, error: 10, hint: 6, warning: 3 }

/** What each feature of a block adds to that. `bench ablate` shows what each is worth. */
export const FEATURE_WEIGHTS = {
  /** It has more lines, and among them a frame, an excerpt or a message. */
  substance: 1.5,
  red: 1,
  /** Its series ends just above a failed exit. */
  beforeExit: 3,
  /** It stands in a step of a script other than those that failed, or after the last failed exit. */
  outsideFailedPart: -3,
  /** Its series ends just above a count of failures. */
  beforeSummary: 2,
  /** The run failed, and reports nothing but warnings. */
  onlyWarnings: 3,
  /** The last run of the command did not have it. */
  isNew: 6,
  /** Its very text has been printed before. */
  sameText: -3,
  // These count for each doubling.
  distanceFromEnd: -0.5,
  laterInSeries: -0.7,
  sameTemplate: -1,
  sameCause: -0.5,
  /** Logged errors that only rearrange the words of earlier ones. */
  noNewWord: -3,
}

export interface ScoredBlock {
  block: Block
  /** No earlier block had its cause. */
  isFirst: boolean
  /** The priority of its message and location, if no earlier block of its cause was worded like it. Else zero. */
  message: number
  /** The priority of its first line, and that from which the rest of it falls. */
  name: number
  body: number
}

/** Blocks of one kind that belong together, such as a compiler's errors or a runner's reports. */
interface Series {
  length: number
  causes: number
  last: Line
}

const SERIES_GAP_LINES = 40
const EXIT_REACH_LINES = 40
/** Past this position, failures rank alike, so that the view names them in order. */
const MAX_POSITION = 15
/** Of a series of hints, or of warnings beside an error, no more are considered. */
const MAX_HINTS = 30
const FREE_REWORDINGS = 3
/** In a series longer than this, the names of more failures are worth more than a second report of one cause. */
const CROWD = 10
const CROWD_LOSSES = { heading: 3, body: 5 }
/** A known cause with a new message ranks above a plain repeat, and below a new cause. */
const VARIANT_GAIN = 7
const MAX_VARIANT = 14.5

/** `exits` are the lines that report a failed exit, and `reports` all that report something. */
export function scoreBlocks(buffer: LineBuffer, blocks: readonly Block[], exits: readonly Line[], reports: readonly Line[], failed: boolean): ScoredBlock[] {
  const counts = reports.filter(({ role }) => role === 'summary' || role === 'tally')
  const onlyWarnings = failed && !blocks.some(({ rule }) => isStrong(rule))
  const failedParts = new Set<Part>(exits.map(({ part }) => part))
  const echoesOf = echoCounter()
  const considered = inSeries(blocks).flatMap((each) => {
    const { role, diagnostic } = each.block.rule
    const isSpare = each.position >= MAX_HINTS && (role === 'hint' ? !diagnostic : role === 'warning' && failed && !onlyWarnings)
    return isSpare ? [] : { ...each, echoes: echoesOf(each.block) }
  })
  // A linter's common messages are quoted in the digest, so its rarest come first.
  const messages = groupBy(considered.filter(({ block: { rule } }) => rule.role === 'hint' && rule.diagnostic), ({ echoes }) => echoes.key)
  const rarestFirst = [...messages.values()].toSorted((a, b) => a.length - b.length).map(([first]) => first!.block)
  let nextCount = 0
  return considered.map(({ block, series, position, echoes }) => {
    const { rule, lines, detailed } = block
    const { role, bias = 0 } = rule
    const first = lines[0]!
    const isFirst = echoes.cause === 0
    // A new cause does not queue behind the repeats of an old one.
    const turn = isFirst && role !== 'hint' ? series.causes++ : isFirst && rule.diagnostic ? Math.min(position, Math.sqrt(rarestFirst.indexOf(block))) : position
    const exit = exits.find(({ number }) => number > series.last.number)
    const isOutside = exits.some(({ part }) => part.stderr === first.part.stderr) && (!exit || !failedParts.has(first.part))
    while ((counts[nextCount]?.number ?? Infinity) < first.number) nextCount++
    const count = counts[nextCount]?.part === first.part ? counts[nextCount] : undefined
    const nearness = (line: Line): number => Math.min(1, Math.max(0, 1 - (line.number - series.last.number) / EXIT_REACH_LINES))
    const features: Record<keyof typeof FEATURE_WEIGHTS, number> = {
      substance: role === 'warning' || (!isFirst && position >= CROWD / 2) ? 0 : Number(lines.length > 1) + Number(detailed),
      red: Number(first.isRed),
      beforeExit: exit && role !== 'warning' ? nearness(exit) : 0,
      beforeSummary: count?.role === 'summary' && role !== 'warning' ? nearness(count) : 0,
      outsideFailedPart: Number(isOutside),
      onlyWarnings: Number(onlyWarnings && role === 'warning'),
      isNew: Number(first.isNew),
      sameText: Number(echoes.text > 0),
      distanceFromEnd: distanceFromEnd(buffer, series.last),
      laterInSeries: doublings(role === 'hint' ? turn * turn : Math.min(turn, MAX_POSITION)),
      // Tests or places that differ only by a number are still different failures.
      sameTemplate: doublings(isDefinite(rule) ? Math.min(echoes.template, 3) : echoes.template),
      sameCause: doublings(isDefinite(rule) ? Math.min(echoes.cause, 3) : echoes.cause),
      noNewWord: doublings(echoes.words),
    }
    let score = ROLE_WEIGHTS[role] + bias
    for (const feature in features) score += features[feature as keyof typeof features] * FEATURE_WEIGHTS[feature as keyof typeof features]
    return withParts(block, score, echoes, turn, series.length > CROWD)
  })
}

/** What a block's score means for its first line, its message and the rest of it. */
function withParts(block: Block, score: number, echoes: Echoes, turn: number, inCrowd: boolean): ScoredBlock {
  const { rule, lines, detailed } = block
  const isTest = rule.role === 'test'
  const isNews = echoes.cause === 0 || lines[0]!.isNew
  const isVariant = echoes.variant > 0 && isDefinite(rule) && detailed
  const message = isNews ? score : isVariant ? Math.min(score + VARIANT_GAIN, MAX_VARIANT) - 2 * doublings(echoes.variant) : 0
  const scored = { block, isFirst: echoes.cause === 0 && echoes.words === 0, message, name: score, body: score - doublings(echoes.cause) - doublings(turn) / 2 }
  // A test's name and one more line go together, since a gap for that line would save nothing.
  if (lines.length <= 2) return isTest ? { ...scored, body: score + 0.5 } : scored
  if (isNews || !inCrowd) return scored
  // With many failures, the runner's list of names is preferred, since each report's heading needs a gap of its own.
  return { ...scored, name: detailed && isTest ? score - CROWD_LOSSES.heading : score, body: scored.body - CROWD_LOSSES.body }
}

/** Each block's series, and how many of that series come before it. */
function inSeries(blocks: readonly Block[]): { block: Block; series: Series; position: number }[] {
  const open = new Map<string, Series>()
  return blocks.map((block) => {
    const { rule, lines, detailed } = block
    const first = lines[0]!
    // Right-aligned numbers lose their indentation as they grow.
    const isNested = first.reading.indent > 0 && !/^\d+[)/:]/.test(first.body)
    // A runner's one-line mention of a failure must not take first place from its full report.
    const key = `${rule.name} ${detailed} ${isNested}`
    let series = open.get(key)
    // Any number of passes may lie between two failures of one run.
    const continues = series?.last.part === first.part && (isDefinite(rule) || first.number - series.last.number <= SERIES_GAP_LINES)
    if (!series || !continues) open.set(key, (series = { length: 0, causes: 0, last: first }))
    series.last = lines.at(-1)!
    return { block, series, position: series.length++ }
  })
}

/** How much of a block has been said before. */
interface Echoes {
  /** The same for all blocks of one cause. */
  key: string
  /** Earlier blocks with its cause, with its words but for numbers, and with its very text. */
  cause: number
  template: number
  text: number
  /** If its cause is old but its message is worded anew: how many wordings came before. */
  variant: number
  /** If it is a logged error with no new word: how many such errors there have been, not counting the first few. */
  words: number
}

/** The result is to be called for each block in order. */
function echoCounter(): (block: Block) => Echoes {
  const counts = new Map<string | number, number>()
  const earlier = (key: string | number): number => timesBefore(counts, key)
  const causes = new Map<number, string>()
  const vocabulary = new Set<string>()
  let rewordings = 0
  return (block) => {
    const { rule, lines, detailed } = block
    const first = lines[0]!
    const label = labelOf(block)
    const told = label ? [label] : messageLines(block)
    const message = told[0]!
    const isBareName = rule.role === 'test' && message === first
    const wording = isBareName ? 0 : told.reduce((hash, { body }) => hash + shapeOf(body), 0)
    const isWordedAnew = !causes.has(wording)
    if (isWordedAnew) causes.set(wording, isBareName ? '' : causeOf(message.body))
    const cause = `${rule.role}${+detailed} ${codeOf(block) || causes.get(wording)}`
    const { size } = vocabulary
    const isLogged = rule.role === 'error' && !isDefinite(rule)
    if (isLogged && isWordedAnew) for (const word of first.reading.text.match(/\p{L}+/gu) ?? []) vocabulary.add(word)
    return {
      key: cause,
      cause: earlier(cause),
      template: earlier(message === first && !isBareName ? wording : shapeOf(first.body) + wording),
      text: earlier(`${first.body}\n${(secondHeading(block) ?? message).body}`),
      variant: isWordedAnew ? earlier(`wordings of ${cause}`) : 0,
      words: isLogged && vocabulary.size === size ? Math.max(0, ++rewordings - FREE_REWORDINGS) : 0,
    }
  }
}
