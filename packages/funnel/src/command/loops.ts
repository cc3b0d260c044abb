// PowerShell picks lines with loops and conditions where bash has `sed -n` and `grep`.
import { bounded, type FlowingPart, held, isPart, type Printed, reshaped, searched } from './printed.ts'
import type { Scope } from './scope.ts'
import { searchIn } from './search.ts'
import type { Group } from './syntax/parser.ts'

/** `$i -ge 100` or `$_.ReadCount -in 5..9`, but not `$_.Length -gt 120`. */
const COMPARES_POSITION = /(?:\$[a-z]\w{0,40}|\b(?:readcount|linenumber))(?:\+\+)?\)?\s{1,9}-(?:[gl][et]|in)\s{1,9}[\d$(]|-(?:[gl][et]|contains)\s{1,9}\$_\.(?:readcount|linenumber)/i
/** `$i = 0; $i -lt $lines.Count` and `0..($lines.Count - 1)`. */
const COUNTS_ALL = /(?:=\s{0,9}[01]\s{0,9};\s{0,9}\$\w{1,40}\s{1,9}-l[te]\s{1,9}|(?<![\d-])[01]\.\.)\(?\$\w{1,40}\.(?:count|length)\b(?!\s{1,9}-and)/i

/** What is left of lines that go through a condition, such as the block of `Where-Object`. A listing stays a listing, as with `find -name`. */
export function pickedBy(condition: string, printed: Printed): Printed {
  const search = searchIn(condition)
  const comparesPosition = COMPARES_POSITION.test(condition)
  return reshaped(printed).map((item) => {
    if (!isPart(item) || item.purpose === 'listing' || item.purpose === 'report' || item.purpose === 'bounded') return item
    return comparesPosition ? bounded([item], {}) : search ? searched([item], search) : item
  })
}

export interface Loop {
  /** What it goes through, and the variable that holds each item. */
  items: Printed
  variable?: string
  /** The text that says how far it counts. */
  head?: string
}

/** What a loop prints over all its rounds. */
export function loop({ items, variable, head = '' }: Loop, body: Group[], scope: Scope): Printed {
  const outer = variable === undefined ? undefined : scope.variables.get(variable)
  if (variable !== undefined) {
    scope.variables.set(variable, held(items))
    if (COUNTS_ALL.test(head)) scope.fullCounters.add(variable)
  }
  scope.loops++
  const printed = body.flatMap(({ script }) => scope.run(script))
  scope.loops--
  if (variable !== undefined) {
    scope.variables.set(variable, outer ?? [])
    scope.fullCounters.delete(variable)
  }
  const parts = printed.filter(isPart)
  const labels = printed.filter((item) => !isPart(item))
  const condition = body.map(({ source }) => source).join()
  if (parts.length === 0) return printed.length === 0 ? [] : [...labels, ...pickedBy(condition, items.filter(isPart))]
  const kept = withoutHeadings(parts).flatMap((part) => (part.isHeld ? pickedBy(condition, [part]) : [part])).filter(isPart)
  const distinct = new Map(kept.map((part) => [`${part.program} ${part.purpose} ${part.files.join()}`, { ...part, isWhole: false }]))
  return [...labels, ...distinct.values()]
}

/** In `ls | % { "== $_"; cat $_ }` the listing only gives each file its heading. */
function withoutHeadings(parts: FlowingPart[]): FlowingPart[] {
  const runsPrograms = parts.some(({ isHeld }) => !isHeld)
  const rest = parts.filter(({ isHeld, purpose }) => !isHeld || (runsPrograms ? purpose === 'bounded' : purpose !== 'listing'))
  return rest.length > 0 ? rest : parts
}
