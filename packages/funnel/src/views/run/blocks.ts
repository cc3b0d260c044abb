import type { Line } from './line.ts'
import { NAMELESS_HEADING } from './signal-table.ts'
import { isStrong, type Signal } from './signals.ts'

type Opener = Signal & { role: 'test' | 'error' | 'hint' | 'warning' }

/** A failure from its first line to its last, as indexes into the lines held. */
export interface Block {
  signal: Opener
  start: number
  /** Exclusive. */
  end: number
  /** The first line below the first that states an error, else the first line itself. */
  cause: number
  /** Whether it holds a stack frame, an excerpt, a diff or a cause of its own. */
  detailed: boolean
}

const MAX_BLOCK_LINES = 150
/** How many lines in a row may follow with nothing that ties them to the block. */
const MAX_LOOSE_LINES = 2
const MAX_LOOSE_LINES_IF_FLAT = 8

/** `openers` are the indexes of the lines whose signal can open a block. */
export function findBlocks(lines: readonly Line[], openers: readonly number[]): Block[] {
  const blocks: Block[] = []
  for (const at of openers) if (at >= (blocks.at(-1)?.end ?? 0)) blocks.push(growBlock(lines, at, lines[at]!.signal as Opener))
  return blocks
}

function growBlock(lines: readonly Line[], start: number, signal: Opener): Block {
  const first = lines[start]!
  const block: Block = { signal, start, end: start + 1, cause: start, detailed: false }
  let maxLoose = signal.flat ? MAX_LOOSE_LINES_IF_FLAT : isStrong(signal) ? MAX_LOOSE_LINES : 0
  let loose = 0
  for (let at = start + 1; at < Math.min(lines.length, start + MAX_BLOCK_LINES) && follows(lines, at); at++) {
    const line = lines[at]!
    if (!line.body) continue
    if (endsBlock(block, first, line)) break
    const isCause = line.signal?.role === 'error'
    if (isCause && lines[block.cause] === first && !line.signal?.flat) block.cause = at
    if (line.signal?.flat) maxLoose = MAX_LOOSE_LINES_IF_FLAT
    if (isCause || isTied(first, line)) {
      block.detailed ||= isCause || line.form !== 'other'
      loose = 0
    } else if (++loose > maxLoose) break
    block.end = at + 1
  }
  return block
}

/** Whether a line comes straight after the one held before it, identical lines apart. */
export function follows(lines: readonly Line[], at: number): boolean {
  const line = lines[at]!
  const before = lines[at - 1]
  return before !== undefined && before.stderr === line.stderr && (before.number + 1 === line.number || before.runStart === line.runStart)
}

/** Whether indentation, form or a shared comment mark shows that a line belongs to the block that `first` opens. */
export function isTied(first: Line, line: Line): boolean {
  return line.indent > first.indent || line.form !== 'other' || (first.body.startsWith('# ') && line.body.startsWith('# '))
}

function endsBlock(block: Block, first: Line, line: Line): boolean {
  const { form } = line
  if (form === 'routine' || form === 'command') return true
  const role = line.signal?.role
  if (!role) return false
  const opener = block.signal
  if (line.signal?.opens === 'passes') return true
  if (role === 'hint') return opener.role === 'hint' && line.indent <= first.indent
  if (role === 'test' || opener.role === 'hint' || opener.role === 'warning') return true
  if (line.indent > first.indent + 1) return line.signal === opener
  if (role !== 'error') return true
  // A test's report, or a traceback, holds the error that follows it. Any other error is a failure of its own.
  if (form === 'detail' || line.body.startsWith('Caused by')) return false
  return line.signal === opener || (!opener.flat && (opener.role !== 'test' || block.detailed))
}

/** The line that says where a failure is, where its first line does not. */
export function placeLine(lines: readonly Line[], { start, end }: Block): Line | undefined {
  const second = end > start + 1 ? lines[start + 1]! : undefined
  return second?.body.startsWith('--> ') || NAMELESS_HEADING.test(lines[start]!.body) ? second : undefined
}
