// Follows a script from stage to stage without running it, to learn what each pipeline prints.
import { type Call, callOf } from './call.ts'
import { blurred, held, isPart, type Printed, textsOf, UNKNOWN } from './printed.ts'
import { MAY_MOVE, mayStopEarly, MOVES, SAYS, SETS_STATUS } from './programs.ts'
import { expression, forEachObject, loop, pickedBy, statement } from './statements.ts'
import { stepOf } from './step.ts'
import { BashParser } from './syntax/bash.ts'
import { type Group, isGroup, MAX_DEPTH, type Pipeline, type Script, spell, type Stage, TooComplex, type Word } from './syntax/parser.ts'
import { PwshParser } from './syntax/pwsh.ts'
import type { Command, Dialect } from './types.ts'
import { MAX_ITEMS, type Scope, valueOf } from './values.ts'
import { wrappedBy } from './wrappers.ts'

export type Findings = Pick<Command, 'invocations' | 'setsStatus' | 'changesFolder' | 'setsFolder' | 'mayStopEarly'> & {
  /** The files that it opens, unless it also does something else. */
  opened: string[] | undefined
  /** Some of it runs on another machine or in a container. */
  isElsewhere: boolean
}

/** Functions, variables and wrappers can multiply the work, so it is counted: each stage costs one, and one more for each 100 characters. */
const MAX_WORK = 50_000
const ABSOLUTE_PATH = /^(?:[\\/~]|[a-z]:[\\/])/i
/** A PowerShell stage that begins like this is a value, and runs no program. */
const VALUE_START = /^(?:[-+!]|\d+(?:\.\.|[-+*/%]|$))/

export class Walk implements Scope {
  readonly findings: Findings = { invocations: [], setsStatus: false, changesFolder: false, setsFolder: false, mayStopEarly: false, opened: [], isElsewhere: false }
  readonly variables: Map<string, Printed> = new Map()
  readonly fullCounters: Set<string> = new Set()
  loops = 0
  readonly #functions = new Map<string, Group>()
  #dialect: Dialect = 'bash'
  #depth = 0
  #work = 0
  #hasTimeout = false

  runText(text: string, dialect: Dialect): Printed {
    const outer = this.#dialect
    this.#dialect = dialect
    const printed = this.run(new (dialect === 'bash' ? BashParser : PwshParser)(text).script())
    this.#dialect = outer
    return printed
  }

