import { newRule, type Rule } from './types.ts'

// A count of failures stands apart from prose, unlike that in a test called "reports 3 errors".
const BEFORE_COUNT = /(?<=^\W{0,60}|^(?:Tests|Test Files|Errors) +|\b(?:[Ff]ound|with|was|were) |[,;:|(.] {0,9})/
const COUNT = /[1-9]\d{0,6} (?:(?:test|spec|example|check|suite)s? )?(?:fail(?:ed|ing|ures?)|errors?|problems?|offenses?|violations?|FAILED|ERRORs?)/
const AFTER_COUNT = /(?=$|[,.;:)]| (?:[|(=\d]|in |and |out of|gener|found|detected))/

/** A run that says this has not tried everything, so it cannot be compared with another. */
export const EARLY_STOP = /\b(?:[Ss]topping after \d|[Bb]ail(?:ed|ing) (?:out )?after|Interrupted: |KeyboardInterrupt|oo many errors|only showing the first|test timed out after|did not run$)/

/** Too common to make a line a report, but among lines that all differ they tell which say how things went. */
export const TROUBLE_WORD = /\b(?:errors?\b|fail|fatal|denied|panic|abort|crash|dead(?:lock)?\b|leak|violat|mismatch|exceed|lost\b|corrupt|expired|refus|reject|slow|time[d ]*out|critical|vulnerab|problem|incompatib|removed)/i
export const OUTCOME_WORD = /\b(?:total|result|final|summary|overall|verdict|converg|succe|complete|finish|worst|best|max|score|found|status|not\b)/i
/** In a heading, these promise what the reader came for. */
export const SUMMING_UP = /\b(?:summary|results?|totals?|conclusion|verdict|statistics|frames|backtrace|stack ?trace)\b/i

/** The test's name is on the line below. */
export const NAMELESS_HEADING = /^(?:\d{1,4}\) )?(?:Failure|Error):$/

/** How long a test took, as runners add it after the name: `(3 ms)`, `[0.1ms]`, `12ms (10ms|2ms)`. Jest's headings have none. */
const DURATION = /(?<!^● .*)(?: \d[\d.]*m?s(?= \([^)]*\|))? [([][<\d][\d. ]*(?:[mµ]?s|sec)(?:\|[\d.]+m?s)?[)\]]/

/** A regex for a line that has a failed test's name after `mark`, and then perhaps a duration or `rest`. */
const named = (mark: RegExp, rest = /(?!)/): RegExp => new RegExp(`${mark.source}(.*?)(?:${DURATION.source}|${rest.source})?$`)

/** No regex can tell it, as the table sees no colours. */
export const RED_TEXT = newRule({ name: 'red text', role: 'hint' })

/** What any error is in a run that says it passed. */
export const LOGGED_ERROR = newRule({ name: 'error in a run that passed', role: 'error', bias: -2 })

