// How many failures an output has, and which. Where the tool's own total says otherwise, or nothing settles it, there is no count.
import { groupBy } from '@dsh-context/shared'
import { shapeOf } from '../words.ts'
import type { Failure, Failures, FailureSort } from './failures.ts'

/** Each failure of one sort, once. */
export interface Counted {
  sort: FailureSort
  failures: Failure[]
}

/** What a later run of the same command is compared with. */
export type FailureId = string

const FAILED = '(?:fail(?:ed|ing|ures?|s)?|errors?|errored)'
/** `3 failed`, `3 tests failed`, `3 of 9 tests failed`, `Failures: 3`, `# fail 3`, `Failed 3/9` and `[ FAILED ] 3 tests`. */
const FAILED_TESTS = new RegExp(
  String.raw`(?<![\d./=])(\d+) (?:(?:out )?of \d+ )?(?:(?:test|spec|example|check|case)s? )?${FAILED}\b(?![:=] *\d)|\b${FAILED}(?:: *|=|(?<=^\W*\w+)[ \]]+)(\d+)\b`,
  'gi',
)
const OF_FILES = /^\W*(?:Test (?:Files|Suites)|Snapshots)\b|^Failed \d+\/\d+ test programs|^Errors +\d/
const TOTALS: Record<Exclude<FailureSort, 'test'>, RegExp> = {
  error: /(\d+) (?:previous )?errors?\b(?!\)? (?:and \d+ warnings? )?potentially)/gi,
  warning: /(\d+) warnings?\b(?! potentially)/gi,
  message: /(\d+) (?:problems?|offenses?|issues?|errors?)\b/gi,
}
/** No run with more failures than this is compared with another. */
const MAX_COMPARED = 2000

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0)
const keyOf = ({ name, scope, file, line, column, message, code }: Failure): string => [name, scope, file, line, column, code, name ? '' : message].join('\n')
const unique = (failures: readonly Failure[]): Failure[] => [...new Map(failures.map((failure) => [keyOf(failure), failure] as const).toReversed()).values()].toReversed()

/** The totals that a tool may mean. It counts once for each package, or once for all, or both. */
function totalsIn(lines: readonly string[], count: RegExp): number[] {
  const counted = lines.map((line) => ({ line, total: sum([...line.matchAll(count)].map((match) => Number(match[1] ?? match[2]))) })).filter(({ total }) => total > 0)
  const last = counted.at(-1)
  if (!last) return []
  const opening = (line: string): number => shapeOf(line.replace(/s\b/g, '').split(/\d/, 1)[0]! + line.replace(/\P{L}+/gu, '').slice(0, 4))
  const all = sum(counted.filter(({ line }) => opening(line) === opening(last.line)).map(({ total }) => total))
  return all === 2 * last.total ? [all, last.total] : [all]
}

export function countFailures({ all, totals, areTooMany, hasOtherMessages }: Failures): { counted: Counted[]; isComplete: boolean } {
  const bySort = areTooMany ? [] : [...groupBy(all, ({ sort }) => sort)]
  const counts = bySort.map(([sort, named]) => (sort === 'test' ? countTests(named, totals) : countDiagnostics(sort, named, totalsIn(totals, TOTALS[sort]), sort === 'message' && hasOtherMessages)))
  return { counted: counts.filter((each) => each !== undefined), isComplete: !areTooMany && bySort.every(([sort], at) => counts[at] || sort === 'warning') }
}

function countDiagnostics(sort: FailureSort, named: Failure[], totals: number[], needsTotal: boolean): Counted | undefined {
  const failures = totals.length === 0 && !needsTotal ? halfOf(named) : [unique(named), named].find(({ length }) => totals.includes(length))
  return failures && { sort, failures }
}

/** Each way in which the runner names tests gives a list. The right one is as long as its total, or, without a total, the only one. */
function countTests(named: Failure[], lines: readonly string[]): Counted | undefined {
  // A test that fails, and then fails to clean up, is in the runner's total twice.
  if (named.some(({ name }) => name.includes(' at teardown of '))) return undefined
  const totals = totalsIn(lines.filter((line) => !OF_FILES.test(line)), FAILED_TESTS)
  const byForm = named[0]!.forms.map((_, level) => [...groupBy(named, ({ forms }) => forms[level]).values()])
  const lists = byForm.flat().flatMap((list) => [list, unique(list), halfOf(list)])
  const isSure = named.every(({ isNameSure }) => isNameSure) && byForm[0]!.every((list) => list.length === unique(list).length && list.length === byForm[0]![0]!.length)
  const right = totals.length > 0 ? totals.map((total) => lists.filter(({ length }) => length === total)).find(({ length }) => length > 0) : isSure ? byForm[0] : undefined
  const detail = (list: Failure[]): number => sum(list.map(({ file, message }) => 2 * Number(file !== '') + Number(message !== '')))
  const best = right?.toSorted((a, b) => detail(b) - detail(a))[0]
  return best && { sort: 'test', failures: withSuites(best, named) }
}

/** Some runners print every report a second time at their end. */
function halfOf(list: Failure[]): Failure[] {
  const [first, second] = [list.slice(0, list.length / 2), list.slice(list.length / 2)].map((half) => half.map((failure) => failure.name || keyOf(failure)).toSorted().join('\n'))
  return first === second ? list.slice(0, list.length / 2) : list
}

/** A report may give only a test's own name, where the list above it had the test under its suite. */
function withSuites(chosen: Failure[], named: Failure[]): Failure[] {
  const isChosen = new Set(chosen)
  const others = groupBy(named.filter((failure) => !isChosen.has(failure) && failure.scope !== ''), ({ name }) => name)
  return chosen.map((failure) => ({ ...failure, scope: `${failure.scope} ${others.get(failure.name)?.shift()?.scope ?? ''}` }))
}

/** What each failure is known by from run to run. Undefined where two tests cannot be told apart, or the run may not have reported them all. */
export function identify(failures: Failures): Map<FailureId, Failure> | undefined {
  const { counted, isComplete } = countFailures(failures)
  const all = counted.flatMap((each) => (each.sort === 'warning' ? [] : each.failures))
  if (!isComplete || failures.stoppedEarly || all.length > MAX_COMPARED) return undefined
  const ids = new Map<FailureId, Failure>()
  // A diagnostic's line moves with each edit above it, but its column does not.
  const alike = groupBy(all, ({ sort, name, scope, file, code, message, column, forms }) => [sort, scope, file, ...(sort === 'test' ? [forms[0], name] : [code, message, column])].join('\n'))
  for (const [id, same] of alike) {
    if (same[0]!.sort === 'test' && same.length > 1) return undefined
    for (const [at, failure] of same.entries()) ids.set(`${id}\n${at}`, failure)
  }
  return ids
}
