import type { JsonNode } from './tree.ts'

const SOMETHING = /^(?!(?:null|false|0|""|"(?:none|ok|0)"|\{\}|\[\])$)/i
const ERROR_MESSAGE = /^"(?:\w*(?:error|exception)|fatal|failed|panic)\b[: ]|^"(?:错误|失败|异常)/i

/** Members by which an object says that something went wrong: a key, and what its value must be. */
const PROBLEMS: readonly [key: RegExp, value: RegExp][] = [
  [/^"(?:err|errors?|exception|failures?|traceback|错误|(?:err|error|failure)_?(?:messages?|msg|code|count|reason)|failed|is_?error|timed_?out)"$/i, SOMETHING],
  [/^"(?:exit_?(?:code|status)|return_?code|rc)"$/i, /^"?-?[1-9]/],
  [/^"signal"$/, /^"SIG/],
  [/^"(?:ok|success|succeeded|passed|healthy)"$/i, /^false$/],
  [/^"(?:status|status_?code|code)"$/i, /^"?[45]\d\d"?$/],
  [
    /^"(?:status|state|level|severity|result|outcome|conclusion|phase|type|状态)"$/i,
    /^"(?:error|errored|fail|failed|failing|failure|fatal|critical|crashed|timeout|timed_out|rejected|denied|unhealthy|错误|失败|异常)"$/i,
  ],
  [/^"(?:message|msg|reason|detail|text|status|result)"$/i, ERROR_MESSAGE],
]
const ANY_KEY = new RegExp(PROBLEMS.map(([key]) => key.source).join('|'), 'i')
const VALUE_CHARS = 60

/** How a member reports an error, if it does, in words that are the same for all items that fail alike. */
export function problemIn({ key, type, start, end, count }: JsonNode, source: string): string | undefined {
  const isItem = typeof key === 'number'
  if (isItem ? type !== 'string' : !ANY_KEY.test(key)) return undefined
  if ((type === 'object' || type === 'array') && count === 0) return undefined
  const value = source.slice(start, Math.min(end, start + VALUE_CHARS))
  const isProblem = isItem ? ERROR_MESSAGE.test(value) : PROBLEMS.some(([name, bad]) => name.test(key) && bad.test(value))
  return isProblem ? `${isItem ? '' : key}${value.replace(/\d+/g, '')}` : undefined
}
