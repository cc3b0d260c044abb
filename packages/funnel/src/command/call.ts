// One program with its arguments, and the two ways in which programs take options.
import { fileNameOf } from '@dsh-context/shared/text'
import type { Dialect } from './types.ts'

export interface Call {
  /** In lower case, without its folder or `.exe`. For an alias, the cmdlet's name. */
  program: string
  args: string[]
  /** The same arguments, with the items of a PowerShell list such as `a.ts,b.ts` kept together. */
  lists: string[][]
  /** The program and the start of its arguments, for the tables' patterns. */
  line: string
}

const MAX_LINE_CHARS = 400

const ALIASES = new Map(
  Object.entries({
    'get-content': 'gc cat type',
    'get-childitem': 'gci ls dir',
    'get-item': 'gi',
    'get-itemproperty': 'gp',
    'get-process': 'gps ps',
    'get-service': 'gsv',
    'get-command': 'gcm',
    'get-member': 'gm',
    'get-module': 'gmo',
    'get-alias': 'gal',
    'get-variable': 'gv',
    'get-ciminstance': 'gcim gwmi',
    'get-help': 'help',
    'get-location': 'gl',
    'select-string': 'sls',
    'select-object': 'select',
    'where-object': 'where ?',
    'foreach-object': 'foreach %',
    'sort-object': 'sort',
    'group-object': 'group',
    'measure-object': 'measure',
    'compare-object': 'compare',
    'tee-object': 'tee',
    'get-unique': 'gu',
    'format-table': 'ft',
    'format-list': 'fl',
    'format-wide': 'fw',
    'out-host': 'oh',
    'out-string': 'oss',
    'import-csv': 'ipcsv',
    'import-module': 'ipmo',
    'write-output': 'echo write',
    'set-location': 'sl chdir',
    'set-content': 'sc',
    'add-content': 'ac',
    'new-item': 'ni md',
    'remove-item': 'ri del rd erase',
    'copy-item': 'cpi copy',
    'move-item': 'mi move',
    'resolve-path': 'rvpa',
    'invoke-expression': 'iex',
    'invoke-command': 'icm',
  }).flatMap(([cmdlet, aliases]) => aliases.split(' ').map((alias) => [alias, cmdlet] as const)),
)

export function callOf([first, ...lists]: string[][], dialect: Dialect): Call {
  const name = fileNameOf(first?.[0] ?? '').toLowerCase()
  // `where` is an alias, and `where.exe` is a program.
  const program = (dialect === 'pwsh' && ALIASES.get(name)) || name.replace(/\.(?:exe|cmd|bat)$/, '')
  const own = program === 'git' ? afterGitOptions(lists) : lists
  const args = own.flat()
  return { program, args, lists: own, line: [program, ...args].join(' ').slice(0, MAX_LINE_CHARS) }
}

/** `git -C app --no-pager diff` is `git diff`. */
function afterGitOptions(lists: string[][]): string[][] {
  const { operands } = optionsOf(lists, /^[Cc]$/, true)
  return operands.length > 0 ? operands : lists
}

export interface Arguments {
  /** The values of an option, by any of its names: none for a switch, and undefined where the option is not given. */
  get(...names: string[]): string[] | undefined
  /** What is neither an option nor an option's value. */
  operands: string[][]
}

/**
 * Reads options as Unix programs do: `-rn`, `-A3`, `-A 3`, `--glob=x`. `valued` has the names of those that take a value.
 * A wrapper's own options end at its first operand, since what follows belongs to the program that it runs.
 */
export function optionsOf(lists: string[][], valued: RegExp, endsAtOperand: boolean = false): Arguments {
  const found = new Map<string, string[]>()
  const operands: string[][] = []
  let hasEnded = false
  let awaited: string[] | undefined
  const add = (name: string, attached: string | undefined): void => {
    const values = valuesIn(found, name)
    if (attached) values.push(attached)
    else if (valued.test(name)) awaited = values
  }
  for (const list of lists) {
    const [arg = ''] = list
    if (awaited) {
      awaited.push(list.join(','))
      awaited = undefined
    } else if (hasEnded || !/^-./.test(arg)) {
      operands.push(list)
      hasEnded ||= endsAtOperand
    } else if (arg === '--') hasEnded = true
    else if (/^-\d+$/.test(arg)) add('#', arg.slice(1))
    else if (arg.startsWith('--')) add(...(/^--([^=]*)=?([^]*)/.exec(arg)!.slice(1) as [string, string]))
    else {
      for (let at = 1; at < arg.length; at++) {
        const isValued = valued.test(arg[at]!)
        add(arg[at]!, isValued ? arg.slice(at + 1) : undefined)
        if (isValued) break
      }
    }
  }
  return argumentsOf(found, operands)
}

/**
 * Reads parameters as a cmdlet does: in any letter case, shortened to any beginning, and as `-Tail 5` or `-Tail:5`.
 * `valued` and `switches` hold the names in lower case, with blanks between them.
 */
export function parametersOf(lists: string[][], valued: string, switches: string = ''): Arguments {
  const withValue = `${valued} erroraction ea warningaction outvariable errorvariable`.split(' ')
  const names = [...withValue, ...switches.split(' ')]
  const found = new Map<string, string[]>()
  const operands: string[][] = []
  let awaited: string[] | undefined
  for (const list of lists) {
    const [, written, attached] = (!awaited && /^-([a-z]+)(?::([^]*))?$/i.exec(list[0] ?? '')) || []
    if (written === undefined) {
      if (awaited) awaited.push(...list)
      else operands.push(list)
      awaited = undefined
      continue
    }
    const start = written.toLowerCase()
    const name = names.includes(start) ? start : (names.find((each) => each.startsWith(start)) ?? start)
    const values = valuesIn(found, name)
    if (attached) values.push(attached, ...list.slice(1))
    else if (withValue.includes(name)) awaited = values
  }
  return argumentsOf(found, operands)
}

function valuesIn(found: Map<string, string[]>, name: string): string[] {
  return found.get(name) ?? found.set(name, []).get(name)!
}

function argumentsOf(found: Map<string, string[]>, operands: string[][]): Arguments {
  return { operands, get: (...names) => (names.some((name) => found.has(name)) ? names.flatMap((name) => found.get(name) ?? []) : undefined) }
}

/** The files that a cmdlet is given. */
export function pathsIn({ get, operands }: Arguments): string[] {
  return get('path', 'literalpath') ?? operands.flat()
}
