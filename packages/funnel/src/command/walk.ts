// Follows a script from stage to stage without running it, to learn what each pipeline prints.
import { callOf } from './call.ts'
import { Findings } from './findings.ts'
import { saidBy, SAYS } from './labels.ts'
import { loop, pickedBy } from './loops.ts'
import { held, isPart, type Printed, sizeOf, textsOf, UNKNOWN } from './printed.ts'
import { mayStopEarly } from './programs.ts'
import type { Scope } from './scope.ts'
import { expression, forEachObject, statement } from './statements.ts'
import { stepOf } from './step.ts'
import { BashParser } from './syntax/bash.ts'
import { type Group, isGroup, MAX_DEPTH, type Pipeline, type Script, type Stage, TooComplex, type Word } from './syntax/parser.ts'
import { PwshParser } from './syntax/pwsh.ts'
import type { Dialect } from './types.ts'
import { valueOf } from './values.ts'
import { wrappedBy } from './wrappers.ts'

/** Functions, variables and wrappers can multiply the work, as `a=$a$a` does each time, so it is counted, in characters. */
const MAX_WORK = 2 ** 22
const STAGE_WORK = 500
/** A PowerShell stage that begins like this is a value, and runs no program. */
const VALUE_START = /^(?:[-+!]|\d+(?:\.\.|[-+*/%]|$))/
const RUNS_BLOCK = /^(?:&|invoke-command|measure-command|pwsh|powershell)$/
/** These give back the path that they are given. */
const NAMES_PATH = /^(?:join|resolve|convert)-path$/

export class Walk implements Scope {
  readonly findings: Findings = new Findings()
  readonly variables: Map<string, Printed> = new Map()
  readonly fullCounters: Set<string> = new Set()
  loops = 0
  readonly #functions = new Map<string, Group>()
  #dialect: Dialect = 'bash'
  #depth = 0
  #work = 0

  runText(text: string, dialect: Dialect): Printed {
    this.spend(text.length)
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

  reads(files: string[]): void {
    this.findings.noteOpened(files)
  }

  spend(chars: number): void {
    this.#work += chars
    if (this.#work > MAX_WORK) throw new TooComplex()
  }

  #pipeline(pipeline: Pipeline): Printed {
    let printed: Printed | undefined
    for (const [at, stage] of pipeline.entries()) {
      if (stage.inputFile) printed = this.#call([['cat'], textsOf(valueOf(stage.inputFile, this))], undefined, stage)
      printed = this.#stage(stage, printed, pipeline[at - 1])
      this.spend(STAGE_WORK + stage.source.length + sizeOf(printed))
      if (stage.isRedirected) printed = []
    }
    const { assigns, source } = pipeline[0]!
    if (!assigns) return printed!
    // As in `export PYTEST_ADDOPTS=-x`.
    this.findings.mayStopEarly ||= printed!.every((item) => !isPart(item)) && mayStopEarly(source)
    const before = assigns.appends ? [...(this.variables.get(assigns.name) ?? []), UNKNOWN] : []
    this.variables.set(assigns.name, held([...before, ...printed!]))
    this.spend(sizeOf(before))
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
    if (blocks.length > 0 && RUNS_BLOCK.test(program)) return blocks.flatMap(({ script }) => this.run(script))
    return statement(stage, this) ?? this.#words(name === '&' ? words.slice(1) : words, input, stage)
  }

  #words(words: Word[], input: Printed | undefined, stage: Stage): Printed {
    const values = words.map((word) => valueOf(word, this))
    const lists = values.map(textsOf)
    const call = callOf(lists, this.#dialect)
    const { program, args } = call
    if (SAYS.test(program)) {
      this.findings.noteCall(call, lists.join(' '))
      return saidBy(program, values.slice(1), input)
    }
    if (NAMES_PATH.test(program) && !input) return [{ ...UNKNOWN, text: args.filter((arg) => !arg.startsWith('-')).join('/') }]
    // In bash, `$CMD` may stand for a program with its arguments.
    const isSplit = this.#dialect === 'bash' && words[0]?.[0]?.kind === 'variable'
    return this.#call(isSplit ? [...lists[0]!.join(' ').split(' ').map((word) => [word]), ...lists.slice(1)] : lists, input, stage)
  }

  #call(lists: string[][], input: Printed | undefined, stage: Stage, wrappers: number = 0): Printed {
    if (wrappers > MAX_DEPTH) throw new TooComplex()
    const call = callOf(lists, this.#dialect)
    if (call.program === '') return []
    const written = lists.join(' ')
    this.spend(written.length)
    this.findings.noteCall(call, written)
    const body = this.#functions.get(call.program)
    if (body) return this.run(body.script)
    const wrapped = wrappedBy(call, stage.inputText)
    if (wrapped) {
      this.findings.isElsewhere ||= wrapped.isElsewhere === true
      if ('script' in wrapped) return this.runText(wrapped.script, wrapped.dialect ?? this.#dialect)
      // What `xargs` is given are arguments, and no text to print.
      return this.#call(wrapped.words, call.program === 'xargs' ? undefined : input, stage, wrappers + 1)
    }
    const step = stepOf(call, input)
    this.findings.noteStep(call, step, stage.source)
    return step.printed
  }
}
