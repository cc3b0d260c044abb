import { cleanLine } from '../../text/clean.ts'
import type { Text } from '../types.ts'

/** Cleaned, non-blank lines from a text's two ends, in order. */
export type Sample = readonly string[]

const RUNS_PER_END = 5
const RUN_LINES = 24
const OPENING_LINES = 36
/** Signs see no more of a line than this, which bounds their cost whatever the input. */
const LINE_CHARS = 240

/** As `cat -n` and `nl` print it. */
export const LINE_NUMBER = /^ {0,6}\d{1,7}(?:\t|$)/

export function sampleOf({ head, tail, length }: Text): Sample {
  const unseen = length - head.length
  const ends = unseen > tail.length ? [head, tail.slice(tail.indexOf('\n') + 1)] : [head === tail ? head : head + tail.slice(tail.length - unseen)]
  return tidied(ends.flatMap((end) => runsOf(linesOf(end), (2 * RUNS_PER_END) / ends.length)))
}

/** The first lines alone, which often settle the matter at a fraction of the cost. */
export function openingOf({ head }: Text): Sample {
  return tidied(head.split('\n', OPENING_LINES))
}

/** A text with hardly a line feed may have bare carriage returns for line ends. */
function linesOf(text: string): string[] {
  const lines = text.split('\n')
  return lines.length < RUN_LINES ? text.split(/\r?\n|\r/) : lines
}

function tidied(raw: string[]): Sample {
  const lines = raw.map((line) => shorten(cleanLine(line)))
  const isNumbered = lines.slice(0, 3).every((line) => LINE_NUMBER.test(line)) && lines.some((line) => /^ {1,5}\d+\t/.test(line))
  return (isNumbered ? lines.map((line) => line.replace(LINE_NUMBER, '')) : lines).filter(Boolean)
}

/** The fraction of the sample's lines that match. */
export function shareOf(sample: Sample, pattern: RegExp): number {
  return sample.filter((line) => pattern.test(line)).length / Math.max(1, sample.length)
}

/** Evenly spaced runs of neighbouring lines, the first and the last line among them. */
function runsOf(lines: string[], runs: number): string[] {
  if (lines.length <= runs * RUN_LINES) return lines
  const starts = Array.from({ length: runs }, (_, run) => Math.round((run * (lines.length - RUN_LINES)) / (runs - 1)))
  return starts.flatMap((start) => lines.slice(start, start + RUN_LINES))
}

function shorten(line: string): string {
  return line.length <= LINE_CHARS ? line : line.slice(0, LINE_CHARS - 40) + line.slice(-40)
}
