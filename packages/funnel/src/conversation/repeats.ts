// Finds the runs of an output's lines that stand, word for word and in the same order, in a recent passage.
import { forEachYielding, type Gap, groupBy, parseGap, yielder } from '@dsh-context/shared'
import { counted } from '../text/notes.ts'
import type { RecentText } from './recent.ts'

/** Lines `start` up to `end`, counted from 0. */
interface Repeat {
  start: number
  end: number
  passage: RecentText
  /** What the lines are in a diff, if they are matched without their sign. */
  label: string
}

/** Shown at each end of a repeat, so that the model can tell where it lies, and sees a change in its setting. */
const EDGE_LINES = 2
const MIN_GAP_LINES = 4
const MIN_GAP_CHARS = 200
/** A line that an output has more often than this is no place to start comparing. That keeps the work linear. */
const MAX_COPIES = 3
const DIFF_SIGNS = { '': '', '+': 'all added, ', '-': 'all removed, ' }
const SAME = 'same as'
/** The numbers that `read`, `grep` and the editor put before a line. */
const GUTTER = /^(?:(?:Line )?\d+: | *\d+(?:\t| {2}))/
const READERS = /^(?:read|grep|str_replace_editor)$/

/** In order. Where runs overlap, the longest wins, and then the newest. */
export async function repeatsIn(lines: readonly string[], passages: readonly RecentText[], isDiff: boolean): Promise<Gap[]> {
  const readings = Object.entries(isDiff ? DIFF_SIGNS : { '': '' }).map(([sign, label]) => {
    // No line equals a line break.
    const unsigned = lines.map((line) => (line.startsWith(sign) ? line.slice(sign.length) : '\n'))
    return { label, unsigned, places: groupBy(unsigned.keys(), (at) => unsigned[at]!) }
  })
  const matches: Repeat[] = []
  await forEachYielding(passages.filter(({ from, text }) => from !== 'model' && text.length >= MIN_GAP_CHARS), yielder(), (passage) => {
    const earlier = linesOf(passage)
    for (const { label, unsigned, places } of readings) {
      for (const [start, end] of commonRuns(earlier, unsigned, places)) matches.push({ start, end, passage, label })
    }
  })
  const isTaken = new Uint8Array(lines.length)
  const gaps: Gap[] = []
  for (let { start, end, passage, label } of matches.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    // No longer run lies inside this one, so only its ends can be taken.
    while (start < end && isTaken[start]) start++
    while (start < end && isTaken[end - 1]) end--
    const hidden = lines.slice(start + EDGE_LINES, Math.max(start, end - EDGE_LINES))
    if (hidden.length < MIN_GAP_LINES || hidden.join('').length < MIN_GAP_CHARS) continue
    isTaken.fill(1, start, end)
    gaps.push({ first: start + EDGE_LINES + 1, last: end - EDGE_LINES, note: `${label}${SAME} ${describe(passage)}` })
  }
  return gaps.toSorted((a, b) => a.first - b.first)
}

/** Whether a view refers to earlier text. */
export function hasRepeats(view: string): boolean {
  return view.split('\n').some((row) => parseGap(row) && row.includes(` ${SAME} `))
}

function commonRuns(earlier: readonly string[], lines: readonly string[], places: Map<string, number[]>): [start: number, end: number][] {
  const runs: [number, number][] = []
  // For each distance between the two texts, how far they have been compared.
  const compared = new Map<number, number>()
  for (const [at, line] of earlier.entries()) {
    const copies = places.get(line) ?? []
    for (const place of copies.length > MAX_COPIES ? [] : copies) {
      const shift = at - place
      if (place < (compared.get(shift) ?? 0)) continue
      let [start, end] = [place, place + 1]
      while (start > 0 && lines[start - 1] === earlier[start - 1 + shift]) start--
      while (end < lines.length && lines[end] === earlier[end + shift]) end++
      compared.set(shift, end)
      if (end - start >= MIN_GAP_LINES + 2 * EDGE_LINES) runs.push([start, end])
    }
  }
  return runs
}

/** A view's gaps and clipped lines equal no line of the output, so a run never reaches into what was cut. */
function linesOf({ from, text, call }: RecentText): string[] {
  // To be told that a file holds the old text of an edit, as it was written there, would read as if the edit had worked.
  const lines = (from === 'call' ? text.replace(String(call!.args.old_string ?? call!.args.old_str ?? ''), '') : text).split('\n')
  if (from !== 'result') return lines
  if (READERS.test(call!.name)) return lines.map((line) => line.replace(GUTTER, ''))
  // A diff also shows the new text of each hunk.
  return /^@@ /m.test(text) ? [...lines, '\n\n', ...lines.filter((line) => !line.startsWith('-')).map((line) => line.replace(/^[+ ]/, ''))] : lines
}

function describe({ from, call, age }: RecentText): string {
  if (!call) return "in the user's message"
  const path = call.args.file_path ?? call.args.path
  const what = `${call.name} ${typeof path === 'string' ? `of ${path.split(/[\\/]/).at(-1)}` : 'call'}`
  return `${from === 'call' ? 'you wrote in' : 'shown by'} your ${what}, ${age === 0 ? 'in this step' : `${counted(age, 'step')} ago`}`
}
