/**
 * - `test` names a failed test, and `error` states a cause. Each opens a block.
 * - `hint` may be a cause or may be chatter. It opens a weak block.
 * - `summary` counts failures, and `tally` counts a run without any.
 * - `exit` says only that a command failed: the cause is above it.
 */
export type Role = 'test' | 'error' | 'hint' | 'warning' | 'summary' | 'tally' | 'exit'

export interface Signal {
  name: string
  role: Role
  /** Added to the role's weight. */
  bias?: number
  /** Its block goes on at the same indentation, as a traceback or a test's captured output does. */
  flat?: true
  /** Tried on a line without its prefix and indentation, if the line has a `CUE`. */
  pattern: RegExp
  example: string
}

const CUE_WORDS = 'err[o!_ :\\]]|fail|fatal|exception|panic|assert|warn|abort|denied|fault|not |n\'t |no such|unable|invalid|missing|undefined|expect'
const MORE_CUE_WORDS = 'exit|timeout|timed out|killed|refused|traceback|pass(?:ed|ing)|conflict|crash|critical|out of memory|no space'
/** Few lines have any of these, and only those are held against the signals. */
export const CUE = new RegExp(`${CUE_WORDS}|${MORE_CUE_WORDS}|错误|失败|异常|警告|錯誤|失敗|異常|エラー|오류|실패|ошибк|fehler|erreur`, 'i')
/** Cues that stand at the start of a line. */
export const OPENING_CUE = /^(?:[✕✖✗✘×❌●⨯]|\d{1,4}\) |\[-\]|_{3,200} |-{4} |\*\* |make|No |[EeFW][: \d]|[^\s:]{1,200}[:(]\d{1,6}[:,)]|Found |Ran |Segm|Diff in|Would re)/

