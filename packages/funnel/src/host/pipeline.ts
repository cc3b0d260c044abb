import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { JsonValue, PostToolDecision, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { type Config, type Settings, settingsFor } from '../config.ts'
import { type SpillTarget, planView, shorten } from '../shorten.ts'
import { removeFile } from '../spill/retention.ts'
import { fieldsOf } from './call.ts'
import { type Content, lengthOf, stockCharsOf, textIn } from './content.ts'
import { curateInWorker } from './in-worker.ts'
import { spillTargetFor } from './spill-target.ts'
import { hostCapBytes } from './order.ts'
import { unwrap, runsCommands } from './unwrap/index.ts'
import type { UnwrappedResult, Received } from './unwrap/types.ts'
import { isLeftAlone, noteProgramCall } from './policy.ts'
import { recover, type Recovery } from './recovery.ts'
import type { Services } from './services.ts'
import type { Tasks } from './tasks.ts'
import type { Workspaces } from './workspaces.ts'

type Accepted = Extract<PostToolDecision, { kind: 'accept' }>

// These outlive one load of the plugin, so that a call which spans a live edit of the config ends well.
const recoveries = new WeakMap<ToolExecution, Recovery & { hostContent: Content }>()
const spills = new WeakMap<ToolExecution, string>()

/** What funnel does at each stage of a tool call. */
export class Pipeline {
  readonly #ctx: Context
  readonly #config: Config
  readonly #services: Services
  readonly #workspaces: Workspaces
  readonly #tasks: Tasks
  readonly #settings = new Map<string, Settings>()

  constructor(ctx: Context, config: Config, services: Services, workspaces: Workspaces, tasks: Tasks) {
    this.#ctx = ctx
    this.#config = config
    this.#services = services
    this.#workspaces = workspaces
    this.#tasks = tasks
  }

  /** After the tool has run: puts what the host cut back into a direct call's value, where other plugins see it. */
  async executed(exec: ToolExecution, result: ToolExecutionResult): Promise<ToolExecutionResult> {
    if (result.isError || !runsCommands(exec.name) || !this.#isDue(exec, result, result.content)) return result
    const plan = (parcel: UnwrappedResult): ReturnType<typeof planView> =>
      planView(parcel, this.#settingsOf(exec), this.#keeper(exec, parcel, result.content).planned, curateInWorker(exec.signal))
    const recovery = await this.#tasks.run(recover(receivedOf(exec, result.content, result.value, false), plan, exec.signal))
    if (!recovery) return result
    recoveries.set(exec, { ...recovery, hostContent: result.content })
    return { ...result, value: recovery.value as JsonValue }
  }

  /** After the other plugins have decided: curates what they let through. */
  async decided(exec: ToolExecution, result: ToolExecutionResult, decision: PostToolDecision): Promise<PostToolDecision> {
    if (exec.parent) noteProgramCall(exec.parent, exec, result)
    if (exec.parent || result.isError || decision.kind !== 'accept') return decision
    const content = await this.#tasks.run(this.#contentFor(exec, result, decision))
    if (!content) return decision
    const { additionalContexts } = decision
    return { kind: 'accept', content, ...(additionalContexts && { additionalContexts }) }
  }

  /** On the final result: no spill stays behind unless that result points at it. */
  finished(exec: ToolExecution, result: ToolExecutionResult): void {
    const path = spills.get(exec)
    if (path !== undefined && !textIn(result.content).includes(basename(path))) void this.#tasks.run(removeFile(path))
  }

  async #contentFor(exec: ToolExecution, result: ToolExecutionResult, decision: Accepted): Promise<Content | undefined> {
    const value = 'value' in decision ? decision.value : result.value
    const content = 'value' in decision ? this.#render(exec, decision.value as JsonValue) : (decision.content ?? result.content)
    if (!content || !this.#isDue(exec, result, content)) return undefined
    const replaced = !('value' in decision) && !isDeepStrictEqual(content, result.content)
    const recovery = recoveries.get(exec)
    const intact = recovery && !replaced && isDeepStrictEqual(value, recovery.value) ? recovery : undefined
    const parcel = intact?.parcel ?? unwrap(receivedOf(exec, content, value, replaced))
    if (!parcel) return undefined

    const settings = this.#settingsOf(exec)
    const stock = recovery?.hostContent ?? content
    let shown = await this.#tasks.run(shorten(parcel, settings, this.#keeper(exec, parcel, stock), intact?.view))
    // Recovered text must not reach the model whole, and the host's own result would undo another plugin's change.
    if (!shown?.text && recovery && !intact) shown = await shorten(parcel, settings, this.#keeper(exec, parcel, stock, false))
    return shown?.text ? [{ type: 'text', text: shown.text }] : intact?.hostContent
  }

  /** A decision cannot carry both a value and a view, so a new value stands wherever a UI card is drawn from it. */
  #render(exec: ToolExecution, value: JsonValue): Content | undefined {
    const output = this.#ctx.tools.get(exec.name, exec.agent)?.output
    return output?.presentationMeta ? undefined : output?.render(exec.arguments, value)
  }

  #isDue(exec: ToolExecution, result: ToolExecutionResult, content: Content): boolean {
    if (exec.parent || !exec.agent) return false
    const { maxChars, enabled } = this.#settingsOf(exec)
    return lengthOf(content) > maxChars && content.every(({ type }) => type === 'text') && !isLeftAlone(exec, result, enabled)
  }

  #settingsOf({ name }: ToolExecution): Settings {
    const settings = this.#settings.get(name) ?? settingsFor(this.#config, name)
    this.#settings.set(name, settings)
    return settings
  }

  #keeper(exec: ToolExecution, parcel: UnwrappedResult, stock: Content, spill: boolean = this.#settingsOf(exec).spill): SpillTarget {
    return spillTargetFor(parcel, {
      exec,
      session: exec.agent!.session,
      spill,
      stockChars: stockCharsOf(stock, exec.name === 'read' ? undefined : hostCapBytes(this.#ctx)),
      services: this.#services,
      workspaces: this.#workspaces,
      hasTool: (name) => this.#ctx.tools.get(name, exec.agent) !== undefined,
      warn: this.#tasks.warn,
      onSpill: (path) => spills.set(exec, path),
    })
  }
}

function receivedOf(exec: ToolExecution, content: Content, value: unknown, replaced: boolean): Received {
  return { name: exec.name, args: fieldsOf(exec.arguments), text: textIn(content), value, replaced }
}
