// A record is a line with what continues it: an indented body, a stack, a box, a hunk or a short paragraph.
import type { Line } from './line.ts'

/** A line that is indented further heads nothing, which bounds a chain of heads. */
const MAX_DEPTH = 60
const MAX_STREAMS = 32
/** The branches of a tree indent its lines as blanks do. */
const BRANCHES = /^(?:[│|] {1,4})*[├└+`\\|](?:[─┬]{1,3}|-{1,3}) /
export const HUNK = /^(?:@@+ -\d|\d+(?:,\d+)?[acd]\d+(?:,\d+)?$)/
const CHANGE = /^[-+<>]/
const OPENS_RECORD = /^[┌╭╔┏]|^(?:[-=_*#~]{8,}|diff .*)$/
const CLOSES_RECORD = /^[└╰╚┗]─{4}/
const MAX_RECORD_LINES = 14
const MAX_LONG_RECORD_LINES = 80
const MAX_TABLE_LINES = 500
const MAX_HEADS = 4
const MAX_LINES_OF_OTHER_STREAMS = 60

function opensWithNumber({ reading: { body } }: Line): boolean {
  const code = body.charCodeAt(body.length > 1 && body[0] === '-' ? 1 : 0)
  return code >= 48 && code <= 57
}

/** Follows the indentation of an output's lines, each prefix's stream apart. */
export class Heads {
  /** The latest line of each stream. */
  readonly #streams = new Map<string, Line | undefined>()
  #latest: Line | undefined
  #stream = ''
  #isInDiff = false

  /** The line that this one stands under. Lines are to be given in order. */
  headOf(line: Line): Line | undefined {
    const { body, stream } = line.reading
    if (body === '') return undefined
    if (stream !== this.#stream) {
      if (this.#streams.size < MAX_STREAMS) this.#streams.set(this.#stream, this.#latest)
      this.#latest = this.#streams.get((this.#stream = stream))
    }
    let head = this.#latest
    this.#latest = line
    const depth = (line.depth = this.#depthOf(line))
    if (depth === 0) return undefined
    // Numbers that are lined up on the right only look indented.
    while (head && (head.depth >= depth || (!this.#isInDiff && opensWithNumber(line) && opensWithNumber(head)))) head = head.head
    return head && head.depth > MAX_DEPTH ? head.head : head
  }

  /** A diff's changes stand under their hunk, and that under its file. A frame stands under the line above its stack. */
  #depthOf({ reading: { body, indent }, role }: Line): number {
    const code = body.charCodeAt(0)
    const isLetter = code >= 65 && code <= 122 && code !== 96 && code !== 92
    if (indent === 0 && (isLetter ? code === 100 && body.startsWith('diff ') : HUNK.test(body))) {
      this.#isInDiff = true
      return isLetter ? 0 : 0.5
    }
    if (this.#isInDiff && (indent > 0 || CHANGE.test(body))) return 1
    this.#isInDiff = false
    if (role === 'frame' || role === 'library' || role === 'runtime') return indent || 0.5
    return isLetter ? indent : indent + (BRANCHES.exec(body)?.[0].length ?? 0)
  }
}

/** The lines that a line stands under, the nearest first. */
export function headsOf(line: Line): Line[] {
  const heads: Line[] = []
  for (let { head } = line; head && heads.length < MAX_HEADS; head = head.head) if (head.pattern !== null) heads.push(head)
  return heads
}

/** The lines before or after `start`, as long as none is missing. A line with a prefix looks past other streams. */
export function* neighbours(lines: readonly Line[], start: Line, direction: 1 | -1, most: number, withBlanks = false): Generator<Line> {
  const { stream } = start.reading
  for (let away = direction, others = 0; most > 0 && others < MAX_LINES_OF_OTHER_STREAMS; away += direction) {
    const line = lines[start.index + away]
    if (line?.ordinal !== start.ordinal + away || line.part.stderr !== start.part.stderr) return
    others = stream && line.reading.stream !== stream ? others + 1 : 0
    if (others > 0) continue
    most--
    if (line.body || withBlanks) yield line
  }
}

/** The other lines of a line's record, the nearest first, and its first line. Among rows of one pattern, a line is a record by itself. */
export function recordOf(lines: readonly Line[], line: Line): { first?: Line; others: Line[] } {
  const [above, below] = ([-1, 1] as const).map((direction) => {
    const found: Line[] = []
    if (direction < 0 && HUNK.test(line.body)) return { found, isBounded: true }
    for (const other of neighbours(lines, line, direction, 2 * MAX_RECORD_LINES, true)) {
      if (other.body === '' || OPENS_RECORD.test(other.body) || CLOSES_RECORD.test(other.body) || HUNK.test(other.body)) return { found, isBounded: true }
      if (other.pattern === null) continue
      if (other.alwaysFolds || found.push(other) > MAX_RECORD_LINES) break
    }
    return { found, isBounded: false }
  }) as [Side, Side]
  const all = [...above.found, ...below.found].filter(({ pattern }) => pattern !== line.pattern || !line.isRepeat || line.head || CHANGE.test(line.body))
  if (above.isBounded && below.isBounded && above.found.length + below.found.length < MAX_RECORD_LINES) return { first: above.found.at(-1), others: all }
  const long = line.isLogged || line.head ? [] : longRecordAbove(lines, line)
  if (long.length > 0) return { first: long.at(-1), others: long.filter(({ pattern }) => pattern?.tellsApart) }
  const isUnder = (other: Line): boolean => other.head === line || (other.head !== undefined && isUnder(other.head))
  const body = below.found.filter(isUnder)
  const siblings = line.isRepeat || !line.head ? [] : [above.found[0], below.found[0]].filter((other): other is Line => other?.head === line.head)
  if (siblings.length > 0) return { others: [...siblings, ...body] }
  return { first: headerOf(lines, line), others: body.length > 0 || line.isLogged || !line.isRepeat ? body : [above, below].flatMap(({ found }) => inStep(line, found)) }
}

/** The lines above one in its paragraph, the nearest first, where the output repeats such paragraphs. */
function longRecordAbove(lines: readonly Line[], line: Line): Line[] {
  const above = [...neighbours(lines, line, -1, MAX_LONG_RECORD_LINES, true)]
  const record = above.slice(0, Math.max(0, above.findIndex(({ body }) => body === '')))
  return record.at(-1)?.isRepeat && new Set(record.map(({ pattern }) => pattern)).size > record.length / 2 ? record : []
}

/** The line above the rows that a line is one of, which names their columns. */
function headerOf(lines: readonly Line[], line: Line): Line | undefined {
  if (!line.isRepeat || line.isLogged) return undefined
  for (const other of neighbours(lines, line, -1, MAX_TABLE_LINES)) if (other.pattern !== null && other.pattern !== line.pattern) return other.isRepeat || other.index === line.index - 1 ? undefined : other
  return undefined
}

type Side = { found: Line[]; isBounded: boolean }

/** Without borders, a record is the neighbouring lines whose patterns are about as frequent as this line's. It ends where this pattern repeats. */
function inStep(line: Line, found: readonly Line[]): Line[] {
  const { count } = line.pattern!.all
  const end = found.findIndex(({ pattern }) => pattern === line.pattern || !pattern || Math.abs(pattern.all.count - count) > count / 5)
  return found.slice(0, Math.min(end < 0 ? Infinity : end, MAX_HEADS))
}
