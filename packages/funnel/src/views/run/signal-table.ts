import { anyOf } from './any-of.ts'
import type { SignalRow } from './signals.ts'

// A count of failures stands apart from prose, unlike that in a test called "reports 3 errors".
const BEFORE_COUNT = /(?:^\W{0,60}|^(?:Tests|Test Files|Errors) +|\b(?:[Ff]ound|with|was|were) |[,;:|(.] {0,9})/
const COUNT = /[1-9]\d{0,6} (?:(?:test|spec|example|check|suite)s? )?(?:fail(?:ed|ing|ures?)|errors?|problems?|offenses?|FAILED|ERRORs?)/
const AFTER_COUNT = /(?:$|[,.;:)]| (?:[|(=\d]|in |and |out of|gener|found|detected))/

/** The test's name is on the line below. */
export const NAMELESS_HEADING = /^(?:\d{1,4}\) )?(?:Failure|Error):$/

/** The first row that matches a line is its signal. */
export const SIGNALS: readonly SignalRow[] = [
  {
    name: 'build tool giving up', role: 'exit',
    example: 'make[1]: *** [Makefile:4: cart.o] Error 1',
    pattern: anyOf(
      /^g?make(?:\[\d+\])?: (?:\*\*\* \[|Target .{1,99} not remade)/,
      /^ninja: build stopped|^FAILURE: Build|^\W{0,3}(?:BUILD|Build|TEST) (?:FAIL|fail)/,
      /^\W?ELIFECYCLE|^error: (?:could not compile|aborting due|test failed)/,
    ),
  },
  {
    name: 'runner giving up', role: 'exit', bias: 1,
    example: 'ERROR: Job failed: execution took longer than 1h0m0s',
    pattern: anyOf(
      /^(?:##\[error\]|::error::|ERROR: )(?:(?:Job|Build|buildx \w+) failed|failed to (?:solve|build)|.{0,99}\bexit(?:ed with)? code)/,
      /^The command .{1,280} failed|^Finished: FAILURE|^No output has been received/,
    ),
  },
  {
    name: 'advice on errors', role: 'hint', bias: -2,
    example: '[ERROR] Re-run Maven using the -X switch to enable full debug logging.',
    pattern: anyOf(
      /^(?:npm (?:ERR!|error)|\[ERROR\])(?:$| {1,9}(?:A complete log|This is (?:probably|most)|Failed at|errno|argv|Please ))/,
      /^(?:\[ERROR\] )?(?:For more info|To see the full|Re-run|(?:-> )?\[Help|After correcting)/,
    ),
  },
  {
    name: 'heading over failures', role: 'hint', bias: 3, opens: 'failures',
    example: 'Failed tests:',
    pattern: anyOf(
      /^[\W_]{0,60}(?:ERROR\] )?(?:failures|errors|(?:failed|failing) (?:tests|examples)(?: \d+)?|tests in error|what went wrong)[\W_]{0,60}$/i,
      /following tests failed/i,
    ),
  },
  {
    name: 'heading over passes', role: 'hint', bias: -2, opens: 'passes',
    example: '====== PASSES ======',
    pattern: /^={3,200} PASSES ={3,200}$/,
  },
  {
    name: 'test report heading', role: 'test', flat: true,
    example: '______ test_total ______',
    pattern: anyOf(
      /^_{1,200} (?!coverage:|summary |_)\S.{0,290} _{1,200}$|^---- \S.{0,250} std(?:out|err) ----$|<<< (?:FAILURE|ERROR)!(?<!Tests run: .{1,99})/,
      NAMELESS_HEADING,
      /^(?:FAIL|ERROR): \w{1,200} \([\w.]+\)|^[─-]{2} (?:\d+\. )?(?:Failure|Error)[: ]/,
    ),
  },
  {
    name: 'leading FAIL', role: 'test',
    example: '--- FAIL: TestTotal (0.00s)',
    pattern: anyOf(
      /^(?:--- |\[ {0,4})?FAIL(?:ED|URE)?\b(?!$| \(\w+=|\t|: +\d+$| +\] \d+ test)/,
      /^not ok\b(?!.{0,250}# (?:TODO|SKIP))|^Failed \S{1,200} \[|^\(fail\) |^(?:\*\*\* )?\[err\]/,
    ),
  },
  {
    name: 'trailing FAILED', role: 'test',
    example: 'test cart::total ... FAILED',
    pattern: /[ .[*]FAIL(?:ED)?(?:[\]!.]?$| {1,99}[[(*])|\.\.\. ?(?:ERROR|[Ff]ailed|error)$|\*\*\*(?:Failed|Exception|Timeout)| \(Failed\)$/,
  },
  {
    name: 'cross mark', role: 'test',
    example: '● cart › adds up',
    pattern: /^(?:[✕✖✗✘×❌⨯](?! \d+ problem)|● (?!Console)|\[-\] )/,
  },
  {
    name: 'numbered failure', role: 'test', bias: -1,
    example: '1) cart adds up:',
    pattern: /^\d{1,4}\) \S/,
  },
  {
    name: 'retry', role: 'hint', bias: -2,
    example: 'Connection failed, retrying in 2 s',
    pattern: /\b(?:[Rr]etrying|will retry|[Tt]rying again|non-fatal)|\(ignored\)$/,
  },
  {
    name: 'warning', role: 'warning',
    example: 'cart.c:3:7: warning: unused variable',
    pattern: anyOf(
      /^(?:npm |\W{1,3})?warn(?:ing)?\b(?!: DATA RACE)|warning(?: \w{1,12})?:(?<!^E .{1,99})/i,
      /^\d+:\d+ +warning|^W: |^\S{1,40} WARN(?:ING)?\b|警告/i,
    ),
  },
  {
    name: 'error at a location', role: 'error', bias: 1,
    example: "src/cart.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.",
    pattern: anyOf(
      /[\d)\]](?::| -) (?:fatal |[Ss]yntax |runtime )?[Ee]rror\b|^\d+:\d+ +error |^(?:error|ERROR)\[\w+\]|^e: /,
      /^##\[error\]|^::error[ :]|^CMake Error|^(?:ERROR|Error) in |^\[(?:ERROR|error)\] \S{1,250}:\[?\d|^\^-+\^? \w+\d \(error\)/,
    ),
  },
  {
    name: 'broken lint rule', role: 'error', bias: 1,
    example: 'F401 [*] `os` imported but unused',
    // A name such as SHA256 is no rule's code.
    pattern: /^[A-Z]{1,4}\d{3,4}(?<!256|384|512) (?:\[\*\] )?[A-Z`]/,
  },
  {
    name: 'traceback or crash', role: 'error', bias: 1, flat: true,
    example: 'Traceback (most recent call last):',
    pattern: anyOf(
      /^Traceback \(most|^panic: |\bpanicked at |^fatal error: |^Exception in thread|^Bail out!/,
      /Segmentation fault|ERROR: \w{1,20}Sanitizer|DATA RACE|\b(?:Fatal|Parse) error: /,
    ),
  },
  {
    name: 'exception', role: 'error',
    example: "TypeError: Cannot read properties of undefined (reading 'total')",
    pattern: anyOf(
      /\w(?:Error|Exception|Failure)(?: \[\w{1,40}\])?(?::(?!:)|\)|$)|\.(?:exceptions|errors)\.\w{1,60}: |^E {3,30}\w{1,60}Warning: /,
      /^Caused by:|^\*\* \(|^(?:Uncaught|Unhandled) |^Failure\/Error/,
    ),
  },
  {
    name: 'exit status', role: 'exit',
    example: 'Process completed with exit code 2.',
    pattern: anyOf(
      /\bexit(?:ed|ing)?(?: with)?(?: (?:exit|error|non-zero))?(?: (?:code|status|value))?[ :=]{1,3}['"(]?-?[1-9]/i,
      /\b(?:non-zero|error) (?:code|status)[ :=]{1,3}\(?[1-9]/i,
    ),
  },
  {
    name: 'count of failures', role: 'summary',
    example: '==== 1400 passed, 3 errors in 2.1s ====',
    pattern: anyOf(
      new RegExp(BEFORE_COUNT.source + COUNT.source + AFTER_COUNT.source),
      /\b(?:[Ff]ailures|[Ee]rrors|Failed|FAIL)(?:: {0,5}|=)[1-9]\d{0,6}(?:$|[,.)])/,
      /^[#ℹ] fail {1,3}[1-9]|^[1-9]\d{0,6} fail$|^Failed \d+\/\d+ |^FAIL\t|^\[ +FAILED +\] \d/,
    ),
  },
  {
    name: 'count without failures', role: 'tally',
    example: 'Tests run: 12, Failures: 0, Errors: 0',
    pattern: anyOf(
      /\b\d{1,7} (?:tests? )?pass(?:ed|ing)\b|(?:^|[^:] )(?:0|[Nn]o) (?:fail|error)|\b0 ?个?(?:错误|失败)|^Ran \d+ tests?\b/i,
      /\b(?:fail(?:ures|ed)?|errors?)[:= ] {0,5}0(?:$|[ ,.)])/i,
    ),
  },
  {
    name: 'error label', role: 'error', bias: -1,
    example: 'fatal: not a git repository',
    pattern: anyOf(
      /^\W{0,4}(?:(?:type|syntax|internal|compile) )?(?:error|fatal|fail|failure|exception|critical)(?: ?[:\]!]| - | [A-Z]{1,5}\d)/i,
      /^E: |: (?:fatal|error):|^! /i,
    ),
  },
  {
    name: 'error level', role: 'error', bias: -2,
    example: '12:00:01 ERROR payment gateway unreachable',
    pattern: anyOf(
      /(?:^|[ [|])(?:ERROR|FATAL|CRITICAL|ERR!|ERR_[A-Z_]{1,60})(?:$|[ \]:|])/,
      /^(?:npm )?error |\[error\]|level"?[=:] ?"?(?:error|fatal|[56]0,)|^[EF]\d{4} /,
    ),
  },
  {
    name: 'error in another language', role: 'error', bias: -1,
    example: '错误：找不到符号',
    pattern: /错误|失败|异常|未通过|找不到|无法|錯誤|失敗|異常|エラー|오류|실패|[Оо]шибк|\b(?:Fehler|[Ee]rreur)\b/,
  },
  {
    name: 'failed assertion', role: 'error', bias: -1,
    example: 'expected 3 but got 4',
    pattern: anyOf(
      /\b[Aa]ssert(?:ion)?\b.{0,80}\b[Ff]ail|\bFailed (?:test|asserting)|^E {3,30}(?:assert |Failed: |fixture )|:\d+: Failure$/,
      /(?<!note: )\b[Ee]xpected\b.{1,200}\b(?:but|got|to (?:be|equal))\b/,
    ),
  },
  {
    name: 'system or linker error', role: 'error', bias: -2,
    example: './deploy.sh: line 4: kubectl: command not found',
    pattern: anyOf(
      /command not found|No such file or dir|Permission denied|No space left|[Oo]ut of memory|core dumped|\bKilled\b|Connection refused/,
      /undefined reference|Undefined symbols|No rule to make|\baborted!|^CONFLICT |returned error: /,
    ),
  },
  {
    name: 'message at a location', role: 'hint', bias: 2,
    example: 'cart.py:12:80: E501 line too long',
    pattern: anyOf(
      /^[^\s:]{1,200}\.\w{1,6}(?::\d{1,6}(?::\d{1,4})?:? |\(\d{1,6},\d{1,4}\): )(?!note:|in )/,
      /^Diff in |^Would reformat|^[EFW]\d{3} |^\^-+\^? \w+\d/,
    ),
  },
  {
    name: 'statement of failure', role: 'hint', bias: 2,
    example: 'Could not resolve the dependency',
    pattern: anyOf(
      /\S [Ff]ailed(?:$|[:.!]| (?:on|with|at|in|to|for|because)\b)/,
      /^\W{0,4}(?:Failed to|Could ?n[o']t|Cannot|Can't|Unable to|No \w{1,30} (?:\w{1,30} )?found)\b/,
    ),
  },
  {
    name: 'words of failure', role: 'hint',
    example: 'import cycle not allowed',
    pattern: anyOf(
      /(?<![\w/.-])(?:errors?|fail(?:ed|ure|s)?|invalid|missing|undefined|unexpected|timed out|denied|crashed|aborted)(?![\w/-])/i,
      /\b(?:cannot|can't|(?:could|does|did) ?n[o']t|unable to|no such)\b/i,
      /\bnot (?:found|allowed|defined|permitted|supported|available|installed|recognized)\b/i,
    ),
  },
]
