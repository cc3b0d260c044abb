import { basename } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { PostToolDecision, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import type { Config } from '../config.ts'
import { settingsFor } from '../settings.ts'
import { removeFile } from '../spill/folder.ts'
import { commandOf, fieldsOf } from './call.ts'
import { type Content, lengthOf, outputOf, textIn } from './content.ts'
import type { LongResult } from './long-result.ts'
import { reorderHooks } from './order.ts'
import { isLeftAlone, noteProgramCall } from './policy.ts'
import type { Services } from './services.ts'
import type { SessionStores } from './session-stores.ts'
import type { Tasks } from './tasks.ts'

type Ask = (result: ToolExecutionResult) => Promise<PostToolDecision>

// This outlives one load of the plugin, so that a call which spans a live edit of the config ends well.
const longResults = new WeakMap<ToolExecution, LongResult>()

/** What funnel does at each stage of a tool call. For a short result, that is to look at its length. */
export class Hooks {
  readonly #ctx: Context
  readonly #config: Config
  readonly #services: Services
  readonly #stores: SessionStores
  readonly #tasks: Tasks

  constructor(ctx: Context, config: Config, services: Services, stores: SessionStores, tasks: Tasks) {
    this.#ctx = ctx
    this.#config = config
    this.#services = services
    this.#stores = stores
    this.#tasks = tasks
  }

  listen(): void {
    const ctx = this.#ctx
    ctx.on('tools/pre-execute', (_exec, next) => (reorderHooks(ctx), next()), { prepend: true })
    ctx.on('tools/execute', async (exec, next) => {
      const result = await next()
      return (await this.#tasks.run(this.#executed(exec, result))) ?? result
    })
    ctx.on('tools/execute', (exec, next) => next().then((result) => longResults.get(exec)?.backToHost(result) ?? result), { prepend: true })
    const postExecute = this.#postExecute.bind(this)
    ctx.on('tools/post-execute', function (exec, result, next) {
      return postExecute(exec, result, next, (other) => ctx.waterfall(this, 'tools/post-execute', exec, other, acceptAsItIs))
    })
    ctx.on('tools/result', (exec, result) => void this.#finished(exec, result))
  }

  /** After the tool has run: puts what the host cut into a direct call's result, where other plugins see it. */
  async #executed(exec: ToolExecution, result: ToolExecutionResult): Promise<ToolExecutionResult | undefined> {
    // Another plugin may be trying the call a second time.
    longResults.delete(exec)
    return (await this.#ifLong(exec, result, result.content))?.recover(result)
  }

  /** `next` asks the other plugins about the host's result. It takes no other, so `askAbout` starts the waterfall again for that. */
  async #postExecute(exec: ToolExecution, result: ToolExecutionResult, next: () => Promise<PostToolDecision>, askAbout: Ask): Promise<PostToolDecision> {
    const wholeFile = result.isError ? undefined : longResults.get(exec)?.wholeFile
    if (result === wholeFile) return next()
    // A decision about the whole file does not fit the host's result, so after a fault the guards are asked about that.
    if (wholeFile) return (await this.#tasks.run(askAbout(wholeFile).then((decision) => this.#decided(exec, wholeFile, decision)))) ?? next()
    const decision = await next()
    if (exec.parent) noteProgramCall(exec.parent, exec, result)
    return (await this.#tasks.run(this.#decided(exec, result, decision))) ?? decision
  }

  /** After the other plugins have decided: shortens what they let through. */
  async #decided(exec: ToolExecution, result: ToolExecutionResult, decision: PostToolDecision): Promise<PostToolDecision> {
    if (decision.kind !== 'accept' || exec.parent || result.isError) return decision
    const content = 'value' in decision ? outputOf(this.#ctx, exec)?.render(exec.arguments, decision.value!) : (decision.content ?? result.content)
    const known = longResults.get(exec)
    const long = content && (known?.wholeFile ? known : await this.#ifLong(exec, result, content))
    return (await long?.decide(result, decision, content!)) ?? decision
  }

  /** On the final result: no spill stays behind unless that result points at it. */
  #finished(exec: ToolExecution, result: ToolExecutionResult): void {
    const path = longResults.get(exec)?.spillPath
    if (path !== undefined && !textIn(result.content).includes(basename(path))) void this.#tasks.run(removeFile(path))
  }

  /** Undefined where the result is none of funnel's business. */
  async #ifLong(exec: ToolExecution, result: ToolExecutionResult, content: Content): Promise<LongResult | undefined> {
    if (exec.parent || !exec.agent || result.isError) return undefined
    const settings = settingsFor(this.#config, exec.name, commandOf(exec.name, fieldsOf(exec.arguments), result.value))
    const isLong = lengthOf(content) > settings.maxChars && content.every(({ type }) => type === 'text')
    if (!isLong || isLeftAlone(exec, result, settings.enabled)) return undefined
    // The views load with the first long result, and so add nothing to the host's start.
    const { LongResult } = await import('./long-result.ts')
    const long = longResults.get(exec) ?? new LongResult(exec, settings, { ctx: this.#ctx, services: this.#services, stores: this.#stores, tasks: this.#tasks })
    longResults.set(exec, long)
    return long
  }
}

async function acceptAsItIs(): Promise<PostToolDecision> {
  return { kind: 'accept' }
}
