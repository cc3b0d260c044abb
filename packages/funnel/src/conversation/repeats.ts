// Finds the runs of an output's lines that stand, word for word and in the same order, in a recent passage.
import { forEachYielding, type Gap, groupBy, parseGap, yielder } from '@dsh-context/shared'
import type { RecentText } from './recent.ts'
import { BREAK, describe, readingsOf } from './sources.ts'

/** Lines `start` up to `end`, counted from 0. */
interface Repeat {
  start: number
  end: number
  /** The lines of the earlier text. Line `at` of the output equals `earlier[at + shift]`. */
  earlier: readonly string[]
  shift: number
  note(): string
}

/** Shown at each end of a repeat, so that the model can tell where it lies, and sees a change in its setting. */
const EDGE_LINES = 2
const MIN_GAP_LINES = 4
const MIN_GAP_CHARS = 200
/** Comparing starts only at lines that the output has no more often than this, which keeps the work linear. */
const MAX_COPIES = 3
const DIFF_SIGNS = { '': '', '+': 'all added, ', '-': 'all removed, ' }
const SAME = 'same as'

/** In order. Where runs overlap, the longest wins, and then the newest. */
export async function repeatsIn(lines: readonly string[], passages: readonly RecentText[], isDiff: boolean): Promise<Gap[]> {
  const sides = Object.entries(isDiff ? DIFF_SIGNS : { '': '' }).map(([sign, label]) => {
    const unsigned = lines.map((line) => (line.startsWith(sign) ? line.slice(sign.length) : BREAK + BREAK))
    return { label, unsigned, linesWith: groupBy(unsigned.keys(), (at) => unsigned[at]!) }
  })
  const matches: Repeat[] = []
  await forEachYielding(passages.filter(({ from, text }) => from !== 'model' && text.length >= MIN_GAP_CHARS), yielder(), (passage) => {
    for (const [how, earlier] of readingsOf(passage)) {
      for (const { label, unsigned, linesWith } of sides) {
        const note = (): string => `${label}${SAME} ${how} ${describe(passage, passages)}`
        for (const [start, end, shift] of commonRuns(earlier, unsigned, linesWith)) matches.push({ start, end, earlier, shift, note })
      }
    }
  })
  const isTaken = new Uint8Array(lines.length)
  const gaps: Gap[] = []
  for (let { start, end, earlier, shift, note } of matches.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    // Longer matches went first, so they can overlap only this one's ends, which are trimmed.
    while (start < end && isTaken[start]) start++
    while (start < end && isTaken[end - 1]) end--
    const hidden = lines.slice(start + EDGE_LINES, Math.max(start, end - EDGE_LINES))
    if (hidden.length < MIN_GAP_LINES || hidden.join('').length < MIN_GAP_CHARS || isAmbiguous(earlier, start + shift, end + shift)) continue
    isTaken.fill(1, start, end)
    gaps.push({ first: start + EDGE_LINES + 1, last: end - EDGE_LINES, note: note() })
  }
  return gaps.toSorted((a, b) => a.first - b.first)
}

/** Whether a view refers to earlier text. */
export function hasRepeats(view: string): boolean {
  return view.split('\n').some((row) => parseGap(row) && row.includes(` ${SAME} `))
}

function commonRuns(earlier: readonly string[], lines: readonly string[], linesWith: Map<string, number[]>): [start: number, end: number, shift: number][] {
  const runs: [number, number, number][] = []
  // For each distance between the two texts, how far they have been compared.
  const compared = new Map<number, number>()
  for (let at = 0; at < earlier.length; at++) {
    const copies = linesWith.get(earlier[at]!)
    if (!copies || copies.length > MAX_COPIES) continue
    for (const copy of copies) {
      const shift = at - copy
      if (copy < (compared.get(shift) ?? 0)) continue
      let [start, end] = [copy, copy + 1]
      while (start > 0 && lines[start - 1] === earlier[start - 1 + shift]) start--
      while (end < lines.length && lines[end] === earlier[end + shift]) end++
      compared.set(shift, end)
      if (end - start >= MIN_GAP_LINES + 2 * EDGE_LINES) runs.push([start, end, shift])
    }
  }
  return runs
}

/** Whether the lines that are shown around a gap also surround other text elsewhere in the source, which would mislead the model. */
function isAmbiguous(earlier: readonly string[], start: number, end: number): boolean {
  const run = earlier.slice(start, end)
  const edges = [...run.keys()].toSpliced(EDGE_LINES, run.length - 2 * EDGE_LINES)
  return earlier.some((_, from) => edges.every((at) => earlier[from + at] === run[at]) && run.some((line, at) => earlier[from + at] !== line))
}
