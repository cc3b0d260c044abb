import { CI_STAMP, SPELT_COLOUR } from '@dsh-context/shared'

/** What runners put before the lines of the program that they run. It stays in the view, but patterns look past it. */
export const PREFIXES: readonly { name: string; pattern: RegExp; example: string }[] = [
  { name: 'time', pattern: /\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?Z?\]?:? /, example: '[12:00:01] ' },
  { name: 'image build step', pattern: /#\d{1,3} \d{1,5}\.\d{1,3} /, example: '#12 3.456 ' },
  { name: 'service', pattern: /[a-z][\w.-]{0,40}?[-_]\d{1,2} {1,20}\| /, example: 'web-1  | ' },
  { name: 'workspace script', pattern: /[\w@./-]{1,60}?[ :](?:test|build|lint|typecheck|check)(?::[\w-]{1,20})?:(?: |$)/, example: 'packages/cart test: ' },
  { name: 'parallel worker', pattern: /\[gw\d{1,3}\] \[ {0,2}\d{1,3}%\] /, example: '[gw3] [ 11%] ' },
  { name: 'information level', pattern: /\[(?:INFO|info)\](?: |$)/, example: '[INFO] ' },
]

const PREFIX = new RegExp(`(?:${PREFIXES.map(({ pattern }) => pattern.source).join('|')}){1,2}`, 'y')

/** The same behind a job's and a step's name, as in a log fetched from the command line. */
const JOB_STEP_STAMP = /^[^\t]{1,200}\t[^\t]{1,200}\t\d{4}-[\d:.T-]{22}Z(?: |$)/

const LEADING_STAMP = new RegExp(`^${CI_STAMP.source}`)
const SPELT_COLOURS = new RegExp(SPELT_COLOUR, 'g')

export function withoutCiNoise(text: string): string {
  const plain = text.includes('^[[') ? text.replace(SPELT_COLOURS, '') : text
  return plain[10] === 'T' ? plain.replace(LEADING_STAMP, '') : plain
}

export function prefixLength(text: string): number {
  const from = text.includes('\t') ? (JOB_STEP_STAMP.exec(text)?.[0].length ?? 0) : 0
  PREFIX.lastIndex = from
  return PREFIX.test(text) ? PREFIX.lastIndex : from
}
