import type { Block } from './blocks.ts'
import { echoCounter } from './echoes.ts'
import type { Held } from './held.ts'
import type { Line } from './line.ts'
import { placeInSeries, type Series } from './series.ts'
import { isDefinite, isStrong } from './signals.ts'
import { perDoubling, WEIGHTS as W } from './weights.ts'

export interface ScoredBlock {
  block: Block
  /** How many blocks of its series come before it. */
  place: number
  /** The priority of its first line, and that from which the rest of it falls. */
  name: number
  body: number
}

const EXIT_REACH_LINES = 40
const MAX_DISTANCE_LINES = 3000
/** Past this place, failures rank alike, so that the view names them in order. */
const MAX_PLACE = 15
const CROWD = 10
/** Of a series of hints or warnings, no more are considered. */
const MAX_WEAK_BLOCKS = 30
/** From this place on, a list of names is a better buy than the headings of reports, each of which costs a gap. */
const FIRST_LISTED_PLACE = 5

export const distanceLoss = (held: Held, line: Line): number => perDoubling(W.distance, Math.min(held.linesAfter(line), MAX_DISTANCE_LINES) / 100)

/** `exits` are the indexes of the lines that report a failed exit. */
export function scoreBlocks(held: Held, blocks: readonly Block[], exits: readonly number[], failed: boolean): ScoredBlock[] {
  const { lines } = held
  const places = placeInSeries(lines, blocks)
  const echoesOf = echoCounter(lines)
  const positionOf = positionScorer(held, exits)
  // A strict linter or compiler fails on warnings alone.
  const warningStanding = failed && !blocks.some(({ signal }) => isStrong(signal)) ? W.onlyWarnings : 0
  const scored = blocks.flatMap((block, at) => {
    const { role, bias } = block.signal
    const { series, place } = places[at]!
    const strong = isStrong(block.signal)
    if (!strong && place >= MAX_WEAK_BLOCKS) return []
    const { copies, sameCauses, sameText, rewordings } = echoesOf(block)
    // A new cause does not queue behind the repeats of an old one.
    const turn = sameCauses === 0 && strong ? series.causes++ : place
    const repetition =
      perDoubling(W.laterInSeries, strong ? Math.min(turn, MAX_PLACE) : turn * turn) +
      // Tests or places that differ only by a number are still different failures.
      perDoubling(W.sameTemplate, isDefinite(block.signal) ? Math.min(copies, 3) : copies) +
      perDoubling(W.sameWords, rewordings) +
      (sameText ? W.sameText : 0)
    const standing = role === 'warning' ? warningStanding : positionOf(series) + (lines[block.start]!.red ? W.red : 0)
    const substance = role === 'warning' ? 0 : (block.end > block.start + 1 ? W.hasBody : 0) + (block.detailed ? W.hasDetail : 0)
    const isEcho = sameCauses > 0 && place >= FIRST_LISTED_PLACE
    const name = W[role] + bias + standing - repetition + (isEcho ? (block.detailed && role === 'test' ? -W.unlisted : 0) : substance)
    const crowding = series.length > CROWD && sameCauses > 0 && place > 0 ? W.crowded : 0
    const body = name - perDoubling(W.sameCause, sameCauses) - perDoubling(W.laterInSeries, turn) - crowding
    // However it ranks, a new kind of failure or warning is worth any room left over.
    const floor = copies === 0 && rewordings === 0 && role !== 'hint' ? 1 : 0
    // The first hint of a series, unless it is a weak one, is worth more than the head or the tail.
    const nameFloor = role === 'hint' && place === 0 && copies === 0 && bias >= 0 ? W.keyword : floor
    return { block, place, name: Math.max(name, nameFloor), body: Math.max(body, place === 0 ? floor : 0) }
  })
  if (failed) evenOutStreams(lines, scored)
  return scored
}

/** Where one stream names the failures and the other reports them, no number of names may crowd out the first report. */
function evenOutStreams(lines: readonly Line[], scored: readonly ScoredBlock[]): void {
  const best: (ScoredBlock | undefined)[] = []
  for (const each of scored) {
    const stream = Number(lines[each.block.start]!.stderr)
    if (isStrong(each.block.signal) && each.body > (best[stream]?.body ?? 0)) best[stream] = each
  }
  const [stdout, stderr] = best
  if (!stdout || !stderr) return
  const [weaker, stronger] = stdout.body < stderr.body ? [stdout, stderr] : [stderr, stdout]
  weaker.body = stronger.body
  weaker.name = Math.max(weaker.name, weaker.body)
}

/** What a series gains for standing just above a failed exit, and loses for coming after the last one or long before the end. */
function positionScorer(held: Held, exits: readonly number[]): (series: Series) => number {
  const { lines } = held
  const nextExit = new Int32Array(lines.length).fill(-1)
  for (const [at, exit] of exits.entries()) nextExit.fill(exit, exits[at - 1] ?? 0, exit)
  return ({ end }) => {
    const last = lines[end - 1]!
    const exit = nextExit[end - 1]!
    if (exit >= 0) return W.beforeExit * Math.max(0, 1 - (lines[exit]!.number - last.number) / EXIT_REACH_LINES) - distanceLoss(held, last)
    const cleansUp = exits.length > 0 && lines[exits.at(-1)!]!.stderr === last.stderr
    return (cleansUp ? -W.afterLastExit : 0) - distanceLoss(held, last)
  }
}