/** The second part of the table: lines that report something, from the surest to the vaguest. */
export const REPORT_RULES: readonly Rule[] = [
  { name: 'build tool giving up', role: 'exit', cases: [
    [/^g?make(?:\[\d+\])?: (?:\*\*\* \[|Target .{1,99} not remade)/, 'make[1]: *** [Makefile:4: cart.o] Error 1'],
    [/^(?:ninja: build stopped|FAILURE: Build|\W{0,3}(?:BUILD|Build|TEST) (?:FAIL|fail))/, '** BUILD FAILED **'],
    [/^(?:\W?ELIFECYCLE|error: (?:could not compile|aborting due|test failed)|Execution halted)/, 'error: could not compile `shop`'],
  ] },
  { name: 'runner giving up', role: 'exit', bias: 1, cases: [
    [/^(?:##\[error\]|::error::|ERROR: )(?:(?:Job|Build|buildx \w+) failed|failed to (?:solve|build)|.{0,99}\bexit(?:ed with)? code)/, 'ERROR: Job failed: exit code 1'],
    [/^(?:The command .{1,380} (?:failed|exited with [1-9])|Finished: FAILURE|No output has been received)/, 'Finished: FAILURE'],
  ] },
  { name: 'advice on errors', role: 'hint', bias: -2, cases: [
    [/^(?:npm ERR!|npm error|\[ERROR\])(?=$| {1,9}(?:A complete log|This is (?:probably|most)|Failed at|errno|argv|Please |mvn <goals>|\S+debug\S*\.log))/, 'npm error A complete log is in: a.log'],
    [/^(?:> )?(?:\* Try:|\* Get more help|Run with --|\(See full trace)/, '* Try:'],
    [/^(?:\[ERROR\] )?(?:For more info|To see the full|Re-run|(?:-> )?\[Help|After correcting)/, '[ERROR] Re-run Maven using the -X switch.'],
  ] },
  { name: 'heading over failures', role: 'hint', bias: 3, opens: 'failures', cases: [
    [/^[\W_]{0,60}(?:ERROR\] )?(?:failures|errors|(?:failed|failing) (?:tests|examples)(?: \d+)?|tests in error|what went wrong)[\W_]{0,60}$/i, '* What went wrong:'],
    [/following (?:tests|build commands) failed/i, 'The following tests FAILED:'],
  ] },
  { name: 'early stop', role: 'summary', isGeneral: true, cases: [
    [EARLY_STOP, '!!!! stopping after 5 failures !!!!'],
  ] },
  { name: 'heading over passes', role: 'heading', opens: 'passes', cases: [
    [/^={3,200} PASSES ={3,200}$/, '====== PASSES ======'],
  ] },
  { name: 'test report heading', role: 'test', flat: true, cases: [
    [/^_{1,200} (?!coverage:|summary |_)(\S.{0,390}) _{1,200}$/, '______ test_total ______'],
    [/^---- (\S.{0,380}) std(?:out|err) ----$/, '---- cart::total stdout ----'],
    [/^(?=.*<<< (?:FAILURE|ERROR)!)(?!.*Tests run: )(.*?)(?:Time elapsed.*)?<<< (?:FAILURE|ERROR)!/, 'total(CartTest)  Time elapsed: 0 s  <<< FAILURE!'],
    [NAMELESS_HEADING, '1) Failure:'],
    [/^(?:(?:FAIL|ERROR): (\w{1,200} \([\w.]+\).*)|[─-]{2} (?:\d+\. )?(?:Failure|Error)[: ]|(?:FAIL|ERROR) in \(|• Failure|(?:Failure|Error) (?:→|->) )/, 'FAIL: test_total (tests.CartTest)'],
  ] },
  { name: 'failed test', role: 'test', cases: [
    [named(/^(?:--- |\[ {0,4})?FAIL(?:ED|URE)?\b(?!$| \(\w+=| \| |\t|: +\d+$| +\] \d+ test)[\]: ]*/, / - (?![^[]*\](?: - |$)).*(?<=^FAILED .*)/), '--- FAIL: TestTotal (0.00s)'],
    [named(/^(?:not ok\b(?!.{0,250}# (?:TODO|SKIP))(?: \d+)?(?: -)?|Failed(?= \S.{0,300} \[[<\d][^\]]*s\]$)|\(fail\)|(?:\*\*\* )?\[err\]:?)/), 'not ok 3 - adds up'],
    [named(/^(?:[✕✖✗✘×❌⨯](?! \d+ problem)|● (?!Console|\S+ {3})|\[-\] )/), '● cart › adds up'],
    [/^\d\d:\d\d \+\d+(?: ~\d+)? -\d+: (.+) \[E\]$/, '00:01 +3 -1: cart adds up [E]'],
  ] },
  { name: 'test that ends badly', role: 'test', cases: [
    [/[ .[*]FAIL(?:ED)?(?:[\]!.]?$| \|$| {1,99}[[(*])(?<=^(.*?)[ .[*]+FAIL.*)/, 'test cart::total ... FAILED'],
    [/\.\.\. ?(?:ERROR|[Ff]ailed|error)$|\*\*\*(?:Failed|Exception|Timeout)| \(Failed\)$(?<=^\d+ - (.*) \(Failed\))/, '3/9 Test #3: total ...***Failed  0.01 sec'],
  ] },
  { name: 'numbered failure', role: 'test', bias: -1, cases: [
    [/^\d{1,4}\) (\S.*)/, '1) cart adds up:'],
  ] },
  { name: 'retry', role: 'hint', isGeneral: true, bias: -2, cases: [
    [/\b(?:[Rr]etrying|will retry|[Tt]rying again|non-fatal)|\(ignored\)$/, 'Connection failed, retrying in 2 s'],
  ] },
  { name: 'warning at a location', role: 'warning', isGeneral: true, diagnostic: true, cases: [
    [/[\d)](?::| -) (?:\w{1,40})?[Ww]arning(?: \w{1,12})?:(?<!^E .{1,99})/, 'cart.c:3:7: warning: unused variable'],
    [/^\d+:\d+ +(?:warning|⚠)|^\[WARN(?:ING)?\] \S{1,250}:\[?\d/, '3:7  warning  Unexpected any  no-explicit-any'],
  ] },
  { name: 'warning', role: 'warning', isGeneral: true, cases: [
    [/^(?:npm |\W{1,3})?warn(?:ing)?\b(?!: DATA RACE)/i, 'npm WARN deprecated left-pad@1.3.0'],
    [/warning(?: \w{1,12})?:(?<!^E .{1,99})/i, 'DeprecationWarning: use total()'],
    [/^W: |^\S{1,40} WARN(?:ING)?\b|警告|level"?[=:] ?"?warn/, 'W: the index is stale'],
  ] },
  { name: 'error at a location', role: 'error', isGeneral: true, bias: 1, diagnostic: true, cases: [
    [/[\d)\]](?::| -) (?:fatal |[Ss]yntax |runtime )?[Ee]rror\b(?! [a-z]+ [a-z])|\d: [EF](?:\d{4})?: /, "src/cart.ts(4,7): error TS2322: Type 'string' is no number."],
    [/^\d+:\d+ +(?:error|✖) |^(?:error|ERROR)\[\w+\]|^e: /, 'error[E0308]: mismatched types'],
    [/^(?:##\[error\]|::error[ :]|CMake Error|ERROR in |Error in |\[(?:ERROR|error)\] \S{1,250}:\[?\d)/, '[ERROR] /app/Cart.java:[2,9] cannot find symbol'],
    [/^\^-*\^? SC\d{4} \(error\)/, "^-- SC1073 (error): Couldn't parse this."],
  ] },
  { name: 'grave finding', role: 'error', bias: 1, isGeneral: true, cases: [
    [/\bseverity\W{1,5}(?:critical|blocker|5\b)/i, 'Severity: critical'],
  ] },
  { name: 'broken lint rule', role: 'error', bias: 1, diagnostic: true, cases: [
    // A name such as SHA256 is no rule's code.
    [/^[A-Z]{1,4}\d{3,4}(?<!256|384|512) (?:\[\*\] )?[A-Z`]/, 'F401 [*] `os` imported but unused'],
  ] },
  { name: 'traceback or crash', role: 'error', bias: 1, flat: true, cases: [
    [/^(?:Traceback \(most|panic: |fatal error: |Exception in thread|Bail out!|\[PANIC)|\bpanicked at /, 'Traceback (most recent call last):'],
    [/Segmentation fault|ERROR: \w{1,20}Sanitizer|DATA RACE|\b(?:Fatal|Parse) error: |\bSIG(?:SEGV|ABRT|BUS|ILL|FPE) \(/, 'run.sh: line 3: 71 Segmentation fault ./shop'],
    [/^(?:Invalid (?:read|write|free)\b|Conditional jump or move)| are definitely lost in/, 'Invalid read of size 4'],
  ] },
  { name: 'cause of a failure', role: 'error', continues: true, cases: [
    [/^Caused by:/, 'Caused by: java.io.IOException: disk full'],
    [/^E {3,30}(?:[\w.]{1,99}(?:Error|Exception|Warning)\b|[\w.]{1,99}\.[A-Z]\w+: |assert |Failed: |fixture )/, 'E   assert 41 == 42'],
  ] },
  { name: 'exception', role: 'error', isGeneral: true, cases: [
    [/\w(?:Error|Exception|Failure)(?: \[\w{1,40}\])?(?::(?!:)|\)|$)/, "TypeError: Cannot read properties of undefined (reading 'total')"],
    [/\.(?:exceptions|errors)\.\w{1,60}: /, 'django.core.exceptions.ImproperlyConfigured: no database'],
    [/^(?:\*\* \(|Uncaught |Unhandled |[A-Z][a-z]+-[A-Z][a-z]+\w* ?: (?<!^(?:Content|User|Cache|Last|Accept|Set|Transfer)-[A-Z][a-z]+: )(?=[A-Z\u4e00-\u9fff]))/, 'Get-Item: Cannot find path'],
  ] },
  { name: 'exit status', role: 'exit', isGeneral: true, cases: [
    [/\bexit(?<!^exit(?= \d+;?$))(?:ed|ing)?(?=(?: with)?(?: (?:exit|error|non-zero))?(?: (?:code|status|value))?[ :=]{1,3}['"(]?-?[1-9])/i, 'Process completed with exit code 2.'],
  ] },
  { name: 'count of failures', role: 'summary', isGeneral: true, cases: [
    [new RegExp(BEFORE_COUNT.source + COUNT.source + AFTER_COUNT.source), '==== 1400 passed, 3 errors in 2.1s ===='],
    [/\b(?:[Ff]ailures|[Ee]rrors|Failed(?: [a-z]+s)?|FAIL)(?:: {0,5}|=)[1-9]\d{0,6}(?:$|[,.)])| (?:failed|unreachable)=[1-9]/, 'Tests run: 12, Failures: 1, Errors: 0'],
    [/^(?:[#ℹ] fail {1,3}[1-9]|[1-9]\d{0,6} fail$|Failed \d+\/\d+ |FAIL\t(\S*)|\[ +FAILED +\] \d|✖ \d+ problem|[1-9]\d* (?:out )?of \d+ (?:tests |examples )?failed)/, '# fail 1'],
  ] },
  { name: 'count without failures', role: 'tally', isGeneral: true, cases: [
    [/\b\d{1,7} (?:tests? )?pass(?:ed|ing)\b|^Ran \d+ tests?\b|^[#ℹ] (?:tests|pass|fail) +\d+$|^\d+ (?:pass|fail)$|^\d+% tests passed|^ok +\t/, 'Ran 12 tests in 0.003s'],
    [/(?:^|[^:] )0 (?:fail|error)|\b0 ?个?(?:错误|失败)|\b(?:fail(?:ures|ed)?|errors?)[:= ] {0,5}0(?:$|[ ,.)])/i, 'Tests run: 12, Failures: 0, Errors: 0'],
  ] },
  { name: 'start or end of a run', role: 'tally', cases: [
    [/^=+ test session starts =/, '===== test session starts ====='],
    [/^\W{0,3}(?:BUILD SUCCE|Build succeeded|Finished .{1,99} target\(s\) in |webpack .{1,40}compiled )/, 'BUILD SUCCESSFUL in 4s'],
    [/^(?:added \d+ packages?\b|Successfully (?:installed|built) |Done in [\d.]+m?s|Bundle complete!)/, 'added 212 packages in 4s'],
  ] },
  { name: 'error label', role: 'error', isGeneral: true, bias: -1, cases: [
    [/^\W{0,4}(?:type |syntax |internal |compile )?(?:error|fatal|fail|failure|exception|critical)(?= ?[:\]!]| - | [A-Z]{1,5}\d)/i, 'fatal: not a git repository'],
    [/^E: |(?::|^[A-Za-z]{2,12}) (?:fatal|error):|^! /i, 'E: Unable to locate package shop'],
  ] },
  { name: 'error level', role: 'error', isGeneral: true, bias: -2, cases: [
    [/(?:^|[ [|])(?:ERROR|FATAL|CRITICAL|PANIC|SEVERE|ERR!|ERR_[A-Z_]{1,60})(?=$|[ \]:|])/, 'ERROR payment gateway unreachable'],
    [/^(?:npm )?error |\[error\]|level"?[=:] ?"?(?:error|fatal|[56]0,)|^[EF]\d{4} /, '{"level":"error","msg":"no database"}'],
  ] },
  { name: 'error in another language', role: 'error', isGeneral: true, bias: -1, cases: [
    [/错误|失败|异常|未通过|找不到|无法|錯誤|失敗|異常|エラー|오류|실패|[Оо]шибк|\b(?:Fehler|[Ee]rreur)\b/, '错误：找不到符号'],
  ] },
  { name: 'failed assertion', role: 'error', isGeneral: true, bias: -1, cases: [
    [/\b[Aa]ssert(?:ion)?\b.{0,80}\b[Ff]ail|\bFailed (?:test|asserting)|:\d+: Failure$/, 'Failed asserting that 3 is 4.'],
    [/(?<!note: |^[-|E] .{0,99})\b[Ee]xpected\b.{1,200}\b(?:but|got|to (?:be|equal))\b/, 'expected 3 but got 4'],
  ] },
  { name: 'system or linker error', role: 'error', isGeneral: true, bias: -2, cases: [
    [/command not found|: not found$|No such file or dir|Permission denied|No space left|Connection refused/, './deploy.sh: line 4: kubectl: command not found'],
    [/[Oo]ut of memory|core dumped|\bKilled\b|\baborted!|^CONFLICT |returned error: /, 'Killed'],
    [/undefined reference|Undefined symbols|No rule to make/, "cart.c:(.text+0x1a): undefined reference to `total'"],
  ] },
  { name: 'message at a line and column', role: 'hint', isGeneral: true, bias: 3, diagnostic: true, cases: [
    [/^[^\s:]{1,200}\.\w{0,5}[A-Za-z](?::\d{1,6}:\d{1,4}(?::?[ \t]|:$)|:\d{1,6} (?=error |warning )|\(\d{1,6},\d{1,4}\): )(?!note:|in | +required from)/, 'cart.py:12:80: E501 line too long'],
    [/^\^-*\^? SC\d{4}/, '^--^ SC2086 (info): Double quote this.'],
  ] },
  { name: 'marker, diff or compared value', role: 'detail', isGeneral: true, cases: [
    [/^(?:[|│]|[\^~]{1,300}(?: |$)|(?:E +)?(?:-(?![-+=]{3})|\? )|E +\+ |@@ )/, '-   "total": 136'],
    [/^(?:[Ee]xpect(?:ed|ing)|[Aa]ctual|[Rr]eceived|[Gg]ot|[Ww]ant|left|right|symbol|location|Reason|note|help|hint) {0,4}:/, 'Expected: 3'],
  ] },
  { name: "more of a failure's message", role: 'quote', cases: [
    [/^E(?: {2}|$)/, 'E     Differing items:'],
  ] },
  { name: 'message at a line', role: 'hint', isGeneral: true, bias: 2, cases: [
    [/^[^\s:]{1,200}\.\w{0,5}[A-Za-z]:\d{1,6}:? (?!note:|in )/, 'cart_test.go:7: Total() = 1, want 2'],
  ] },
  { name: 'statement of failure', role: 'hint', isGeneral: true, bias: 2, cases: [
    [/\S [Ff]ailed(?=$|[:.!]| (?:on|with|at|in|to|for|because)\b)/, 'The upload failed because of its size'],
    [/^[=*#-]{2,99}>? ?(?:\w{1,30} ){0,3}(?:[Ee]rror|ERROR|[Ff]ail|FAIL)/, '== Compilation error in file lib/cart.ex =='],
    [/^\W{0,4}(?:Failed to|Could ?n[o']t|Cannot|Can't|Unable to|No \w{1,30} (?:\w{1,30} )?found)\b/, 'Could not resolve the dependency'],
  ] },
  { name: 'heading', role: 'heading', isGeneral: true, cases: [
    [/^(?:={2,200}>?|-{3,200}>?|#{2,6}|\*{3,9}|>>>) {1,3}[^\s=*#-]/, '== packages/cart'],
    [/^(?:(?:TASK|PLAY) \[|##\[group\]|::group::|> [\w@/.-]{1,99}@\d|Running (?:unittests |tests\/))/, '> cart@1.0.0 test'],
  ] },
  { name: 'words of failure', role: 'hint', isGeneral: true, cases: [
    [/(?<![\w/.-])(?:error|errors|fail|failed|failure|fails|invalid|missing|undefined|unexpected|timed out|denied|crashed|aborted)(?![\w/-])/i, 'the key is invalid'],
    [/\b(?:cannot|can't|(?:could|does|did) ?n[o']t|unable to|no such)\b/i, 'the folder does not exist'],
    [/\bnot (?:found|allowed|defined|permitted|supported|available|installed|recognized)\b/i, 'import cycle not allowed'],
  ] },
  { name: 'log record', role: 'record', isGeneral: true, cases: [
    [/^(?:\S{1,40} ){0,3}\[?(?:INFO|NOTICE|LOG)[\]:\s]|^\[info\]|^(?:npm|yarn) (?:notice|http|info)/, 'INFO listening on port 80'],
    [/^\{.{0,100}"(?:level|severity|Action)": ?["\d]|^(?:time|ts|level)=\S+ \w+=/, '{"level":30,"msg":"up"}'],
    [/^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}|^(?:GET|POST|PUT|DELETE) \/\S* \d{3}\b/, 'GET /cart 200 5ms'],
    [/^(?:[A-Z][a-z]{2} [ \d]\d|[IW]\d{4}) \d\d:\d\d:\d\d/, 'Mar  1 10:00:00 web cron[7]: started'],
  ] },
]
