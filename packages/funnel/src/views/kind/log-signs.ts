import type { Text } from '../types.ts'
import { anyOf } from '../run/any-of.ts'
import { type Sample, shareOf } from './sample.ts'

export interface Sign {
  name: string
  example: string
  pattern: RegExp
}

/** Lines that a log is made of. A few of them prove nothing; their share of the text does. */
export const LOG_LINES: readonly Sign[] = [
  {
    name: 'timestamped lines',
    example: '2025-03-01T10:00:00.123Z listening on port 80',
    // A separator after the time makes it a table's cell.
    pattern: anyOf(
      /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d |[IWEF]\d{4} )?\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?(?:\]| +[^\s|])/,
      /^\[ *\d+\.\d+\] /,
    ),
  },
  {
    name: 'log levels',
    example: '[INFO] Scanning for projects',
    pattern: anyOf(
      /^(?:[\d[][^A-Za-z]{0,30}[TZ]?[^A-Za-z]{0,20}Z?\s?|\[)?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL)[\]:\s]/,
      /^\[(?:debug|info|warn|error)\]/,
      /^(?:npm|yarn) (?:warn|error|notice|http|info|WARN|ERR!)/,
    ),
  },
  {
    name: 'structured log records',
    example: '{"level":30,"time":1,"msg":"up"}',
    pattern: /^\{.{0,100}"(?:level|severity|Action)": ?["\d]|^(?:time|ts|level)=\S+ \w+=/,
  },
  {
    name: 'request lines',
    example: '::1 - - [01/Mar/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5',
    pattern: /^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}|^ ?(?:GET|POST|PUT|DELETE) \/\S* \d{3}\b/,
  },
  {
    name: 'test results',
    example: 'test_add (tests.MathTest) ... ok',
    pattern: anyOf(
      /^\s*(?:[✓✔√✗✘✕✖] |(?:not )?ok \d|(?:PASS|FAIL)\b|--- (?:PASS|FAIL|SKIP)|=== RUN|# Subtest|\[ +(?:RUN|OK) +\])/,
      /^(?:ok|\?) +\t/,
      /\.\.\. ?(?:ok|FAIL|FAILED|ERROR|skipped|ignored|done)\b/,
      /^\S+::.* (?:PASSED|FAILED|SKIPPED)\b/,
      /^[.FEsx]{20,}$/,
    ),
  },
  {
    name: 'build steps',
    example: '   Compiling serde v1.0.0',
    pattern: anyOf(
      /^\s*(?:Compiling|Building|Linking|Bundling|Downloading|Downloaded|Fetching|Installing|Collecting|Resolving|Unpacking|Cloning)[ :]/i,
      /^\s*(?:Setting up|Preparing to|Selecting previously|Requirement already|Using cached|Processing|go: downloading)[ :]/i,
      /^(?:make(?:\[\d+\])?:|Get:\d|> Task :|Step \d+\/\d|#\d+ (?:\[|DONE|CACHED|\d+\.\d))/i,
      /^(?:-- (?:Detecting|Check for|Looking for|Performing Test) |checking .*\.\.\. |(?:gcc|g\+\+|cc|c\+\+|clang) .*-[co] )/i,
    ),
  },
  {
    name: 'progress',
    example: '[ 42%] Built target core',
    pattern: anyOf(
      /^\s*\[ *\d+(?:%| ?\/ ?\d+)\]/i,
      /\[ *\d+%\]$/i,
      /\d%\s?[|[]/i,
      /\[[=#>.\- ]{10,}\] *\d/i,
      /[█━]{5}.*\d(?:%|\/\d)/i,
      /^(?:Progress|Epoch|Iteration):? \d/i,
    ),
  },
  {
    name: 'diagnostics',
    example: "src/a.c:12:3: warning: unused variable 'x'",
    pattern: anyOf(
      /^[^\s:]+(?::\d+(?::\d+)?:|\(\d+,\d+\):|:\d+:\d+ -) (?:fatal error|error|warning|note|\w+Warning)\b/,
      /^(?:error|warning)(?:\[\w+\])?: /,
      /^ +\d+:\d+ +(?:error|warning) /,
    ),
  },
  { name: 'stack frames', example: '    at main (/app/index.js:3:9)', pattern: /^\s+at \S.*(?::\d+\)?|Native Method\))$|^ +File ".*", line \d/ },
]

/** Lines that only a test, build or install run prints. One is enough, unless the text is quoting it. */
export const RUN_MARKS: readonly Sign[] = [
  {
    name: 'a pytest run',
    example: '===== 45 passed in 2.65s =====',
    pattern: /^=+ (?:test session starts|FAILURES) =|^(?:=+ )?\d+ (?:passed|failed)\b.* in [\d.]+s/,
  },
  { name: 'a unittest run', example: 'Ran 12 tests in 0.003s', pattern: /^Ran \d+ tests? in / },
  {
    name: 'a test summary',
    example: 'Tests:       1 failed, 40 passed, 41 total',
    pattern: anyOf(
      /^ *(?:Tests|Test Files|Test Suites):? +\d+ (?:passed|failed)/,
      /^ *\d+ (?:passing|passed) \(\d/,
      /^[#ℹ] (?:pass|fail) \d+$/,
      /^test result: /,
      /^(?:\[\w+\] )?Tests run: \d/,
      /^\d+ (?:examples|runs|tests), \d+ (?:failures?|assertions)/,
      /^\d+% tests passed/,
    ),
  },
  {
    name: 'a build summary',
    example: 'BUILD SUCCESSFUL in 4s',
    pattern: anyOf(
      /^(?:\[\w+\] )?BUILD (?:SUCCESS|FAIL)/,
      /^Build (?:succeeded|FAILED)\./,
      /^ +Finished .* target\(s\) in /,
      /^✓ built in \d/,
      /^webpack .*compiled /,
      /^make(?:\[\d+\])?: (?:\*\*\*|Leaving directory)/,
      /^Found \d+ errors?\b/,
      /^✖ \d+ problems? /,
    ),
  },
  {
    name: 'an install summary',
    example: 'added 212 packages in 4s',
    pattern: /^added \d+ packages?\b|^Successfully (?:installed|built) |^Done in [\d.]+m?s|^Bundle complete!/,
  },
  {
    name: 'an exit status',
    example: 'Process completed with exit code 1.',
    pattern: /(?:^|[\].] ?)(?:Process|The command|Command|Job|Your build)\b.* (?:exited with|exit code|exit status) \d/,
  },
]

const REDRAW = /\r[^\r\n]|\x1b\[(?:[02]K|1A)/g
const MIN_REDRAWS = 20
const DATA_OR_SENTENCE = /^\s*[{"<]|[|\t]|,\S|^\s*(?:\S+ +){10}/

/** How much of the sample reads like a log, and the commonest sign of it. */
export function logShare(sample: Sample): { share: number; sign: string } {
  const counts = LOG_LINES.map(() => 0)
  for (const line of sample) {
    const sign = LOG_LINES.findIndex(({ pattern }) => pattern.test(line))
    if (sign >= 0) counts[sign]!++
  }
  const share = counts.reduce((sum, count) => sum + count) / Math.max(1, sample.length)
  return { share, sign: LOG_LINES[counts.indexOf(Math.max(...counts))]!.name }
}

export function runMark(sample: Sample): string | undefined {
  return RUN_MARKS.find(({ pattern }) => shareOf(sample, pattern) > 0)?.name
}

/** Whether the text goes back over its own lines again and again. A download meter does so a few times before a document too. */
export function redrawsLines({ head }: Text): boolean {
  return (head.match(REDRAW)?.length ?? 0) >= MIN_REDRAWS
}

/** Whether short lines differ from the line before in nothing but one rising number. */
export function onlyCountsUp(sample: Sample): boolean {
  const parts = sample.map((line) => line.split(/(\d+)/))
  const rising = parts.filter((now, at) => {
    const before = parts[at - 1]
    if (before?.length !== now.length || DATA_OR_SENTENCE.test(sample[at]!)) return false
    const steps = new Set(now.flatMap((part, index) => (part === before[index] ? [] : Number(part) - Number(before[index]))))
    return steps.size === 1 && [...steps][0]! > 0
  })
  return rising.length >= 0.8 * sample.length && rising.length > 10
}
