// Programs that only start another: `sudo make`, `timeout 60 make`, `bash -c 'make'`, `ssh box make`.
import { type Call, optionsOf } from './call.ts'
import type { Dialect } from './types.ts'

/** What a wrapper runs: a program with its arguments, or a script. */
export type Wrapped = ({ words: string[][] } | { script: string; dialect?: Dialect }) & {
  /** It runs on another machine or in a container, where a path means another file. */
  isElsewhere?: boolean
}

interface Wrapper {
  /** Matches the words that name it, at the start of a call's line. */
  name: RegExp
  /** Its options that take a value. */
  valued?: RegExp
  /** How many operands of its own come before the program, such as a duration or a container. */
  operands?: number
  isElsewhere?: boolean
}

const named = (names: string): RegExp => new RegExp(`^(?:${names})(?= )`)
const NOTHING = /^$/
const CONTAINER_OPTIONS = /^(?:[cefmnpuvw]|env|env-file|user|workdir|volume|mount|name|network|platform|entrypoint|publish|memory|cpus|gpus|namespace|container|context)$/

const WRAPPERS: readonly Wrapper[] = [
  { name: named('sudo|doas'), valued: /^(?:[ugCDhp]|user|group|chdir)$/ },
  { name: named('timeout'), valued: /^(?:[ks]|kill-after|signal)$/, operands: 1 },
  { name: named('env|cross-env'), valued: /^(?:[uC]|unset|chdir)$/ },
  { name: named('nice|ionice|stdbuf|time|xvfb-run'), valued: /^[ncioefs]$/ },
  { name: named('xargs'), valued: /^(?:[nILPdaEs]|max-args|max-procs|delimiter)$/ },
  { name: named('nohup|setsid|command(?! -[vV])|exec|builtin|call|winpty') },
  { name: named('npx|bunx|uvx|(?:bundle|npm|pnpm|yarn) (?:exec|dlx)'), valued: /^(?:p|package|from|with)$/ },
  { name: named('(?:uv|poetry|pipenv|pdm|hatch|conda|micromamba) run'), valued: /^(?:[np]|name|prefix|with|python|project|directory|extra|group)$/ },
  { name: named(String.raw`(?:python[\d.]*|py)(?: -[uBIq]| -3[\d.]*| -[XW] \S+)* -m`) },
  { name: named('wsl'), valued: /^(?:[du]|distribution|user|cd)$/, isElsewhere: true },
  {
    name: named(String.raw`(?:docker|podman|docker-compose|docker compose|kubectl|oc)(?: -[fpn] \S+)* (?:exec|run)`),
    valued: CONTAINER_OPTIONS,
    operands: 1,
    isElsewhere: true,
  },
]

/** `input` is the call's here-document. Undefined where the call is a program in its own right. */
export function wrappedBy(call: Call, input: string | undefined): Wrapped | undefined {
  const script = scriptOf(call, input)
  if (script) return script
  for (const { name, valued = NOTHING, operands = 0, isElsewhere } of WRAPPERS) {
    const nameWords = name.exec(call.line)?.[0].split(' ').length
    if (nameWords === undefined) continue
    let words = optionsOf(call.lists.slice(nameWords - 1), valued, true).operands
    // Options may follow the wrapper's own operands too, as in `kubectl exec api -c web -- ls`.
    if (operands > 0) words = optionsOf(words.slice(operands), valued, true).operands
    const start = words.findIndex(([word = '']) => !/^\w+=/.test(word))
    return start < 0 ? undefined : { words: words.slice(start), isElsewhere }
  }
  return undefined
}

function scriptOf({ program, args, lists }: Call, input: string | undefined): Wrapped | undefined {
  const after = (option: RegExp): string[] => {
    const at = args.findIndex((arg) => option.test(arg))
    return at < 0 ? [] : args.slice(at + 1)
  }
  const inDialect = (script: string | undefined, dialect?: Dialect): Wrapped | undefined => (script ? { script, dialect } : undefined)
  if (/^(?:ba|z|da|a|k)?sh$/.test(program)) return inDialect(after(/^-[a-z]*c[a-z]*$/)[0] ?? (args.every((arg) => arg.startsWith('-')) ? input : undefined), 'bash')
  if (program === 'pwsh' || program === 'powershell') return inDialect(after(/^[-/]c(?:om(?:mand)?)?$/i).join(' '), 'pwsh')
  // cmd's syntax is near enough to PowerShell's: a backslash is text, and `dir` and `type` do the same.
  if (program === 'cmd') return inDialect(after(/^\/{1,2}[ck]$/i).join(' '), 'pwsh')
  if (program === 'eval' || program === 'invoke-expression') return inDialect(args.join(' '))
  if (program !== 'ssh') return undefined
  const valued = /^[bcDEeFIiJLlmOopQRSWw]$/
  const remote = optionsOf(optionsOf(lists, valued, true).operands.slice(1), valued, true).operands.join(' ')
  const script = /^(?:(?:ba)?sh(?: -s)?)?$/.test(remote) ? input : remote
  return script ? { script, dialect: 'bash', isElsewhere: true } : undefined
}
