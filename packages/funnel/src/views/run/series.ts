import type { Block } from './blocks.ts'
import type { Line } from './line.ts'
import { isDefinite, type Signal } from './signals.ts'

/** Blocks of one kind that belong together, such as a compiler's errors or a runner's reports. */
export interface Series {
  length: number
  /** The index after its last block. */
  end: number
  /** How many different causes its blocks have shown so far. */
  causes: number
}

const SERIES_GAP_LINES = 40

/** Each block's series, and how many of that series come before it. */
export function placeInSeries(lines: readonly Line[], blocks: readonly Block[]): { series: Series; place: number }[] {
  const open = new Map<Signal, (Series | undefined)[]>()
  return blocks.map((block) => {
    const { indent, stderr, body } = lines[block.start]!
    // Right-aligned numbers lose their indentation as they grow.
    const isNested = indent > 0 && !/^\d+[)/]/.test(body)
    // A runner's one-line mention of a failure must not take first place from its full report.
    const variant = (block.detailed ? 1 : 0) + (stderr ? 2 : 0) + (isNested ? 4 : 0)
    if (!open.has(block.signal)) open.set(block.signal, [])
    const variants = open.get(block.signal)!
    let series = variants[variant]
    if (!series || !continues(lines, series, block)) series = variants[variant] = { length: 0, end: 0, causes: 0 }
    series.end = block.end
    return { series, place: series.length++ }
  })
}

/** Any number of passes may lie between two failures of one run. */
function continues(lines: readonly Line[], series: Series, block: Block): boolean {
  if (block.start - series.end <= SERIES_GAP_LINES) return true
  return isDefinite(block.signal) && !lines.slice(series.end, block.start).some((line) => line.roughText.includes('$') && line.body.startsWith('$') && line.form === 'command')
}
