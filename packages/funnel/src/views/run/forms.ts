import { anyOf } from './any-of.ts'

/**
 * What a line is, where it reports no failure itself:
 * - `routine` lines end a block, and are never evidence, whatever words they hold.
 * - `command` lines start a step.
 * - `frame`, `library`, `quote` and `detail` lines continue a block. Of these, only a `detail` can have a signal.
 */
export type Form = 'routine' | 'command' | 'library' | 'frame' | 'quote' | 'detail' | 'other'

export interface FormRow {
  name: string
  form: Form
  /** Tried on a line without its prefix and indentation. */
  pattern: RegExp
  example: string
}

export const PROGRESS_BAR = /[█▓▒░]{4}|━{8}.{0,60}\d[%/]|\[[=#>][=#> .-]{9,99}\] {0,3}\d|% ?[[|][=#> .-]{9,99}[\]|]/

export const PROGRESS_STEP = anyOf(
  /^(?:Download(?:ing|ed)|Compiling|Installing|Fetching|Collecting|Unpacking|Building|Checking|Setting up)\b(?!.{0,250}(?:[Ff]ailed|FAIL|rror(?::|$)|ERROR))/,
  /^Running [\w.$]+$/,
)

/** Rows that a line's first few characters settle. Their patterns have no `^`: they are tried where the text starts. */
const ROUTINE_OPENINGS: readonly Omit<FormRow, 'form'>[] = [
  {
    name: 'passing test',
    example: '✓ throws an error on an empty cart',
    pattern: anyOf(
      /[✓✔√○↓﹣▶]|ok(?:$|\s(?!=|:=))|PASS(?:ED)?\b|Passed \S{1,200} \[|\(pass\)|# (?:Subtest|Starting)|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)/,
      /\[ {0,7}(?:OK|RUN|PASS(?:ED)?|\+|通过|成功) {0,7}\](?!.{0,250} (?:FAIL|ERR))|Test [Cc]ase .{1,250} (?:passed|started)/,
    ),
  },
  {
    name: 'step of an install',
    example: 'Get:4 stable/main amd64 libgpg-error0',
    pattern: anyOf(
      /Download(?:ing|ed)(?: from [\w.-]{1,40})?: http|Get:\d|Selecting prev|Preparing to|Requirement already|Receiving obj|Resolving del/,
      /Progress[: ]{1,2}[(\dr]|\[ {0,2}\d{1,3}%\] (?:Buil|Link)/,
    ),
  },
  {
    name: 'marker for a log viewer',
    example: 'section_end:1700000000:build',
    pattern: /[a-z]{1,10}_(?:(?:time|fold):)?(?:start|end):[\w.:=,-]{1,200}(?:$|\r)|(?:##\[|::)(?:endgroup|debug)/,
  },
]

const ROUTINE_OPENING = new RegExp(ROUTINE_OPENINGS.map(({ pattern }) => pattern.source).join('|'), 'y')

/** Whether a raw line is routine by what stands at `from`, which spares the search for cues. */
export function opensAsRoutine(raw: string, from: number): boolean {
  ROUTINE_OPENING.lastIndex = from
  return ROUTINE_OPENING.test(raw)
}

/** The first row that matches a line gives its form. */
export const FORMS: readonly FormRow[] = [
  ...ROUTINE_OPENINGS.map(({ name, example, pattern }): FormRow => ({ name, form: 'routine', example, pattern: new RegExp(`^(?:${pattern.source})`) })),
  {
    name: 'progress', form: 'routine',
    example: 'Compiling thiserror v2.0.3',
    pattern: PROGRESS_STEP,
  },
  {
    name: 'test that starts', form: 'routine',
    example: 'Start  13: fails_on_refund',
    pattern: /^Start {1,9}\d{1,6}: |^\* (?:doc)?test .{1,280}\[L#\d/,
  },
  {
    name: 'progress bar', form: 'routine',
    example: '[=====>    ] 52%',
    pattern: PROGRESS_BAR,
  },
  {
    name: 'debug record', form: 'routine',
    example: 'DEBUG cache lookup failed',
    pattern: /^(?:time="[^"]{1,40}" )?(?:\[?(?:DEBUG|TRACE)\b|\[(?:debug|trace)\]|level=(?:debug|trace))/,
  },
  {
    name: 'command', form: 'command',
    example: '$ npm test',
    pattern: /^(?:\$ |##\[(?:group|section|command)\]|::group::|\[command\]|Step \d+\/)/,
  },
  {
    name: 'library frame', form: 'library',
    example: 'at Test.run (node:internal/test_runner/test:1432:25)',
    pattern: anyOf(
      /^(?:at |File "|from |[❯#]|\d{1,3}: |[\w.<>]{1,60} \().{0,200}?(?:node_modules|node:|-packages\/|\/lib\/python|\/gems\/|\/rustc\/|\(internal\/)/,
      /^at (?:javax?\.|jdk\.|sun\.|org\.(?:junit|apache\.maven|gradle)|scala\.|System\.|[\w.<> ]{1,60} \((?:<anonymous>|native))/,
      /^\d{1,3}: (?:std|core)::|^\S{0,200}\/(?:gems|\w{4}-packages)\/\S{1,200}:\d+: ?in \S+$/,
    ),
  },
  {
    name: 'stack frame', form: 'frame',
    example: 'at total (src/cart.js:12:5)',
    pattern: anyOf(
      /^(?:[Aa]t \S|File "|from \S{1,200}:\d|#\d{1,3} {1,3}(?:0x|\/)|❯ |--> |goroutine \d|[Ss]tack ?(?:back)?trace)/,
      /^During handling of the above|^The above exception was/,
      /^\S{1,250}:\d{1,6}(?::? ?in [^:]{1,99}|:\d{1,4}| \+0x\w+|:|: (?:Failed|\w{1,60}(?:Error|Exception|Warning)))?$/,
    ),
  },
  {
    name: 'source excerpt or added line', form: 'quote',
    example: '> 12 |   throw new Error(message)',
    pattern: /^(?:(?:> {0,4})?\d{1,6} {0,2}[|│]|> {3}|\+(?![-+=]{3}))/,
  },
  {
    name: 'marker, diff or compared value', form: 'detail',
    example: 'Expected: 3',
    pattern: anyOf(
      /^(?:[|│]|[\^~]{1,300}(?: |$)|E {2}|E$|-(?![-+=]{3})|@@ |\? )/,
      /^(?:[Ee]xpect(?:ed|ing)|[Aa]ctual|[Rr]eceived|[Gg]ot|[Ww]ant|left|right|symbol|location|Reason|note|help|hint) {0,4}:/,
    ),
  },
  {
    name: 'failure, whatever its last word', form: 'other',
    example: '✕ answers 200 OK (3 ms)',
    pattern: /^(?:[✕✖✗✘×❌●]|not ok|FAIL|\d{1,4}\) |\W{0,3}(?:[Ee]rror|ERROR|fatal|panic)\b|\S{1,200}(?:Error|Exception|: error)\b[: [])/,
  },
  {
    name: 'test that ends well', form: 'routine',
    example: 'test_fails_on_refund (CartTest) ... ok',
    pattern: anyOf(
      /[ .](?:ok|OK|PASS(?:ED)?|SKIPPED|XFAIL|STARTED|Passed|通过|成功)(?:$| {1,99}[[(]| {1,9}[\d.]+ sec)(?<!(?:\w\.|[=,] |return |not |be |got )\w+)/,
      /\.\.\. (?:passed|ignored|skipped|expected failure)/,
    ),
  },
]

export function formOf(body: string): Form {
  for (const { pattern, form } of FORMS) if (pattern.test(body)) return form
  return 'other'
}
