import { FAILURE_WORD } from '../../text/clean.ts'

/** The words of a log, and those that only data has for a state. */
const TROUBLE = new RegExp(`(?:${FAILURE_WORD.source})|\\b(?:errored|fail(?:ing)?|critical|crash(?:ed)?|timed out|denied|rejected|unhealthy|traceback|warn(?:ing)?)\\b`, 'i')
/** Under a key such as `error`: no error, or a number with a fraction, which is a measure. */
const NOTHING = /^(?:null|false|0|-?\d+[.e].*|""|"(?:none|null|false|no|ok|off|ignore|n\/a|-|0[.0]*(?: \w+)?|无|\\u65e0)"|\[(?:\s|null,?)*\])$/i
/** An object under such a key may be a setting or a set of counters. Only one with a message, a code or a count reports something. */
const TELLS_OF_ERROR = /"(?:message|msg|reason|code|detail)"\s*:\s*(?:"[^"]|[1-9])|"(?:type|name)"\s*:\s*"[^"]*(?:[Ee]rror|[Ee]xception)|"(?:count|total)"\s*:\s*[1-9]/
/** What a key may have around its word of failure, as `isError` and `failure_reason` do. */
const AROUND_WORD = /^is |(?: (?:message|msg|code|count|reason))?s?$/g
const MAX_STATE_CHARS = 40
const VALUE_CHARS = 60
const MAX_KNOWN_KEYS = 4096

type Test = (value: string) => boolean

const namesTrouble: Test = (value) => value.length <= MAX_STATE_CHARS && (TROUBLE.test(wordsOf(value)) || /^"timeout"$/i.test(value)) && !/^"not?[ _-]/i.test(value)
/** Without a colon, a noun may only be the subject, as in "Error handling improved". */
const opensWithTrouble: Test = (value) => !/^"(?:error|exception|failure|warning)s? [a-z]/i.test(value) && TROUBLE.test(wordsOf(/^"([^\s:：]+)[:： ]/.exec(value)?.[1] ?? ''))

/** Members by which an object says that something went wrong, beside those whose key is a word of failure. */
const PROBLEMS: readonly [key: RegExp, isProblem: Test][] = [
  [/^(?:exit (?:code|status)|return ?code|rc)$/, (value) => /^"?-?[1-9]/.test(value)],
  [/^signal$/, (value) => value.startsWith('"SIG')],
  [/^(?:ok|success|succeeded|passed|healthy)$/, (value) => value === 'false'],
  [/^(?:status code|http (?:status|code))$/, (value) => /^"?(?:4[0-2]|5[01])\d"?$/.test(value)],
  [/^(?:status|state|level|severity|result|outcome|conclusion|phase|type|reason|状态)$/, namesTrouble],
  [/^(?:message|msg|reason|detail|text|status|result)$/, opensWithTrouble],
]

/** Tells the members of one JSON text that report a failure or a warning. */
export class ProblemFinder {
  readonly #testsByKey = new Map<string, Test[]>()

  /** How a member reports it, in words that are the same for all items that fail alike. A number is an index in an array. */
  problemIn(key: string | number, source: string, start: number, end: number): string | undefined {
    const tests = typeof key === 'string' ? this.#testsFor(key) : source[start] === '"' ? [opensWithTrouble] : []
    if (tests.length === 0) return undefined
    const value = source.slice(start, Math.min(end, start + VALUE_CHARS))
    return tests.some((test) => test(value)) ? `${typeof key === 'string' ? key : ''}${value.replace(/\d+/g, '')}` : undefined
  }

  #testsFor(key: string): Test[] {
    let tests = this.#testsByKey.get(key)
    if (tests) return tests
    const words = wordsOf(key.slice(0, VALUE_CHARS))
    const core = words.replace(AROUND_WORD, '')
    tests = PROBLEMS.filter(([name]) => name.test(words)).map(([, test]) => test)
    if (core === 'err' || TROUBLE.exec(core)?.[0] === core) tests.push((value) => (value.startsWith('{') ? TELLS_OF_ERROR.test(value) : !NOTHING.test(value)))
    if (this.#testsByKey.size < MAX_KNOWN_KEYS) this.#testsByKey.set(key, tests)
    return tests
  }
}

/** `"timedOut"` and `"TIMED_OUT"` are both `timed out`. */
function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[_"-]/g, ' ').trim().toLowerCase()
}
