import type { Rule } from './types.ts'

/** A line that opens like this is a failure, whatever its last word. */
const NO_FAILURE = /(?<!^(?:[✕✖✗✘×❌●]|not ok|FAIL|E {2}|[Ee]xpected|\d{1,4}\) |\W{0,3}(?:[Ee]rror|ERROR|fatal|panic)\b|\S{1,200}(?:Error|Exception|: error)\b[: []).*)/
const NO_FAILED_STEP = /(?!.{0,250}(?:[Ff]ailed|FAIL|rror(?::|$)|ERROR|[Ww]arning:))/

/** In Python's traceback, the exception below this line is the one that was not handled. */
export const NEXT_EXCEPTION = /^(?:During handling of the above|The above exception was)/

const joined = (...parts: RegExp[]): RegExp => new RegExp(parts.map(({ source }) => source).join(''))

/** The first part of the table: lines that report nothing themselves, whatever words they hold. */
export const ROUTINE_RULES: readonly Rule[] = [
  { name: 'skipped test', role: 'skip', isGeneral: true, cases: [
    [/^(?:[○↓﹣]|--- SKIP|ok .{0,250}# (?:SKIP|skip))|(?:^|[ .[])SKIPPED(?:$| +[[(\]])(?<!^> Task .*)|\.\.\. (?:ignored|skipped)/, '--- SKIP: TestLive (0.00s)'],
  ] },
  { name: 'passing test', role: 'pass', cases: [
    [/^[✓✔√▶]/, '✓ throws an error on an empty cart'],
    [/^ok(?:$|:? (?!=|:=| *\t)|\t)/, 'ok 3 - fails on a refund'],
    [/^(?:PASS(?:ED)?\b|Passed \S{1,200} \[|\(pass\)|\[ok\]: )/, 'PASS test/errors.test.js'],
    [/^(?:# (?:Subtest|Starting)|--- PASS|=== (?:RUN|PAUSE|CONT|NAME))/, '=== RUN   TestError'],
    [/^\[ {0,7}(?:OK|RUN|PASS(?:ED)?|\+|通过|成功) {0,7}\](?!.{0,250} (?:FAIL|ERR|\d+ tests?\.))/, '[       OK ] Cart.Fails (0 ms)'],
    [/^(?:Start {1,9}\d{1,6}: |\* (?:doc)?test .{1,280}\[L#\d)/, 'Start  13: fails_on_refund'],
    [/^(?:\S{1,200} [.sxXFE]{1,200}|[.sxXFES]{1,200}) +(?:\[ *\d+%\]|\d+ \/ \d+ \( *\d+%\))$/, 'tests/test_errors.py ..s.   [ 40%]'],
    [/^\.{4}[.sSFE*]*$/, '......F...'],
  ] },
  { name: 'marker for a log viewer', role: 'noise', cases: [
    [/^[a-z]{1,10}_(?:time:|fold:)?(?:start|end):[\w.:=,-]{1,200}$/, 'section_end:1700000000:build'],
    [/^(?:##\[|::)(?:endgroup|debug)/, '##[endgroup]'],
  ] },
  { name: 'progress bar', role: 'noise', isGeneral: true, cases: [
    [/[█▓▒░]{4}|━{8}.{0,60}\d[%/]/, '████████░░ 80/100'],
    [/\[[=#>][=#> .-]{9,99}\] {0,3}\d|% ?[[|][=#> .-]{9,99}[\]|]/, '[=====>    ] 52%'],
    [/^(?:remote: )?(?:Receiving|Resolving|Counting|Compressing|Enumerating) (?:objects|deltas):/, 'Receiving objects: 100% (9/9), done.'],
  ] },
  { name: 'step of an install', role: 'pass', cases: [
    [/^(?:Get:\d|Hit:\d|Selecting prev|Preparing to|Requirement already|Using cached|go: downloading)/, 'Get:4 stable/main amd64 libgpg-error0'],
  ] },
  { name: 'build step', role: 'step', cases: [
    [joined(/^(?:Download(?:ing|ed)|[Cc]ompiling|Installing|Fetching|Collecting|Unpacking|Building|Linking|Checking|Setting up)\b/, NO_FAILED_STEP), 'Compiling thiserror v2.0.3'],
    [joined(/^\[ {0,3}\d{1,5}(?:%|\/\d{1,5}| of \d{1,5})\] (?:Buil|Link|Compil|Generat)/, NO_FAILED_STEP), '[ 42%] Built target errors'],
    [/^(?:-- (?:Detecting|Check for|Looking for|Performing Test) |checking (?!.{0,250}error:).{1,250}\.\.\. )/, 'checking for error.h... yes'],
    [/^(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|libtool: \w+:) (?:.{0,300} )?-[coID]/, 'cc -Werror -c src/error.c'],
    [/^(?:Running [\w$]+\.[\w.$]+|> Task :\S+(?: [A-Z]+-[A-Z-]+| SKIPPED)?|#\d+ (?:DONE [\d.]+s|CACHED))$/, '> Task :app:jar UP-TO-DATE'],
  ] },
  { name: "part of PowerShell's error record", role: 'boilerplate', cases: [
    [/^(?:\+ (?:CategoryInfo|FullyQualifiedErrorId) +:|(?:Line|行) \|$)/, '+ CategoryInfo          : NotSpecified'],
  ] },
  { name: 'debug record', role: 'record', isGeneral: true, cases: [
    [/^(?:time="[^"]{1,40}" )?(?:\[?(?:DEBUG|TRACE)\b|\[(?:debug|trace)\]|level=(?:debug|trace))/, 'DEBUG cache lookup failed'],
  ] },
  { name: 'command', role: 'command', cases: [
    [/^\$ /, '$ npm test'],
    [/^(?:##\[group\]Run |##\[section\]Starting|Step \d+\/\d+ :)/, '##[group]Run npm test'],
  ] },
  { name: 'frame in the runtime', role: 'runtime', cases: [
    [/^(?:at .{0,200}(?:node:|\(internal\/|\/rustc\/)|(?:[\w.<>]{1,60} \()?node:\w+[/:]|\d{1,3}: (?:std|core)::)/, 'at Test.run (node:internal/test:14:25)'],
  ] },
  { name: 'library frame', role: 'library', cases: [
    [/^(?:at |(?:\(\w{1,9}\) )?File "|from |[❯#]|\d{1,3}: |[\w.<>]{1,60} \().{0,200}?(?:node_modules|-packages\/|\/lib\/python|\/gems\/)/, 'at run (node_modules/mocha/runner.js:14:25)'],
    [/^at (?:javax?\.|jdk\.|sun\.|org\.(?:junit|apache\.maven|gradle)|scala\.|System\.|[\w.<> ]{1,60} \((?:<anonymous>|native))/, 'at org.junit.Assert.fail(Assert.java:89)'],
    [/^\S{0,200}\/(?:gems|\w{4}-packages)\/\S{1,200}:\d+: ?in \S+$/, 'lib/site-packages/pluggy/hooks.py:5: in call'],
  ] },
  { name: "a test's particulars", role: 'runtime', cases: [
    [/^(?:duration_ms: [\d.]+|type: '\w+'|failureType: '\w+'|---|\.\.\.)$/, 'duration_ms: 0.52'],
  ] },
  { name: 'stack frame', role: 'frame', isGeneral: true, cases: [
    [/^(?:[Aa]t \S|by 0x|(?:\(\w{1,9}\) )?File "|from \S{1,200}:\d|#\d{1,3} {1,3}(?:0x|\/)|❯ |--> |goroutine \d|location: '|[Ss]tack ?(?:back)?trace)/, 'at total (src/cart.js:12:5)'],
    [NEXT_EXCEPTION, 'During handling of the above exception, another exception occurred:'],
    [/^(?:# )?\S{1,250}[A-Za-z>)]:\d{1,6}(?::? ?in (?:[^:]{1,99}|[`'][^']{1,99}')|:\d{1,4}| \+0x\w+|:|: (?:Failed|\w{1,60}(?:Error|Exception|Warning)))?$/, 'tests/test_cart.py:12: KeyError'],
  ] },
  { name: 'source excerpt', role: 'quote', isGeneral: true, cases: [
    [/^(?:(?:> {0,4})?\d{1,6} {0,2}[|│]|> {3})/, '> 12 |   throw new Error(message)'],
    [/^(?:Failure\/Error:|error: \|-$)/, 'Failure/Error: expect(total).to eq(3)'],
  ] },
  { name: 'added line', role: 'detail', isGeneral: true, cases: [
    [/^\+(?![-+=]{3})/, '+   throw new Error(message)'],
  ] },
  { name: 'test that ends well', role: 'pass', isGeneral: true, cases: [
    [joined(/[ .](?:ok|OK|PASS(?:ED)?|XFAIL|STARTED|Passed|通过|成功)/, /(?=$| \|$| {1,99}[[(]| {1,9}[\d.]+ sec)(?<!(?:\w\.|[=,] |return |not |be |got |\d )[A-Za-z]{2}|\w\.\w+)/, NO_FAILURE), 'test_fails (CartTest) ... ok'],
    [joined(/\.\.\. (?:passed|expected failure)/, NO_FAILURE), 'test_fails ... expected failure'],
  ] },
]
