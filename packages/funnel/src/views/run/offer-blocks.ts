import { type Block, follows, isTied, placeLine } from './blocks.ts'
import type { Held } from './held.ts'
import type { Line } from './line.ts'
import { FILLER, type Offers } from './offers.ts'
import type { Rarity } from './rarity.ts'
import { type ScoredBlock, scoreBlocks } from './score-blocks.ts'
import { bulk, perDoubling, WEIGHTS as W } from './weights.ts'

const MAX_LEAD_IN_LINES = 8
const CHATTER_LINES = 100
const MAX_LINES_TO_PARENT = 60

/** Offers the lines of every block: its first line, then its body from the top, and what leads up to it. */
export function offerBlocks(held: Held, all: readonly Block[], exits: readonly number[], failed: boolean, offers: Offers): void {
  const wantsWarnings = held.keep.hasDefault('warn')
  const blocks = all.filter(({ signal }) => wantsWarnings || signal.role !== 'warning')
  let free = 0
  for (const scored of scoreBlocks(held, blocks, exits, failed)) {
    const { start, end, signal } = scored.block
    const why = signal.role === 'hint' ? FILLER.hint : signal.name
    if (scored.name > 0) {
      offers.make(start, scored.name, why)
      if (placeLine(held.lines, scored.block)) offers.make(start + 1, scored.name, why)
      if (held.lines[start]!.body.startsWith('^')) offerMarkedPlace(held.lines, scored, why, offers)
      else offerParent(held.lines, scored, why, offers)
    }
    if (scored.body > 0) {
      offerBody(held, scored, why, offers)
      if (signal.role !== 'warning') offerLeadIn(held, scored, free, why, offers)
    }
    if (signal.role !== 'hint') free = end
  }
}

/** Whether a line says what or where, rather than merely standing in the block. */
const isTelling = ({ form, body, signal }: Line): boolean =>
  form === 'frame' || form === 'detail' || signal?.role === 'error' || (form === 'quote' && !/^\d/.test(body))

/** One of very many lines with a word of failure, such as the names of passing tests that carry no mark. */
const isChatter = ({ signal, shape }: Line, rarity: Rarity): boolean =>
  signal?.role === 'hint' && !signal.bias && rarity.alike(shape) >= CHATTER_LINES

function offerBody({ lines, rarity }: Held, { block, place, body }: ScoredBlock, why: string, offers: Offers): void {
  // Later blocks fall faster, so that each shows its message before any shows its last frames.
  const yieldIfBusy = place === 0 ? 1 : 2
  // Telling lines lose only to each other, so that a long excerpt cannot bury them.
  let telling = body
  let plain = body
  let libraryFrames = 0
  let frame: { indent: number; priority: number } | undefined
  for (let at = block.start + 1; at < block.end; at++) {
    const line = lines[at]!
    if (!line.body) continue
    const loss = yieldIfBusy * bulk(line.text) * (isChatter(line, rarity) ? W.looseLine : lineLoss(lines, block, line))
    let priority: number
    if (line.form === 'library') priority = plain - perDoubling(W.libraryFrame, ++libraryFrames)
    else if (frame && line.form === 'other' && line.indent > frame.indent) priority = frame.priority
    else {
      plain -= loss
      priority = isTelling(line) ? (telling -= loss) : plain
    }
    // The message may come last, below a deep stack. The lines above it are where it was raised.
    if (line.signal?.role === 'error') {
      priority = telling = Math.max(telling, body - (at - block.start) / 100 - 0.5)
      for (const above of [at - 1, at - 2]) if (above > block.start) offers.make(above, priority - 1, why)
    }
    offers.make(at, priority, why)
    // The source line under a frame goes with it.
    frame = line.form === 'frame' || line.form === 'library' ? { indent: line.indent, priority } : undefined
  }
}

function lineLoss(lines: readonly Line[], block: Block, line: Line): number {
  if (block.signal.role === 'hint') return 2 * W.tiedLine
  if (line.signal || isTied(lines[block.start]!, line)) return W.tiedLine
  return block.signal.flat ? 2 * W.tiedLine : W.looseLine
}

/** Some tools print the place, the source or the message first. `free` is where the previous failure ended. */
function offerLeadIn({ lines, rarity }: Held, { block, body }: ScoredBlock, free: number, why: string, offers: Offers): void {
  const first = lines[block.start]!
  let priority = body
  for (let at = block.start - 1; priority > 0 && at >= Math.max(free, block.start - MAX_LEAD_IN_LINES) && follows(lines, at + 1); at--) {
    const line = lines[at]!
    if (!line.body) continue
    if (line.form === 'routine' || isChatter(line, rarity) || (line.signal && line.signal.role !== 'hint')) return
    priority -= isTied(first, line) && line.form !== 'library' ? 3 * W.tiedLine * bulk(line.text) ** 2 : W.leadIn
    offers.make(at, priority, why)
    if (line.form === 'command') return
  }
}

/** A message that is drawn under a line of source has that line above it, and its place above that. */
function offerMarkedPlace(lines: readonly Line[], { block, name }: ScoredBlock, why: string, offers: Offers): void {
  for (let at = block.start - 1; at >= block.start - MAX_LEAD_IN_LINES && follows(lines, at + 1); at--) {
    if (!/ line \d+:$/.test(lines[at]!.body)) continue
    for (const shown of [at, at + 1]) offers.make(shown, name, why)
    return
  }
}

/** The line that a diagnostic is indented under names its file. */
function offerParent(lines: readonly Line[], { block, name }: ScoredBlock, why: string, offers: Offers): void {
  const { indent } = lines[block.start]!
  if (indent < 2 || block.signal.role === 'test' || block.signal.role === 'hint') return
  for (let at = block.start - 1; at >= block.start - MAX_LINES_TO_PARENT && follows(lines, at + 1); at--) {
    const line = lines[at]!
    // Right-aligned line numbers vary the indentation, so the parent must stand well to the left.
    if (!line.body || line.indent > indent - 2 || /^\d+:\d/.test(line.body)) continue
    if (line.form !== 'routine') offers.make(at, name, why)
    return
  }
}
