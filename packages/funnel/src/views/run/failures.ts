import { detach } from '../../text/lines.ts'
import { type Block, messageLine, parentLine, secondHeading } from './blocks.ts'
import type { Line } from './line.ts'

/** What a digest counts. A runner may both name a failed test and report on it, so the two are counted apart. */
const SORTS = ['report', 'name', 'error', 'message', 'warning'] as const
export type FailureSort = (typeof SORTS)[number]

export interface Failure {
  /** The same from run to run, whatever its line number and timing. */
  id: string
  name: string
  message: string
  rule: string
  file: string
  /** Its line in `file`, if it says. */
  place: string
  /** Its line in the output. */
  number: number
}

export interface Tally {
  count: number
  /** The first `MAX_LISTED`. */
  failures: Failure[]
  byFile: Map<string, number>
  byCause: Map<string, { count: number; failures: Failure[] }>
}

/** Past this many failures, causes or files, the total alone is kept. */
export const MAX_LISTED = 2000
const CAUSE_WORDS = 6
const TEXT_CHARS = 160

const LOCATION = /(?<![\w@./\\-])((?:[A-Z]:)?[\w@./\\-]{0,200}\w\.[A-Za-z]\w{0,6})(?::\[?|\(|", line |,? line )(\d+)/
const PATH = /(?<![\w@./\\-])(?:[\w@.-]*[/\\][\w@./\\-]{0,200}\.[A-Za-z]\w{0,6}\b|[\w.-]{1,99}\.[a-z]{1,4}(?=$|::| > ))/
const TEST_FILE = /test|spec/i
/** `TS2322`, `[-Wunused]`, `[arg-type]`, or ESLint's last column. */
const RULE = /(?<=^|[ [])[A-Z]{1,4}\d{3,5}(?=[\]: ])|(?<= \[)[-\w][\w=+,./-]{2,60}(?=\]$)|(?<= {2})@?[a-z][\w/-]{2,80}$|(?<= \()[a-z]+(?:-[a-z]+)+(?=\)$)/
const BEFORE_MESSAGE = /^(?:(?:\[\w+\] )?\S*[\d)\]](?::| -)? +)?(?:(?:fatal )?error|warning|[✖⚠])?:? */i
const AROUND_RULE = /^[\s:[\]*]+|(?<! ) +(?:\[\]|\(\))?$/g
const QUOTED = /(?<!\w)['`‘"][^'`’" ]{0,80}['`’"]/g
const VALUES = /[[{(<].*[\]})>]/
const PLAIN_WORD = /(?<![\w/.\\-])\p{L}+(?![\w/\\-]|\.\w)|\w*(?:Error|Exception)\b/gu
/** What changes in a test's name when others come and go, or when it runs again. */
const UNSTABLE = /^(?:not ok )?\d+\)? |^\d+\/\d+ |\(?\[?\d[\d.]* ?(?:ms|s|sec)\b[\])]?|:\d+|\[ *\d+%\]|[_=-]{3,}|(?<=^FAILED \S+) - .*/g

/** A message's first plain words, which failures of one cause share whatever names and values they hold. */
export function gistOf(message: string): string {
  const words = message.replace(BEFORE_MESSAGE, '').replace(QUOTED, '').replace(VALUES, '').match(PLAIN_WORD) ?? []
  return words.slice(0, CAUSE_WORDS).join(' ')
}

export const ruleOf = ({ pattern, lines }: Block): string => (pattern.diagnostic && RULE.exec(lines[0]!.body)?.[0]) || ''

/** The frame in the project's own code that says most: a test's, or else the first. */
export function ownFrame({ lines }: Block): Line | undefined {
  const located = lines.filter(({ role, body }) => role !== 'library' && role !== 'runtime' && role !== 'quote' && LOCATION.test(body))
  return located.find(({ body }) => TEST_FILE.test(LOCATION.exec(body)![1]!)) ?? located[0]
}

function sortOf(block: Block): FailureSort | undefined {
  const { role, diagnostic } = block.pattern
  if (role === 'test') return block.detailed && ownFrame(block) ? 'report' : 'name'
  if (!diagnostic && !secondHeading(block)) return undefined
  return role === 'hint' ? 'message' : role
}

/** Counts the failed tests and the diagnostics of a whole output, each once. */
export class Failures {
  readonly tallies = new Map<FailureSort, Tally>()
  readonly #previous: Set<string> | undefined
  /** Each failure's exact words, since a runner may print them all again at its end. */
  readonly #printed = new Set<string>()
  readonly #uses = new Map<string, number>()

  constructor(previous: readonly string[] | undefined) {
    this.#previous = previous && new Set(previous)
  }

  add(lines: readonly Line[], block: Block): void {
    const sort = sortOf(block)
    const first = block.lines[0]!
    if (!sort || first.failure) return
    const failure = describe(lines, block)
    const printed = `${sort} ${failure.id} ${failure.place} ${block.pattern.role === 'test' ? '' : first.body}`
    first.failure = 'old'
    if (this.#printed.has(printed)) return
    if (!this.tallies.has(sort)) this.tallies.set(sort, { count: 0, failures: [], byFile: new Map(), byCause: new Map() })
    const tally = this.tallies.get(sort)!
    if (tally.count++ < MAX_LISTED) this.#list(tally, failure, sort, printed)
    if (this.#previous?.has(failure.id) === false) first.failure = 'new'
    const { byFile, byCause } = tally
    if (byFile.has(failure.file) || byFile.size < MAX_LISTED) byFile.set(detach(failure.file), (byFile.get(failure.file) ?? 0) + 1)
    const key = failure.rule || gistOf(failure.message)
    if (!byCause.has(key) && byCause.size < MAX_LISTED) byCause.set(detach(key), { count: 0, failures: [] })
    const cause = byCause.get(key)
    if (cause && (cause.count++ === 0 || tally.count <= MAX_LISTED)) cause.failures.push(failure)
  }

  #list(tally: Tally, failure: Failure, sort: FailureSort, printed: string): void {
    this.#printed.add(detach(printed))
    // The same message may stand at several places of one file.
    const uses = this.#uses.get(sort + failure.id) ?? 0
    this.#uses.set(sort + failure.id, uses + 1)
    if (uses > 0) failure.id += ` #${uses + 1}`
    tally.failures.push(failure)
  }

  /** The tallies that together count each failure once. Reports stand for the tests, unless most have none. */
  counted(): [FailureSort, Tally][] {
    const [reports = 0, names = 0] = [this.tallies.get('report')?.count, this.tallies.get('name')?.count]
    const doubled = 3 * reports >= names ? 'name' : 'report'
    return SORTS.flatMap((sort) => (sort !== doubled && this.tallies.has(sort) ? [[sort, this.tallies.get(sort)!]] : []))
  }

  /** What a later run is compared with. Undefined where the failures are too many to list. */
  identified(): Failure[] | undefined {
    const tallies = this.counted().flatMap(([sort, tally]) => (sort === 'warning' ? [] : tally))
    return tallies.some(({ count }) => count > MAX_LISTED) ? undefined : tallies.flatMap(({ failures }) => failures)
  }
}

function describe(lines: readonly Line[], block: Block): Failure {
  const first = block.lines[0]!
  const isTest = block.pattern.role === 'test'
  const heading = secondHeading(block)
  const name = `${first.body} ${isTest ? (heading?.body ?? '') : ''}`.replace(UNSTABLE, '').trim()
  const where = (isTest ? ownFrame(block) : LOCATION.test(first.body) ? first : (heading ?? parentLine(lines, block)))?.body ?? first.body
  const [, located, place = /^\d+(?=:\d)/.exec(first.body)?.[0] ?? ''] = LOCATION.exec(where) ?? []
  // Of a `file:///` URL, the match has the slashes.
  const file = located?.replace(/^\/\/(?=\/)/, '') ?? PATH.exec(where)?.[0] ?? ''
  const rule = ruleOf(block)
  const short = (text: string): string => detach(text.replace(/ {2,}/g, ' ').slice(0, TEXT_CHARS))
  const message = short(isTest ? messageOfTest(block) : first.body.replace(BEFORE_MESSAGE, '').replace(rule && RULE, '').replace(AROUND_RULE, ''))
  const id = detach(`${first.reading.stream} ${file} ${isTest ? short(name) : `${rule} ${message}`}`.trim())
  return { id, name: isTest ? short(name) : '', message, rule: detach(rule), file: detach(file), place: detach(place), number: first.number }
}

/** A line that only names a failed test may have the message after a dash. */
function messageOfTest(block: Block): string {
  const line = messageLine(block)
  return line === block.lines[0] ? (/ - (.*)/.exec(line.body)?.[1] ?? '') : line.body.replace(/^(?:E|→|\S+:\d+:) +/, '')
}