/** The first row that matches a line is its signal. */
export const SIGNALS: readonly Signal[] = [
  {
    name: 'retry',
    role: 'hint',
    bias: -2,
    pattern: /\b(?:[Rr]etrying|will retry|[Tt]rying again|\(ignored\)|non-fatal)/,
    example: 'Connection failed, retrying in 2 s',
  },
  {
    name: 'exit status',
    role: 'exit',
    pattern: /\b(?:exit(?:ed|ing)?(?: with)?(?: (?:exit|error|non-zero))?(?: (?:code|status|value))?|(?:non-zero|error) (?:code|status))[ :=]{1,3}['"(]?-?[1-9]/i,
    example: 'Process completed with exit code 2.',
  },
  {
    name: 'build tool giving up',
    role: 'exit',
    pattern: /^g?make(?:\[\d+\])?: (?:\*\*\* \[|Target .{1,99} not remade)|^ninja: build stopped|^\W{0,3}(?:BUILD|Build|TEST) (?:FAIL|fail)|^\W?ELIFECYCLE|^FAILURE: Build|^error: (?:could not compile|aborting due|test failed)/,
    example: 'make[1]: *** [Makefile:4: cart.o] Error 1',
  },
  {
    name: 'advice on errors',
    role: 'hint',
    bias: -2,
    pattern: /^(?:npm (?:ERR!|error)|\[ERROR\])(?:$| {1,9}(?:A complete log|This is (?:probably|most)|Failed at|errno|argv|To see the full|Re-run|For more info|\[Help|-> \[Help|After correcting|Please ))|^For more information/,
    example: '[ERROR] Re-run Maven using the -X switch to enable full debug logging.',
  },
  {
    name: 'failed test with its time',
    role: 'test',
    flat: true,
    pattern: /(?<!Skipped: \d{1,6}, Time elapsed: .{1,20})<<< (?:FAILURE|ERROR)!/,
    example: 'total(shop.CartTest)  Time elapsed: 0.01 s  <<< FAILURE!',
  },
  {
    name: 'count of failures',
    role: 'summary',
    pattern: /(?:^|[ (|,])[1-9]\d{0,6} (?:(?:tests?|specs?|examples?|checks?|suites?) )?(?:failed|failing|failures?|errors?|problems?|FAILED)(?:$|[,.;:)]| (?:[|(=\d]|in |and |out of|gener|found))|\b(?:[Ff]ailures|[Ee]rrors|Failed|FAIL)(?:: {0,5}|=)[1-9]\d{0,6}(?:$|[,.)])|^[#ℹ] fail {1,3}[1-9]|^Failed \d+\/\d+ |^FAIL\t\S{1,250}\s(?:[\d.]+s|\[)/,
    example: '==== 1400 passed, 3 errors in 2.1s ====',
  },
  {
    name: 'count without failures',
    role: 'tally',
    pattern: /\b\d{1,7} (?:tests? )?pass(?:ed|ing)\b|(?:^| )(?:0|[Nn]o) (?:fail|error)|\b(?:[Ff]ail(?:ures|ed)?|[Ee]rrors)[:= ] {0,5}0\b|^Ran \d+ tests?\b/,
    example: 'Tests run: 12, Failures: 0, Errors: 0',
  },
  {
    name: 'heading over failures',
    role: 'hint',
    bias: 3,
    pattern: /^[\W_]{0,60}(?:ERROR\] )?(?:failures|errors|failed tests(?: \d+)?|failing tests|failed examples|tests in error|what went wrong|summary of all failing tests)[\W_]{0,60}$/i,
    example: 'Failed tests:',
  },
  {
    name: 'test report heading',
    role: 'test',
    flat: true,
    pattern: /^_{3,200} \S.{0,250} _{3,200}$|^---- \S.{0,250} std(?:out|err) ----$|^(?:\d{1,4}\) )?(?:Failure|Error):$|^(?:FAIL|ERROR): \w{1,200} \([\w.]+\)/,
    example: '______ test_total ______',
  },
  {
    name: 'leading FAIL',
    role: 'test',
    pattern: /^(?:--- |\[ {0,4})?(?:FAIL(?:ED|URE)?|Failed(?= \S{1,200} \[))\b(?!$)|^not ok\b(?!.{0,250}# (?:TODO|SKIP))/,
    example: '--- FAIL: TestTotal (0.00s)',
  },
  {
    name: 'trailing FAILED',
    role: 'test',
    pattern: /[ .[*](?:FAILED|FAIL)(?:[\]!.]?$| {1,99}[[(*])|\.\.\. ?ERROR$|\*\*\*(?:Failed|Exception|Timeout)/,
    example: 'test cart::total ... FAILED',
  },
  { name: 'cross mark', role: 'test', pattern: /^(?:[✕✖✗✘×❌⨯]|● (?!Console)|\[-\] )/, example: '● cart › adds up' },
  { name: 'numbered failure', role: 'test', bias: -1, pattern: /^\d{1,4}\) \S/, example: '1) cart adds up:' },
  {
    name: 'warning',
    role: 'warning',
    pattern: /^(?:npm |\W{1,3})?warn(?:ing)?\b|[a-z:)] ?warning(?: \w{1,12})?:|^\d+:\d+ +warning|^W: |^\S{1,40} WARN|警告/i,
    example: 'cart.c:3:7: warning: unused variable',
  },
  {
    name: 'error at a location',
    role: 'error',
    bias: 1,
    pattern: /[\d)\]](?::| -) (?:fatal |[Ss]yntax |runtime )?[Ee]rror\b|^\d+:\d+ +error |^(?:error|ERROR)\[\w+\]|^e: |^CMake Error|^ERROR in |^\[(?:ERROR|error)\] \S{1,250}:\[?\d/,
    example: "src/cart.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.",
  },
  {
    name: 'traceback or crash',
    role: 'error',
    bias: 1,
    flat: true,
    pattern: /^Traceback \(most|^panic: |\bpanicked at |^fatal error: |^Exception in thread|Segmentation fault|ERROR: \w{1,20}Sanitizer|\b(?:Fatal|Parse) error: /,
    example: 'Traceback (most recent call last):',
  },
  {
    name: 'exception',
    role: 'error',
    pattern: /\w(?:Error|Exception|Failure)(?: \[\w{1,40}\])?(?::(?!:)|\)|$)|^Caused by:|^\*\* \(|^(?:Uncaught|Unhandled) |^Failure\/Error/,
    example: "TypeError: Cannot read properties of undefined (reading 'total')",
  },
  {
    name: 'error label',
    role: 'error',
    bias: -1,
    pattern: /^\W{0,4}(?:error|fatal|fail|failure|exception|critical)(?: ?[:\]!]| - | [A-Z]{1,5}\d)|^E: |: (?:fatal|error):|^! /i,
    example: 'fatal: not a git repository',
  },
  {
    name: 'error level',
    role: 'error',
    bias: -2,
    pattern: /(?:^|[ [|])(?:ERROR|FATAL|CRITICAL|ERR!|ERR_[A-Z_]{1,60})(?:$|[ \]:|])|^(?:npm )?error |\[error\]|level"?[=:] ?"?(?:error|fatal)|^[EF]\d{4} /,
    example: '12:00:01 ERROR payment gateway unreachable',
  },
  {
    name: 'error in another language',
    role: 'error',
    bias: -1,
    pattern: /错误|失败|异常|錯誤|失敗|異常|エラー|오류|실패|[Оо]шибк|\b(?:Fehler|[Ee]rreur)\b/,
    example: '错误：找不到符号',
  },
  {
    name: 'failed assertion',
    role: 'error',
    bias: -1,
    pattern: /\b[Aa]ssert(?:ion)?\b.{0,80}\b[Ff]ail|\b[Ee]xpected\b.{1,200}\b(?:but|got|to (?:be|equal))\b|\bFailed (?:test|asserting)/,
    example: 'expected 3 but got 4',
  },
  {
    name: 'system or linker error',
    role: 'error',
    bias: -2,
    pattern: /command not found|No such file or dir|Permission denied|undefined reference|Undefined symbols|No rule to make|No space left|[Oo]ut of memory|core dumped|\bKilled\b|\baborted!|Connection refused|^CONFLICT /,
    example: './deploy.sh: line 4: kubectl: command not found',
  },
  {
    name: 'message at a location',
    role: 'hint',
    bias: 2,
    pattern: /^[^\s:]{1,200}\.\w{1,6}(?::\d{1,6}(?::\d{1,4})?:? |\(\d{1,6},\d{1,4}\): )(?!note:|in )|^Diff in |^Would reformat/,
    example: 'cart.py:12:80: E501 line too long',
  },
  {
    name: 'words of failure',
    role: 'hint',
    pattern: /(?<![\w/.-])(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could ?n[o']t|unable to|not (?:found|allowed|defined|permitted|supported|available|installed|recognized)|does ?n[o']t|did ?n[o']t|no such|invalid|missing|undefined|unexpected|timed out|denied|crashed|aborted)(?![\w/-])/i,
    example: 'Could not resolve the dependency',
  },
]

const FAILURE_WORD = /error\b|fatal|exception\b|panic|fail(?:ed|ure)\b|错误|失败|异常/i

/** Where to look in a text that is too long for the signals, or -1. */
export const findFailureWord = (text: string): number => text.search(FAILURE_WORD)

export function signalOf(body: string): Signal | undefined {
  return SIGNALS.find((signal) => signal.pattern.test(body))
}
