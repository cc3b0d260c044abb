import { basename } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { PostToolDecision, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import type { Config } from '../config.ts'
import { settingsFor } from '../settings.ts'
import { removeFile } from '../spill/folder.ts'
import { commandOf, fieldsOf } from './call.ts'
import { type Content, lengthOf, textIn } from './content.ts'
import type { Accepted, LongResult } from './long-result.ts'
import { reorderHooks } from './order.ts'
import { isLeftAlone, noteProgramCall } from './policy.ts'
import type { Services } from './services.ts'
import type { SessionStores } from './session-stores.ts'
import type { Tasks } from './tasks.ts'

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
    ctx.on('tools/post-execute', async (exec, result, next) => {
      const decision = await next()
      if (exec.parent) noteProgramCall(exec.parent, exec, result)
      return (decision.kind === 'accept' && (await this.#tasks.run(this.#decided(exec, result, decision)))) || decision
    })
    ctx.on('tools/result', (exec, result) => void this.#finished(exec, result))
  }

  /** After the tool has run: puts what the host cut into a direct call's value, where other plugins see it. */
  async #executed(exec: ToolExecution, result: ToolExecutionResult): Promise<ToolExecutionResult | undefined> {
    return (await this.#ifLong(exec, result, result.content))?.recover(result)
  }

  /** After the other plugins have decided: shortens what they let through. */
  async #decided(exec: ToolExecution, result: ToolExecutionResult, decision: Accepted): Promise<PostToolDecision | undefined> {
    if (exec.parent || result.isError) return undefined
    const content = 'value' in decision ? this.#ctx.tools.get(exec.name, exec.agent)?.output.render(exec.arguments, decision.value!) : (decision.content ?? result.content)
    return content && (await this.#ifLong(exec, result, content))?.decide(result, decision, content)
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
    const long = new LongResult(exec, settings, { ctx: this.#ctx, services: this.#services, stores: this.#stores, tasks: this.#tasks })
    longResults.set(exec, long)
    return long
  }
}
