// Notes each place where an output names a failed test or a diagnostic. count.ts decides how many failures those are.
import { captureOf } from '../../lines/read.ts'
import { EARLY_STOP } from '../../lines/report-rules.ts'
import { detach } from '../../text/lines.ts'
import { headsOf, neighbours } from '../records/heads.ts'
import type { Line } from '../records/line.ts'
import { type Block, messageLine, messageLines, parentLine, secondHeading } from './blocks.ts'

export type FailureSort = 'test' | 'error' | 'message' | 'warning'

export interface Failure {
  sort: FailureSort
  /** A test's name with its parameters. It is unsure where no rule captured it. */
  name: string
  isNameSure: boolean
  /** Whatever else tells it from a failure of the same name or message: its suite, package or function. */
  scope: string
  message: string
  /** Such as `TS2322`. */
  code: string
  file: string
  /** Its line and column in `file`, if it says. */
  line: string
  column: string
  /** A runner may name a test several times: as it fails, over its report, and in a closing list. These tell the ways apart, from coarse to fine. */
  forms: string[]
  /** Its first line in the output, and the others that it quotes. */
  numbers: number[]
}

/** Past this many, nothing is counted but the lines in each gap. */
const MAX_FAILURES = 20_000
const CAUSE_WORDS = 6
const MAX_SUITE_LINES = 8
const MAX_FUNCTION_LINES = 200

