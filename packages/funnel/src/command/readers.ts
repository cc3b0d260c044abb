// Programs that print nothing but the text that they are given, from files or from a pipe.
import { type Call, optionsOf, parametersOf, pathsIn } from './call.ts'
import type { Part } from './types.ts'

/** Lines that are picked by their position. */
export type Bounds = Pick<Part, 'wantsEnd'>

export interface Reader {
  files: string[]
  /**
   * `copies` keeps each line in its place, and `reshapes` sorts, drops or cuts lines. `extracts` makes a new document of it, as `jq` does.
   * `follows` waits for more, as `tail -f` does, and `counts` prints a number.
   */
  does: 'copies' | 'reshapes' | 'extracts' | 'follows' | 'counts' | Bounds
}

type Rule = (call: Call) => Reader | undefined

/** A program whose operands are files. `valued` has its options that take a value. */
const plain = (does: Reader['does'], valued: RegExp = /^$/): Rule => ({ lists }) => ({ does, files: optionsOf(lists, valued).operands.flat() })
/** A program that only takes a pipe. */
const piped = (does: Reader['does']): Rule => () => ({ does, files: [] })

const RULES: readonly [RegExp, Rule][] = [
  [/^(?:cat|zcat|bat|less|more)$/, plain('copies')],
  [/^(?:tee|tee-object|out-string|out-host|out-default)$/, piped('copies')],
  [/^(?:tr|col|sort-object|group-object|get-unique|format-\w+|convertto-\w+|convertfrom-csv|(?:split|resolve|convert)-path)$/, piped('reshapes')],
  [/^nl$/, plain('copies', /^[bnsvw]$/)],
  [/^(?:sort|uniq|tac|column|fold|expand|strings)$/, plain('reshapes', /^[ktwo]$/)],
  [/^iconv$/, plain('copies', /^(?:[ft]|from-code|to-code)$/)],
  [/^wc$/, plain('counts')],
  [/^convertfrom-json$/, piped('extracts')],
  [/^import-csv$/, ({ lists }) => ({ does: 'reshapes', files: pathsIn(parametersOf(lists, 'path literalpath delimiter header encoding')) })],
  [/^cut$/, plain('reshapes', /^[bcdf]$/)],
  [/^(?:head|tail)$/, headOrTail],
  [/^sed$/, sed],
  [/^[gm]?awk$/, awk],
  [/^(?:jq|yq)$/, jq],
  [/^get-content$/, getContent],
  [/^select-object$/, selectObject],
]

export function readerOf(call: Call): Reader | undefined {
  return RULES.find(([program]) => program.test(call.program))?.[1](call)
}

/** The bounds that a program sets on its own output, as `docker logs --tail 50` does. */
export function ownBoundsOf({ line }: Call): Bounds | undefined {
  return / logs (?:.* )?(?:--tail[ =]|-n ?)\d|^journalctl (?:.* )?(?:-n ?|--lines[ =])\d/.test(line) ? { wantsEnd: true } : undefined
}

/** The bounds of a PowerShell index, such as `100..250` or `-20..-1`. */
export function boundsOfIndex(index: string): Bounds {
  return { wantsEnd: /^[(\s]*(?:-\d|\$\w+\.(?:count|length)\s*-)/i.test(index) }
}

function headOrTail({ program, lists }: Call): Reader {
  const { get, operands } = optionsOf(lists, /^(?:[nc]|lines|bytes)$/)
  const files = operands.flat().filter((operand) => !/^\+\d+$/.test(operand))
  if (get('f', 'F', 'follow')) return { does: 'follows', files }
  // `tail -n +5` prints from the fifth line on.
  const startsAtLine = files.length < operands.length || get('n', 'lines', 'c', 'bytes')?.[0]?.startsWith('+')
  return { does: { wantsEnd: program === 'tail' && !startsAtLine }, files }
}

function sed({ lists }: Call): Reader | undefined {
  const { get, operands } = optionsOf(lists, /^(?:[ef]|expression|file)$/)
  const script = (get('e', 'expression', 'f', 'file') ?? operands.shift() ?? []).join(';')
  if (get('i', 'in-place')) return undefined
  const picksLines = get('n', 'quiet', 'silent') ?? /(?:^|[;,])\s{0,9}\d+(?:q|!d)/.test(script)
  return { does: picksLines ? {} : 'reshapes', files: operands.flat() }
}

function awk({ lists }: Call): Reader {
  const { get, operands } = optionsOf(lists, /^[Ffv]$/)
  const script = get('f') ? '' : String(operands.shift())
  return { does: /\bF?NR ?[<>=]/.test(script) ? {} : 'reshapes', files: operands.flat() }
}

function jq({ lists }: Call): Reader {
  const { get, operands } = optionsOf(lists, /^(?:arg|argjson|indent)$/)
  // `--arg` takes two values, and the second is read as an operand.
  return { does: 'extracts', files: operands.slice(1 + (get('arg', 'argjson')?.length ?? 0)).flat() }
}

function getContent({ lists }: Call): Reader {
  const parameters = parametersOf(lists, 'path literalpath totalcount tail first head last encoding readcount delimiter filter include exclude stream', 'raw wait force')
  const [first, last] = [parameters.get('totalcount', 'first', 'head'), parameters.get('tail', 'last')]
  const bounds = (first ?? last) && { wantsEnd: last !== undefined }
  return { does: parameters.get('wait') ? 'follows' : (bounds ?? 'copies'), files: pathsIn(parameters) }
}

function selectObject({ lists }: Call): Reader {
  const { get } = parametersOf(lists, 'first last skip skiplast index property expandproperty excludeproperty')
  if (!get('first', 'last', 'skip', 'skiplast', 'index')) return { does: 'reshapes', files: [] }
  const index = get('index')
  return { does: index ? boundsOfIndex(index.join()) : { wantsEnd: !get('first') && get('last') !== undefined }, files: [] }
}
