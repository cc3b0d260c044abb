import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { JsonValue, PostToolDecision, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { stockCharsOf, type WholeStream, wholeStreamsOf } from '@dsh-context/shared'
import { type Config, type Settings, settingsFor } from '../config.ts'
import { shorten, type SpillTarget } from '../shorten.ts'
import { removeFile } from '../spill/folder.ts'
import { commandOf, fieldsOf, jobIdOf } from './call.ts'
import { type Content, lengthOf, textIn } from './content.ts'
import { curatorFor } from './in-worker.ts'
import { hostCapOf, reorderHooks } from './order.ts'
import { isLeftAlone, noteProgramCall } from './policy.ts'
import { recover, type Recovery } from './recovery.ts'
import type { Services } from './services.ts'
import type { SessionStores } from './session-stores.ts'
import { spillTargetFor } from './spill-target.ts'
import type { Tasks } from './tasks.ts'
import { runsCommands, unwrap } from './unwrap/index.ts'
import type { Received, UnwrappedResult } from './unwrap/types.ts'

type Accepted = Extract<PostToolDecision, { kind: 'accept' }>

// These outlive one load of the plugin, so that a call which spans a live edit of the config ends well.
const recoveries = new WeakMap<ToolExecution, Recovery & { hostContent: Content }>()
const spills = new WeakMap<ToolExecution, string>()

/** What funnel does at each stage of a tool call. */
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
    ctx.on('tools/execute', async (exec, next) => this.#executed(exec, await next()))
    ctx.on('tools/post-execute', async (exec, result, next) => this.#decided(exec, result, await next()))
    ctx.on('tools/result', (exec, result) => void this.#finished(exec, result))
  }

  /** After the tool has run: puts what the host cut back into a direct call's value, where other plugins see it. */
  async #executed(exec: ToolExecution, result: ToolExecutionResult): Promise<ToolExecutionResult> {
    const settings = !result.isError && runsCommands(exec.name) && this.#settingsIfDue(exec, result, result.content)
    if (!settings) return result
    const recovery = await this.#tasks.run(this.#recover(exec, result, settings))
    if (!recovery) return result
    recoveries.set(exec, { ...recovery, hostContent: result.content })
    return { ...result, value: recovery.value as JsonValue }
  }

  /** After the other plugins have decided: shortens what they let through. */
  async #decided(exec: ToolExecution, result: ToolExecutionResult, decision: PostToolDecision): Promise<PostToolDecision> {
    if (exec.parent) noteProgramCall(exec.parent, exec, result)
    if (exec.parent || result.isError || decision.kind !== 'accept') return decision
    const content = await this.#tasks.run(this.#contentFor(exec, result, decision))
    if (!content) return decision
    const { additionalContexts } = decision
    return { kind: 'accept', content, ...(additionalContexts && { additionalContexts }) }
  }

  /** On the final result: no spill stays behind unless that result points at it. */
  #finished(exec: ToolExecution, result: ToolExecutionResult): void {
    const path = spills.get(exec)
    if (path !== undefined && !textIn(result.content).includes(basename(path))) void this.#tasks.run(removeFile(path))
  }

  async #recover(exec: ToolExecution, { content, value }: ToolExecutionResult, settings: Settings): Promise<Recovery | undefined> {
    return recover(receivedOf(exec, content, value, false), this.#jobStreams(exec, value), exec.signal, async (whole) => {
      const { locations } = this.#target(exec, whole, content, settings, false)
      return (await shorten(whole, settings, { locations }, curatorFor(exec.signal))).curation
    })
  }

  async #contentFor(exec: ToolExecution, result: ToolExecutionResult, decision: Accepted): Promise<Content | undefined> {
    const value = 'value' in decision ? decision.value : result.value
    const content = 'value' in decision ? this.#render(exec, decision.value as JsonValue) : (decision.content ?? result.content)
    const settings = content && this.#settingsIfDue(exec, result, content)
    if (!settings) return undefined
    const replaced = !('value' in decision) && !isDeepStrictEqual(content, result.content)
    const recovery = recoveries.get(exec)
    const intact = recovery && !replaced && isDeepStrictEqual(value, recovery.value) ? recovery : undefined
    const unwrapped = intact?.whole ?? unwrap(receivedOf(exec, content, value, replaced))
    if (!unwrapped) return undefined

    // Recovered text must not reach the model whole, and the host's own result would undo another plugin's change.
    const mustShorten = recovery !== undefined && !intact
    const target = this.#target(exec, unwrapped, recovery?.hostContent ?? content, settings, mustShorten)
    const planned = intact?.curation
    const shortened = await this.#tasks.run(shorten(unwrapped, settings, target, planned ? async () => planned : curatorFor(exec.signal)))
    return shortened?.text ? [{ type: 'text', text: shortened.text }] : intact?.hostContent
  }

  /** A decision cannot carry both a value and a view, so a new value stands wherever a UI card shows the old one's text. */
  #render(exec: ToolExecution, value: JsonValue): Content | undefined {
    const output = this.#ctx.tools.get(exec.name, exec.agent)?.output
    return output?.presentationMeta && !runsCommands(exec.name) ? undefined : output?.render(exec.arguments, value)
  }

  /** Undefined where the result is none of funnel's business. */
  #settingsIfDue(exec: ToolExecution, result: ToolExecutionResult, content: Content): Settings | undefined {
    if (exec.parent || !exec.agent) return undefined
    const settings = settingsFor(this.#config, exec.name, commandOf(exec.name, fieldsOf(exec.arguments), result.value))
    const isLong = lengthOf(content) > settings.maxChars && content.every(({ type }) => type === 'text')
    return isLong && !isLeftAlone(exec, result, settings.enabled) ? settings : undefined
  }

  #jobStreams(exec: ToolExecution, value: unknown): WholeStream[] | undefined {
    const id = jobIdOf(value)
    const jobs = this.#services('jobs')
    return id === undefined || !jobs ? undefined : wholeStreamsOf(jobs, id, exec.agent!.session.header.id)
  }

  #target(exec: ToolExecution, unwrapped: UnwrappedResult, stock: Content, { spill }: Settings, mustShorten: boolean): SpillTarget {
    return spillTargetFor(unwrapped, {
      exec,
      spill,
      mustShorten,
      stockChars: stockCharsOf(textIn(stock), exec.name === 'read' ? undefined : hostCapOf(this.#ctx)),
      services: this.#services,
      stores: this.#stores,
      hasTool: (name) => this.#ctx.tools.get(name, exec.agent) !== undefined,
      warn: this.#tasks.warn,
      onSpill: (path) => spills.set(exec, path),
    })
  }
}

function receivedOf(exec: ToolExecution, content: Content, value: unknown, replaced: boolean): Received {
  return { name: exec.name, args: fieldsOf(exec.arguments), text: textIn(content), value, replaced }
}