/** A part of a file's name: a character, or a bracketed word as in `app/(shop)/[id].ts`. */
const NAME = String.raw`(?:[\p{L}\p{N}_@.+~$%\-]|\([\w.\-]{1,40}\)(?=[\w./\\\-])|\[{1,2}[\w.\-]{1,40}\]{1,2}(?=[./\\]))`
const PATH = String.raw`(?:${NAME}|[/\\]){1,200}\.[A-Za-z]\w{0,6}`
/** A path may hold blanks only after its first slash, and where something marks its start. */
const PATH_WITH_BLANKS = String.raw`(?:[A-Z]:)?${NAME}{0,80}[/\\](?:${NAME}|[ /\\]){1,200}\.[A-Za-z]\w{0,6}`
const BEFORE_PATH = String.raw`(?<=^(?:--> |❯ |[Aa]t |In |\[\w+\] )?|[("]|, |file:\/\/|: (?=\/|[A-Z]:\\))`
/** What follows a slash or any word but these may be only the end of a path, and is not taken for one. */
const BEFORE_PLAIN_PATH = String.raw`(?<=^|[ "'\x60(\[<=:])(?<![/\\]\S{0,60}[ (\[]|(?<![\p{L}\d])(?!(?:at|in|from|on|file|[A-Z]+) )[\p{L}\d]{1,40} )`
const LOCATION = new RegExp(
  String.raw`(?:${BEFORE_PATH}(${PATH_WITH_BLANKS})|${BEFORE_PLAIN_PATH}((?:[A-Z]:)?${PATH}))(?::\[?|\((?=\d+(?:,\d+\)|\) ?:))|", line |,? line )(\d+)(?:[:,](\d+))?`,
  'u',
)
/** A line that is nothing but a path, as above a linter's rows, or a test's name that begins with its file. */
const LEADING_PATH = new RegExp(String.raw`^(?:${PATH_WITH_BLANKS}(?=$|::| > )|(?:${NAME}+ )*${PATH}(?=::)|${PATH}(?= > ))`, 'u')
/** A crash ends a run before it has tried every test. */
const CRASH = /^(?:Bail out!|panic: |fatal error: |Fatal Python error)|Segmentation fault/
const TEST_FILE = /test|spec/i
/** `TS2322`, `[-Wunused]`, `[arg-type]`, or ESLint's last column. */
const CODE = /(?<=^|[ [])[A-Z]{1,4}\d{3,5}(?=[\]: ])|(?<= \()[A-Z]{1,4}\d{3,5}(?=\)$)|(?<= \[)[-\w][\w=+,./-]{2,60}(?=\]$)|(?<= {2})@?[a-z][\w/-]{2,80}$|(?<= \()[a-z]+(?:-[a-z]+)+(?=\)$)/
const BEFORE_MESSAGE = /^(?:(?:\[\w+\] )?(?:\S*|\S*[/\\][^:(]*[:(][\d:,]*)[\d)\]](?::| -)? +)?(?:(?:(?:fatal )?error|warning)(?! [a-z]+ [a-z])|[✖⚠|])?:? */i
const AROUND_CODE = /^[\s:[\]*]+|(?<! ) +(?:\[\]|\(\))?$/g
const QUOTED = /(?<!\w)['`‘"][^'`’" ]{0,80}['`’"]/g
const VALUES = /[[{(<].*[\]})>]/
const PLAIN_WORD = /(?<![\w/.\\-])\p{L}+(?![\w/\\-]|\.\w)|\w*(?:Error|Exception)\b/gu
const FUNCTION = /: In (?:\w+ ){0,3}(?:function|constructor|destructor) |: At (?:top level|global scope)/

/** A message's first plain words, which failures of one cause share whatever names and values they hold. */
export function causeOf(message: string): string {
  const words = message.replace(BEFORE_MESSAGE, '').replace(QUOTED, '').replace(VALUES, '').match(PLAIN_WORD) ?? []
  return words.slice(0, CAUSE_WORDS).join(' ')
}

export const codeOf = ({ rule, lines }: Block): string => (rule.diagnostic && CODE.exec(lines[0]!.body)?.[0]) || ''

function locationIn(line: Line | undefined): { file: string; line: string; column: string } | undefined {
  const match = line && /\.[A-Za-z]\w{0,6}(?:[:(]|"?,? line )/.test(line.body) && LOCATION.exec(line.body)
  return match ? { file: (match[1] ?? match[2]!).replace(/^\/\/(?=\/)/, ''), line: match[3]!, column: match[4] ?? '' } : undefined
}

/** The frame in the project's own code that says most: a test's, or else the first. */
export function ownFrame({ lines }: Block): Line | undefined {
  const located = lines.filter((line) => line.role !== 'library' && line.role !== 'runtime' && line.role !== 'quote' && locationIn(line))
  return located.find((line) => TEST_FILE.test(locationIn(line)!.file)) ?? located[0]
}

/** What one output says of its failures. */
export class Failures {
  readonly all: Failure[] = []
  /** The lines in which the tool counts for itself. */
  readonly totals: string[] = []
  stoppedEarly = false
  /** Some lines open with a location but are no diagnostics that the table knows, so a count of messages might fall short. */
  hasOtherMessages = false
  #isInClosingList = false
  /** How many of `all` belong to a package that has been named. */
  #scoped = 0
  /** The ordinal of the last line that has been noted. */
  #reached = -1

  get areTooMany(): boolean {
    return this.all.length >= MAX_FAILURES || this.totals.length >= MAX_FAILURES
  }

  /** Notes the blocks and the totals among `reports` that begin before `end` and were not noted before. */
  note(lines: readonly Line[], reports: readonly Line[], blocks: readonly Block[], end: number): void {
    const blockAt = new Map(blocks.map((block) => [block.lines[0], block]))
    for (const line of reports.filter(({ index, ordinal }) => ordinal > this.#reached && index < end)) {
      if (this.areTooMany) return
      const { role, body, report, ordinal } = line
      const block = blockAt.get(line)
      this.#reached = ordinal
      this.#isInClosingList = report!.opens === 'failures' || (this.#isInClosingList && role !== 'summary' && role !== 'command')
      this.stoppedEarly ||= EARLY_STOP.test(body) || CRASH.test(body)
      this.hasOtherMessages ||= block?.rule.role === 'hint' && !block.rule.diagnostic && /^\S+\.\w+:\d+:? /.test(body)
      const failure = block && (block.rule.role === 'test' ? describeTest(lines, block, this.#isInClosingList) : describeDiagnostic(lines, block))
      for (let times = 0; times <= Math.min(line.copies, MAX_FAILURES); times++) {
        if (failure) this.all.push({ ...failure })
        else if (role === 'summary' || role === 'tally' || role === 'exit' || role === 'warning') this.totals.push(detach(body))
      }
      const scope = role === 'summary' && captureOf(report!, body).captured
      if (!scope) continue
      for (const each of this.all.slice(this.#scoped)) {
        // A file that is named without its folder is its package's.
        const file = each.file === '' || /[/\\]/.test(each.file) ? each.file : detach(`${scope}/${each.file}`)
        Object.assign(each, { file, scope: detach(`${each.scope} ${scope}`), numbers: [...each.numbers, line.number] })
      }
      this.#scoped = this.all.length
    }
  }
}

function describeTest(lines: readonly Line[], block: Block, isInClosingList: boolean): Failure {
  const [first] = block.lines as [Line]
  const heading = secondHeading(block)
  const { regex, captured = heading?.body.replace(/ \[\S+:\d+\]:$/, '') } = captureOf(block.rule, first.body)
  // Mocha gives the suites one below the other, and ends the test's own name with a colon.
  const below = /^\d/.test(first.body) && !first.body.endsWith(':') ? [...neighbours(lines, first, 1, MAX_SUITE_LINES)] : []
  const named = below.slice(0, below.findIndex(({ body }) => body.endsWith(':')) + 1)
  const rest = named.every(({ reading }, at) => reading.indent > (named[at - 1] ?? first).reading.indent) ? named : []
  const name = [captured ?? first.body, ...rest.map(({ body }) => body)].join(' ').replace(/:$/, '')
  const [frame, told] = [ownFrame(block), messageLine({ ...block, lines: block.lines.filter((line) => !rest.includes(line)) })]
  // A line that only names a failed test may have the message after a dash.
  const message = told === first ? (/^ - (.*)/.exec(first.body.split(name)[1] ?? '')?.[1] ?? '') : told.body.replace(/^(?:E|→|error:|\S+:\d+:) +/, '')
  const mark = first.body.slice(0, Math.max(0, first.body.indexOf(captured ?? ''))).replace(/[\d\s_]+/g, '')
  const form = `${regex?.source} ${isInClosingList}`
  const suites = headsOf(first).filter(({ role }) => role !== 'summary' && role !== 'tally' && !isInClosingList)
  return detached({
    sort: 'test', name, message, code: '', line: '', column: '',
    isNameSure: captured !== undefined && (block.rule.bias ?? 0) >= 0,
    scope: [first.reading.stream, ...suites.map(({ body }) => body.replace(/ \([\d.]+ ?m?s\)$/, ''))].join(' ').trim(),
    file: LEADING_PATH.exec(name)?.[0] ?? '',
    ...(LEADING_PATH.test(name) ? undefined : locationIn(frame)),
    forms: [`${regex?.source}`, form, `${form} ${mark}`, `${form} ${mark} ${block.detailed}`, `${form} ${first.reading.indent > 0}`],
    numbers: [first, ...rest, heading, frame, told].flatMap((line) => line?.number ?? []),
  })
}

function describeDiagnostic(lines: readonly Line[], block: Block): Failure | undefined {
  const { rule, lines: [first] } = block as Block & { lines: [Line] }
  const heading = secondHeading(block)
  if (!rule.diagnostic && !heading) return undefined
  const [told, code] = [messageLines(block), codeOf(block)]
  const where = heading ?? (locationIn(first) ? first : parentLine(lines, block))
  const [, line = '', column = ''] = /^(\d+):(\d+)/.exec(first.body) ?? []
  const inFunction = first.body.includes(': ') && /\.[ch]/.test(first.body) ? functionAbove(lines, first) : undefined
  return detached({
    sort: rule.role === 'hint' ? 'message' : (rule.role as FailureSort), name: '', isNameSure: true, code, forms: [''],
    // All that stands before the line's number tells two files apart, even where their paths cannot be read.
    scope: `${first.reading.stream} ${inFunction?.body ?? ''} ${/^.*?\.\w+(?=[:(]\[?\d)/.exec(where?.body ?? '') ?? ''}`,
    message: told.map(({ body }) => body.replace(BEFORE_MESSAGE, '')).join(' ').replace(code && CODE, '').replace(AROUND_CODE, '').replace(/ {2,}/g, ' '),
    ...(locationIn(where) ?? { file: LEADING_PATH.exec(where?.body ?? '')?.[0] ?? '', line, column }),
    numbers: [first, where, ...told].flatMap((each) => each?.number ?? []),
  })
}

/** A C compiler names the function once, above the first of its diagnostics. */
function functionAbove(lines: readonly Line[], first: Line): Line | undefined {
  const file = first.body.slice(0, first.body.indexOf(':', 2) + 1)
  for (const line of neighbours(lines, first, -1, MAX_FUNCTION_LINES)) {
    if (line.body.startsWith(`${file} `) && FUNCTION.test(line.body)) return line
    if (line.isRoutine || (line.report?.diagnostic && !line.body.startsWith(file))) break
  }
  return undefined
}

function detached(failure: Failure): Failure {
  for (const key of ['name', 'scope', 'message', 'code', 'file'] as const) failure[key] = detach(failure[key])
  return failure
}
