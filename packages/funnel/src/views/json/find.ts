import type { Text } from '../types.ts'
import { Scanner } from './scanner.ts'
import { type JsonNode, newNode } from './tree.ts'

/** JSON among other lines: one value, or several in a row, as in JSON Lines. */
export interface Found {
  /** For several values, an array that stands for them. */
  root: JsonNode
  isSequence: boolean
  /** Where its first line starts and its last line ends, line break included. A short label may share those lines. */
  from: number
  to: number
}

const OPENER = '(?=\\{\\s{0,80}"|\\[\\s{0,80}(?:[{["]|-?\\d[\\d.]{0,40}\\s{0,80},|true|false|null))'
const LABEL = '[^\\n{[]{0,80}'
const LABEL_THEN_OPENER = new RegExp(LABEL + OPENER, 'y')
const LINE_WITH_OPENER = new RegExp(`^${LABEL}${OPENER}`, 'm')
const BLANK_LINE = /[ \t\r]*(?:\n|$)/y
const MAX_SUFFIX_CHARS = 80

/** Whether a text starts or ends as one that holds JSON does. Only then is it read whole. */
export function mayHoldJson({ head, tail }: Text): boolean {
  return LINE_WITH_OPENER.test(head.slice(0, 2000)) || /["\d\]}el\n][\]}]\r?$/m.test(tail.slice(-400))
}

/** The longest stretch of JSON in a text. */
export async function findJson(source: string): Promise<Found | undefined> {
  const scanner = new Scanner(source)
  let best: Found | undefined
  let run: Found | undefined
  for (; scanner.at < source.length; scanner.line++) {
    if (scanner.isTurnDue) await scanner.takeTurn()
    if (scanner.skip(BLANK_LINE)) continue
    const from = scanner.at
    const hasOpener = scanner.skip(LABEL_THEN_OPENER)
    if (scanner.at > from) run = undefined
    const value = hasOpener ? await scanner.value(run?.root.count ?? 0) : undefined
    const to = source.indexOf('\n', scanner.at) + 1 || source.length
    scanner.at = to
    if (!value || to - value.end > MAX_SUFFIX_CHARS) {
      run = undefined
      continue
    }
    run ??= { root: newNode('array', 0, value.start, value.line), isSequence: true, from, to }
    scanner.pruner.adopt(run.root, value)
    run.root.end = value.end
    run.root.lastLine = value.lastLine
    run.to = to
    if (!best || to - run.from > best.to - best.from) best = run
    if (source.slice(value.end, to).trim() !== '') run = undefined
  }
  return best?.root.count === 1 ? { ...best, root: best.root.children[0]!, isSequence: false } : best
}
