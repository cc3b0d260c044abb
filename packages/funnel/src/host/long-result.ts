// The way of one long result through the host: get back what the host cut, let other plugins vet it, then shorten it.
import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { JsonValue, PostToolDecision, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { hostCapOf, jobIdOf, stockCharsOf, wholeStreamsOf } from '@dsh-context/shared'
import type { Settings } from '../settings.ts'
import { RecentConversation } from '../conversation/index.ts'
import { shorten, type Shortened, type SpillTarget } from '../shorten.ts'
import type { Curation } from '../views/types.ts'
import { fieldsOf } from './call.ts'
import { type Content, textIn } from './content.ts'
import { curatorFor } from './in-worker.ts'
import { readPastCap, vettedView, withinCap, withinCapText } from './past-cap.ts'
import { recover, type Recovery } from './recovery.ts'
import type { Services } from './services.ts'
import type { SessionStores } from './session-stores.ts'
import { spillTargetFor } from './spill-target.ts'
import type { Tasks } from './tasks.ts'
import { runsCommands, unwrap } from './unwrap/index.ts'
import type { Received, UnwrappedResult } from './unwrap/types.ts'

export type Accepted = Extract<PostToolDecision, { kind: 'accept' }>

interface PluginParts {
  ctx: Context
  services: Services
  stores: SessionStores
  tasks: Tasks
}

/** With the result as the tool returned it. */
type Recovered = Recovery & { host: Received }

// These outlive one load of the plugin, so that a call which spans a live edit of the config ends well.
const recoveries = new WeakMap<ToolExecution, Recovered>()

export class LongResult {
  /** The file written to funnel's own folder, if any. */
  spillPath?: string
  readonly #exec: ToolExecution
  readonly #settings: Settings
  readonly #plugin: PluginParts

  constructor(exec: ToolExecution, settings: Settings, plugin: PluginParts) {
    this.#exec = exec
    this.#settings = settings
    this.#plugin = plugin
  }

  /** The result with more in its value, or undefined where the host cut nothing that a view can use. */
  async recover(result: ToolExecutionResult): Promise<ToolExecutionResult | undefined> {
    const exec = this.#exec
    const { services } = this.#plugin
    const host = this.#received(textIn(result.content), result.value, false)
    const plan = async (whole: UnwrappedResult): Promise<Curation | undefined> =>
      (await this.#shorten(whole, { locations: this.#target(whole, host.text, false).locations })).curation
    const [jobId, jobs] = [jobIdOf(result.value), services('jobs')]
    const jobStreams = jobId === undefined || !jobs ? undefined : wholeStreamsOf(jobs, jobId, exec.agent!.session.header.id)
    const recovery = runsCommands(exec.name) ? await recover(host, jobStreams, exec.signal, plan) : await readPastCap(host, services('fs'), exec.signal, plan)
    if (!recovery) return undefined
    recoveries.set(exec, { ...recovery, host })
    return { ...result, value: recovery.value as JsonValue } as ToolExecutionResult
  }

  /** `content` is what the model would get by `decision`. Undefined leaves that as it is. */
  async decide(result: ToolExecutionResult, decision: Accepted, content: Content): Promise<Accepted | undefined> {
    const exec = this.#exec
    const recovery = recoveries.get(exec)
    const value = 'value' in decision ? decision.value : result.value
    const received = this.#received(textIn(content), value, !('value' in decision) && !isDeepStrictEqual(content, result.content))
    const contexts = decision.additionalContexts && { additionalContexts: decision.additionalContexts }
    // A decision cannot carry both a value and a view, so a new value stands wherever a UI card shows the old one's text.
    if ('value' in decision && !runsCommands(exec.name) && this.#plugin.ctx.tools.get(exec.name, exec.agent)?.output.presentationMeta) {
      return recovery && { kind: 'accept', value: withinCap(value, recovery.host) as JsonValue, ...contexts }
    }
    const text = await (recovery ? this.#viewOfRecovered(received, recovery) : this.#viewOf(unwrap(received), received.text, false))
    return text === undefined ? undefined : { kind: 'accept', content: [{ type: 'text', text }], ...contexts }
  }

  async #viewOfRecovered(received: Received, { whole, value, curation, host }: Recovered): Promise<string | undefined> {
    if (!received.replaced && isDeepStrictEqual(received.value, value)) return (await this.#viewOf(whole, host.text, false, curation)) ?? host.text
    // Recovered text must not reach the model whole, and the host's own result would undo another plugin's change.
    if (!whole.file) return this.#viewOf(unwrap(received), host.text, true)
    const vetted = vettedView(curation!, value, received)
    const text = withinCapText(received.text, host)
    return (await this.#viewOf(vetted ? whole : unwrap({ ...received, text }), host.text, true, vetted)) ?? text
  }

  async #viewOf(unwrapped: UnwrappedResult | undefined, stock: string, mustShorten: boolean, planned?: Curation): Promise<string | undefined> {
    if (!unwrapped) return undefined
    const target = this.#target(unwrapped, stock, mustShorten)
    return (await this.#plugin.tasks.run(planned ? shorten(unwrapped, this.#settings, target, async () => planned) : this.#shorten(unwrapped, target)))?.text
  }

  async #shorten(unwrapped: UnwrappedResult, target: SpillTarget): Promise<Shortened> {
    const { agent, callId: id, name, arguments: args, signal } = this.#exec
    const curator = curatorFor(signal)
    const conversation = new RecentConversation(agent!.session.deriveMessages(), { id, name, args: fieldsOf(args) })
    if (unwrapped.file && conversation.isAskedAgain) return {}
    const output = await conversation.inform(unwrapped.output, this.#settings, curator)
    return shorten({ ...unwrapped, output }, this.#settings, target, curator)
  }

  #target(unwrapped: UnwrappedResult, stock: string, mustShorten: boolean): SpillTarget {
    const exec = this.#exec
    const { ctx, services, stores, tasks } = this.#plugin
    return spillTargetFor(unwrapped, {
      exec,
      spill: this.#settings.spill,
      mustShorten,
      stockChars: stockCharsOf(stock, exec.name === 'read' ? undefined : hostCapOf(ctx)),
      services,
      stores,
      hasTool: (name) => ctx.tools.get(name, exec.agent) !== undefined,
      warn: tasks.warn,
      onSpill: (path) => (this.spillPath = path),
    })
  }

  #received(text: string, value: unknown, replaced: boolean): Received {
    return { name: this.#exec.name, args: fieldsOf(this.#exec.arguments), text, value, replaced }
  }
}
