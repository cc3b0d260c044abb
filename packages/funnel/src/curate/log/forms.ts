/**
 * What a line is, where it reports no failure itself:
 * - `routine` lines end a block, and are never evidence, whatever words they hold.
 * - `command` lines start a step.
 * - `frame`, `library` and `detail` lines continue a block.
 */
export type Form = 'routine' | 'command' | 'library' | 'frame' | 'detail' | 'other'

export interface FormRow {
  name: string
  form: Form
  /** Tried on a line without its prefix and indentation. */
  pattern: RegExp
  example: string
}

export const PROGRESS_BAR = /[█▓▒░]{4}|━{8}.{0,60}\d[%/]|\[[=#>][=#> .-]{9,99}\] {0,3}\d|\d% ?[[|][=#> .-]{9,99}[\]|]/

/** The first row that matches a line gives its form. */
export const FORMS: readonly FormRow[] = [
  {
    name: 'passing test',
    form: 'routine',
    pattern: /^(?:[✓✔√○↓﹣▶]|ok\b|PASS\b|Passed \S{1,200} \[|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|\[ {0,7}(?:OK|RUN|PASS(?:ED)?|\+) {0,7}\]|# (?:Subtest|Starting)|\(pass\)|Test [Cc]ase .{1,250} (?:passed|started))/,
    example: '✓ throws an error on an empty cart',
  },
  {
    name: 'test that ends well',
    form: 'routine',
    pattern: /[ .](?:ok|OK|PASS(?:ED)?|SKIPPED|XFAIL|STARTED|Passed|ignored|skipped|通过|成功)(?<![\d,] ?(?:ignored|skipped))(?:$| {1,99}[[(]| {1,9}[\d.]+ sec)/,
    example: 'test_fails_on_refund (CartTest) ... ok',
  },
  {
    name: 'progress',
    form: 'routine',
    pattern: /^(?:(?:Download(?:ing|ed)|Compiling|Installing|Fetching|Collecting|Unpacking|Selecting|Preparing to|Setting up|Running|Receiving|Resolving|Using|Requirement already|Checking|Building|Copying|Progress)\b(?!.{0,250}(?:[Ff]ailed|FAILED|[Ee]rror:))|Get:\d|\[ {0,2}\d{1,3}%\])/,
    example: 'Compiling thiserror v2.0.3',
  },
  { name: 'progress bar', form: 'routine', pattern: PROGRESS_BAR, example: '[=====>    ] 52%' },
  {
    name: 'marker for a log viewer',
    form: 'routine',
    pattern: /^(?:\w{1,20}_(?:time|fold):(?:start|end):|section_(?:start|end):|(?:##\[|::)(?:endgroup|debug))/,
    example: 'section_end:1700000000:build',
  },
  { name: 'command', form: 'command', pattern: /^(?:\$ |##\[(?:group|section|command)\]|::group::|\[command\]|> Task |Step \d+\/)/, example: '$ npm test' },
  {
    name: 'library frame',
    form: 'library',
    pattern: /^(?:at |File "|from |[❯#]|\d{1,3}: |\/|[\w.<> ]{1,60} \().{0,200}(?:node_modules|node:|site-packages|dist-packages|\/lib\/python|\/gems\/|\/rustc\/|\binternal\/)|^at (?:java\.|javax\.|jdk\.|sun\.|org\.(?:junit|apache\.maven|gradle)|scala\.|System\.|[\w.<> ]{1,60} \((?:<anonymous>|native|\w+\.js:))|^\d{1,3}: (?:std|core)::/,
    example: 'at Test.run (node:internal/test_runner/test:1432:25)',
  },
  {
    name: 'stack frame',
    form: 'frame',
    pattern: /^(?:[Aa]t \S|File "|from \S{1,200}:\d|#\d{1,3} {1,3}(?:0x|\/)|❯ |--> |goroutine \d|[Ss]tack ?(?:back)?trace|\S{1,250}:\d{1,6}:? ?in |\S{1,250}:\d{1,6}(?::\d{1,4})?(?: \+0x\w+)?$)/,
    example: 'at total (src/cart.js:12:5)',
  },
  {
    name: 'excerpt, diff or compared value',
    form: 'detail',
    pattern: /^(?:(?:> {0,4})?\d{0,6} {0,2}[|│]|[\^~]+(?: |$)|E {2,}|E$|> {3}|[-+](?![-+=]{3})|@@ |\? |(?:[Ee]xpect(?:ed|ing)|[Aa]ctual|[Rr]eceived|[Gg]ot|[Ww]ant|left|right|symbol|location|Reason|note|help|hint) {0,4}:)/,
    example: '> 12 |   expect(total).toBe(3)',
  },
]

export function formOf(body: string): Form {
  return FORMS.find((row) => row.pattern.test(body))?.form ?? 'other'
}
