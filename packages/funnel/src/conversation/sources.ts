// What a gap can refer the model to: the lines of a recent passage, and the words that name that passage and no other.
import { parseRead, type ReadLine } from '@dsh-context/shared/numbering'
import { counted } from '../text/notes.ts'
import { type RecentText, stringsIn } from './recent.ts'

/** Stands between lines that did not follow each other in their file. No line equals it, so no repeat reaches across it. */
export const BREAK = '\n'
/** The number that a tool puts before a line. Funnel shortens the `Line 12: ` of `grep` to `12:`. */
const GUTTERS = new Map([['grep', /^Line (\d+): |^(\d+):/], ['str_replace_editor', /^ *(\d+)(?:\t| {2})/]])
const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/
const QUOTED_END_CHARS = 30

/** Each way to read a passage as lines, with the words for it. A view's own rows equal no line of an output, so they end a repeat too. */
export function readingsOf({ from, text, call }: RecentText): [how: string, lines: string[]][] {
  if (!call) return [['in', text.split('\n')]]
  // To be told that a file holds an edit's old text, "as you wrote", would read as if the edit had worked.
  if (from === 'call') return stringsIn({ ...call.args, old_string: '', old_str: '' }).map((value) => ['you wrote in', value.split('\n')])
  const lines = text.split('\n')
  if (call.name === 'read') return [['shown by', withoutNumbers(parseRead(text)?.rows ?? lines)]]
  const gutter = GUTTERS.get(call.name)
  if (gutter) return [['shown by', withoutNumbers(lines.map((row) => withNumber(row, gutter.exec(row))))]]
  if (!text.includes('@@ -')) return [['shown by', lines]]
  return [['shown by', lines], ['the new side of the diff shown by', lines.flatMap((_, at) => newSideOfHunk(lines, at))]]
}

/** Such as `your read of prod/config.yaml, 2 steps ago`. Where a step has two calls of that description, it also says which. */
export function describe({ call, text, age }: RecentText, passages: readonly RecentText[]): string {
  const when = age === 0 ? 'in this step' : `${counted(age, 'step')} ago`
  if (!call) return `the user's message ${quoted(text)}, ${when}`
  const namesakes = passages.filter((other) => other.from === 'call' && other.age === age && nameOf(other.call!) === nameOf(call))
  return `your ${nameOf(call)}, ${when}${namesakes.length > 1 ? ` (call ${call.position} of that step)` : ''}`
}

function nameOf({ name, args }: NonNullable<RecentText['call']>): string {
  const path = args.file_path ?? args.path
  const subject = stringsIn({ command: args.command, ...args })[0]
  return typeof path === 'string' ? `${name} of ${path.replace(/[\r\n]/g, ' ')}` : `${name} call${subject ? ` ${quoted(subject)}` : ''}`
}

function quoted(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ')
  return `“${line.length > 2 * QUOTED_END_CHARS ? `${line.slice(0, QUOTED_END_CHARS)}…${line.slice(-QUOTED_END_CHARS)}` : line}”`
}

function withNumber(row: string, gutter: RegExpExecArray | null): ReadLine | string {
  return gutter ? { number: Number(gutter[1] ?? gutter[2]), text: row.slice(gutter[0].length) } : row
}

function withoutNumbers(rows: (ReadLine | string)[]): string[] {
  const lines: string[] = []
  let next = -1
  for (const row of rows) {
    if (typeof row === 'object' && row.number !== next) lines.push(BREAK)
    lines.push(typeof row === 'string' ? row : row.text)
    next = typeof row === 'string' ? -1 : row.number + 1
  }
  return lines
}

/** A hunk is as long as its header says, so a `- ` bullet after it is no removed line. Empty unless a whole hunk starts at `start`. */
function newSideOfHunk(lines: string[], start: number): string[] {
  const header = HUNK.exec(lines[start]!)
  if (!header) return []
  const left = { old: Number(header[1] ?? 1), new: Number(header[2] ?? 1) }
  const side = [BREAK]
  for (let at = start + 1; /^[ +\\-]|^$/.test(lines[at] ?? BREAK); at++) {
    const sign = lines[at]![0] ?? ' '
    if (' -'.includes(sign)) left.old--
    if (' +'.includes(sign) && left.new-- > 0) side.push(lines[at]!.slice(1))
    if (left.old === 0 && left.new === 0) return side
  }
  return []
}
