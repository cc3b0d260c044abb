import type { Block } from './blocks.ts'
import type { Held } from './held.ts'
import type { Line } from './line.ts'
import { templateOf } from './rarity.ts'
import { perDoubling, WEIGHTS as W } from './weights.ts'

export interface ScoredBlock {
  block: Block
  /** How many blocks of its series come before it. */
  place: number
  /** The priority of its first line, and that from which the rest of it falls. */
  name: number
  body: number
}

/** Blocks of one kind that belong together, such as a compiler's errors or a runner's reports. */
interface Series {
  length: number
  /** The index after its last block. */
  end: number
}

const SERIES_GAP_LINES = 40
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
export function scoreBlocks(held: Held, blocks: readonly Block[], exits: readonly number[]): ScoredBlock[] {
  const { lines } = held
  const places = placeInSeries(lines, blocks)
  const templates = new Map<number, number>()
  const causes = new Map<number, number>()
  const texts = new Map<string, number>()
  const exitAfter = nextExits(lines.length, exits)
  return blocks.flatMap((block, at) => {
    const first = lines[block.start]!
    const cause = lines[block.cause]!
    const { series, place } = places[at]!
    const { role, bias = 0 } = block.signal
    const strong = role === 'test' || role === 'error'
    if (!strong && place >= MAX_WEAK_BLOCKS) return []
    const template = templateOf(role === 'warning' ? gistOfWarning(first.body) : first.body)
    const causeTemplate = cause === first ? template : templateOf(cause.body)
    const copies = seen(templates, template + (cause === first ? 0 : causeTemplate))
    const sameCauses = seen(causes, causeTemplate + Number(block.detailed))
    const exit = exitAfter[series.end - 1]!
    const toExit = exit < 0 ? Infinity : lines[exit]!.number - lines[series.end - 1]!.number
    const cleansUp = exit < 0 && exits.length > 0 && lines[exits.at(-1)!]!.stderr === first.stderr
    const nearEnd = W.beforeExit * Math.max(0, 1 - toExit / EXIT_REACH_LINES) - (cleansUp ? W.afterLastExit : 0) - distanceLoss(held, lines[series.end - 1]!)
    const substance = (block.end > block.start + 1 ? W.hasBody : 0) + (block.detailed ? W.hasDetail : 0)
    const repetition =
      perDoubling(W.laterInSeries, strong ? Math.min(place, MAX_PLACE) : place * place) +
      // Tests that differ only by a number are still different tests.
      perDoubling(W.sameTemplate, role === 'test' ? Math.min(copies, 3) : copies) +
      (seen(texts, block.detailed ? first.body + cause.body : first.body) > 0 ? W.sameText : 0)
    const base = W[role] + bias - repetition + (role === 'warning' ? 0 : nearEnd + (first.red ? W.red : 0))
    const full = role === 'warning' ? base : base + substance
    const name = place < FIRST_LISTED_PLACE || sameCauses === 0 ? full : base - (block.detailed && role === 'test' ? W.unlisted : 0)
    const crowding = series.length > CROWD && sameCauses > 0 && place > 0 ? W.crowded : 0
    const body = name - perDoubling(W.sameCause, sameCauses) - perDoubling(W.laterInSeries, place) - crowding
    // However it ranks, a new kind of failure or warning is worth any room left over.
    const floor = copies === 0 && role !== 'hint' ? 1 : 0
    return { block, place, name: Math.max(name, floor), body: Math.max(body, place === 0 ? floor : 0) }
  })
}

/** A warning without its place and the names that it quotes. */
function gistOfWarning(body: string): string {
  return body.slice(Math.max(0, body.search(/warn/i))).replace(/['`‘"][^'`’" ]{1,80}['`’"]/g, '')
}

/** How often `key` was seen before this time. */
function seen<Key>(counts: Map<Key, number>, key: Key): number {
  const count = counts.get(key) ?? 0
  counts.set(key, count + 1)
  return count
}

/** For each line, the index of the next exit, or -1. */
function nextExits(lineCount: number, exits: readonly number[]): Int32Array {
  const next = new Int32Array(lineCount).fill(-1)
  for (const [at, exit] of exits.entries()) next.fill(exit, exits[at - 1] ?? 0, exit)
  return next
}

function placeInSeries(lines: readonly Line[], blocks: readonly Block[]): { series: Series; place: number }[] {
  const open = new Map<string, Series>()
  return blocks.map((block) => {
    const { indent, stderr } = lines[block.start]!
    // A runner's one-line mention of a failure must not take first place from its full report.
    const key = `${block.signal.name} ${block.detailed} ${stderr} ${Math.min(indent, 1)}`
    let series = open.get(key)
    if (!series || !continues(lines, series, block)) open.set(key, (series = { length: 0, end: 0 }))
    series.end = block.end
    return { series, place: series.length++ }
  })
}

/** Any number of passes may lie between two failures of one run. */
function continues(lines: readonly Line[], series: Series, block: Block): boolean {
  if (block.start - series.end <= SERIES_GAP_LINES) return true
  if (block.signal.role !== 'test' && (block.signal.bias ?? 0) < 1) return false
  return block.signal.role !== 'hint' && !lines.slice(series.end, block.start).some((line) => line.body.startsWith('$') && line.form === 'command')
}
