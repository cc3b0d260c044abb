import { type Block, findBlocks, follows, isTied } from './blocks.ts'
import type { Held } from './held.ts'
import type { Line } from './line.ts'
import { FILLER, type Offers } from './offers.ts'
import { type ScoredBlock, scoreBlocks } from './score-blocks.ts'
import { bulk, WEIGHTS as W } from './weights.ts'

const MAX_LEAD_IN_LINES = 8
const MAX_LINES_TO_PARENT = 60
const MAX_LIBRARY_LOSSES = 6

/** Offers the lines of every block: its first line, then its body from the top, and what leads up to it. */
export function offerBlocks(held: Held, exits: readonly number[], offers: Offers): void {
  const wantsWarnings = held.keep.hasDefault('warn')
  const blocks = findBlocks(held.lines).filter(({ signal }) => wantsWarnings || signal.role !== 'warning')
  let free = 0
  for (const scored of scoreBlocks(held, blocks, exits)) {
    const { start, end, signal } = scored.block
    const why = signal.role === 'hint' ? FILLER.hint : signal.name
    if (scored.name > 0) {
      offers.make(start, scored.name, why)
      offerParent(held.lines, scored, why, offers)
    }
    if (scored.body > 0) {
      offerBody(held.lines, scored, why, offers)
      offerLeadIn(held.lines, scored, free, why, offers)
    }
    if (signal.role !== 'hint') free = end
  }
}

function offerBody(lines: readonly Line[], { block, body }: ScoredBlock, why: string, offers: Offers): void {
  let priority = body
  let libraryFrames = 0
  for (let at = block.start + 1; at < block.end; at++) {
    const line = lines[at]!
    if (!line.body) continue
    // The message may come last, below a deep stack or a long excerpt. The line above it is where it was raised.
    if (line.signal?.role === 'error' && priority < body - 1) {
      priority = Math.max(priority, body - 0.5 - (at - block.start) / 100)
      for (const above of [at - 1, at - 2]) offers.make(above, priority - 0.5, why)
    }
    if (line.form === 'library') offers.make(at, priority - W.libraryFrame * Math.min(++libraryFrames, MAX_LIBRARY_LOSSES), why)
    else offers.make(at, (priority -= bulk(line.text) * lineLoss(lines, block, line)), why)
  }
}

function lineLoss(lines: readonly Line[], block: Block, line: Line): number {
  if (block.signal.role === 'hint') return 2 * W.tiedLine
  if (line.signal || isTied(lines[block.start]!, line)) return W.tiedLine
  return block.signal.flat ? 2 * W.tiedLine : W.looseLine
}

/** Some tools print the place, the source or the message first. `free` is where the previous failure ended. */
function offerLeadIn(lines: readonly Line[], { block, body }: ScoredBlock, free: number, why: string, offers: Offers): void {
  const first = lines[block.start]!
  let priority = body
  for (let at = block.start - 1; at >= Math.max(free, block.start - MAX_LEAD_IN_LINES) && follows(lines, at + 1); at--) {
    const line = lines[at]!
    if (!line.body) continue
    if (line.form === 'routine' || (line.signal && line.signal.role !== 'hint')) return
    priority -= isTied(first, line) && line.form !== 'library' ? 3 * W.tiedLine : W.leadIn
    offers.make(at, priority, why)
    if (line.form === 'command') return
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
    if (line.form !== 'routine') offers.make(at, name + 0.01, why)
    return
  }
}