  run(script: Script): Printed {
    if (++this.#depth > MAX_DEPTH) throw new TooComplex()
    const printed = script.flatMap((pipeline) => this.#pipeline(pipeline))
    this.#depth--
    return printed
  }

  reads(files: string[] | undefined): void {
    if (files) for (const file of files) this.findings.opened?.push(file)
    else this.findings.opened = undefined
  }

  #spend(chars: number): void {
    this.#work += 1 + chars / 100
    if (this.#work > MAX_WORK) throw new TooComplex()
  }

  #pipeline(pipeline: Pipeline): Printed {
    let printed: Printed | undefined
    for (const [at, stage] of pipeline.entries()) {
      if (stage.inputFile) printed = this.#call([['cat'], textsOf(valueOf(stage.inputFile, this))], undefined, stage)
      printed = this.#stage(stage, printed, pipeline[at - 1])
      this.#spend(stage.source.length / (1 + this.#depth) + 10 * printed.length)
      if (stage.isRedirected) printed = []
    }
    const { assigns, source } = pipeline[0]!
    if (!assigns) return printed!
    this.findings.mayStopEarly ||= printed!.every((item) => !isPart(item)) && mayStopEarly(source)
    const before = assigns.appends ? [...(this.variables.get(assigns.name) ?? []), UNKNOWN] : []
    this.variables.set(assigns.name, held([...new Set([...before, ...printed!])].slice(0, MAX_ITEMS)))
    return []
  }

  #stage(stage: Stage, input: Printed | undefined, previous: Stage | undefined): Printed {
    const { words, defines, assigns } = stage
    const blocks = words.flat().filter((piece) => isGroup(piece, '{', 'loop'))
    const first = words[0]?.[0]
    if (defines !== undefined && blocks[0]) this.#functions.set(defines, blocks[0])
    if (defines !== undefined || !words[0]) return []
    if (isGroup(first, 'loop')) return loop({ items: input ?? [] }, blocks, this)
    if (isGroup(first, '{')) return this.run(first.script)
    if (this.#dialect === 'bash') return assigns ? valueOf(words[0], this) : this.#words(words, input, stage)

    const name = first?.kind === 'text' && !first.isQuoted ? first.text : undefined
    if (name === undefined || VALUE_START.test(name)) return expression(stage, this)
    const { program } = callOf([[name]], 'pwsh')
    if (program === 'where-object' && input) return pickedBy(stage.source, input)
    if (program === 'foreach-object' && input) return forEachObject(stage, input, previous, this)
    if (blocks.length > 0 && /^(?:&|invoke-command|pwsh|powershell)$/.test(program)) return blocks.flatMap(({ script }) => this.run(script))
    return statement(stage, this) ?? this.#words(name === '&' ? words.slice(1) : words, input, stage)
  }

  #words(words: Word[], input: Printed | undefined, stage: Stage): Printed {
    const values = words.map((word) => valueOf(word, this))
    const lists = values.map(textsOf)
    const call = callOf(lists, this.#dialect)
    if (SAYS.test(call.line)) return this.#said(call, values.slice(1), input, stage)
    if (call.program === 'join-path') return [{ text: call.args.filter((arg) => !arg.startsWith('-')).join('/'), isExact: false }]
    // In bash, `$CMD` may stand for a program with its arguments.
    const isSplit = this.#dialect === 'bash' && spell(words[0] ?? []).startsWith('$')
    return this.#call(isSplit ? [...lists[0]!.join(' ').split(' ').map((word) => [word]), ...lists.slice(1)] : lists, input, stage)
  }

  /** What `echo` and its like print. */
  #said({ program }: Call, values: Printed[], input: Printed | undefined, stage: Stage): Printed {
    this.findings.invocations.push(stage.source.trim())
    if (values.length === 0) return input ?? []
    const isOption = (value: Printed | undefined, pattern: RegExp): boolean => pattern.test(textsOf(value ?? []).join())
    const shown = values.filter((value, at) => !isOption(value, /^-[a-z]+$/i) && !isOption(values[at - 1], /^-[fb][a-z]*$/i)).flat()
    if (shown.some(isPart)) return shown.filter(isPart)
    const isExact = shown.every((item) => !isPart(item) && item.isExact) && (program !== 'printf' || shown.length === 1)
    const text = textsOf(shown).join(program === 'write-output' ? '\n' : ' ')
    return [{ ...blurred(shown), text: this.#dialect === 'bash' && (program === 'printf' || isOption(values[0], /^-n?e/)) ? text.replaceAll('\\n', '\n') : text, isExact }]
  }

  #call(lists: string[][], input: Printed | undefined, stage: Stage): Printed {
    const { findings } = this
    let call = callOf(lists, this.#dialect)
    if (call.program === '') return []
    const isFirst = findings.invocations.length === 0
    // Whatever follows a `timeout` hides the exit status that tells whether it struck.
    findings.mayStopEarly ||= this.#hasTimeout
    let hasTimeout = false
    for (;;) {
      const written = lists.join(' ')
      this.#spend(written.length * 2)
      findings.invocations.push(written, call.line)
      findings.changesFolder ||= MOVES.test(call.line) || MAY_MOVE.test(call.line)
      hasTimeout ||= call.program === 'timeout'
      const wrapped = wrappedBy(call, stage.inputText)
      if (!wrapped) break
      findings.isElsewhere ||= wrapped.isElsewhere === true
      if ('script' in wrapped) {
        const printed = this.runText(wrapped.script, wrapped.dialect ?? this.#dialect)
        this.#hasTimeout ||= hasTimeout
        return printed
      }
      // What `xargs` is given are arguments, and no text to print.
      if (call.program === 'xargs') input = undefined
      lists = wrapped.words
      call = callOf(lists, this.#dialect)
    }
    this.#hasTimeout ||= hasTimeout
    if (isFirst) findings.setsFolder = MOVES.test(call.line) && call.args.some((arg) => ABSOLUTE_PATH.test(arg))
    return this.#program(call, input, stage)
  }

  #program(call: Call, input: Printed | undefined, { source }: Stage): Printed {
    const { findings } = this
    const body = this.#functions.get(call.program)
    if (body) return this.run(body.script)
    findings.setsStatus ||= SETS_STATUS.test(call.line)
    if (MOVES.test(call.line) || SETS_STATUS.test(call.line)) return []
    const { printed, opens } = stepOf(call, input)
    this.reads(opens)
    const runs = printed.some((item) => isPart(item) && (item.origin === 'run' || item.origin === 'other'))
    if (runs) findings.mayStopEarly ||= opens ? printed.some((item) => isPart(item) && item.purpose === 'bounded') || /^\S*grep .*(?:-m|--max-count)/.test(call.line) : mayStopEarly(source, call.line)
    return printed
  }
}
