// The way of one long result through the host: get back what the host cut, let other plugins check it, then shorten it.
import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { JsonValue, PostToolDecision, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { hostCapOf, jobIdOf, stockCharsOf, toolsForPrograms, wholeStreamsOf } from '@dsh-context/shared'
import { mayCompact } from '@dsh-context/shared/dsh/compaction'
import { isHostShell, runsCommands } from '@dsh-context/shared/dsh/shells'
import type { Settings } from '../settings.ts'
import { RecentConversation } from '../conversation/index.ts'
import { shorten, type Shortened, type SpillTarget } from '../shorten.ts'
import type { Curation } from '../views/types.ts'
import { fieldsOf } from './call.ts'
import { type Content, outputOf, textIn } from './content.ts'
import { withoutEdges } from './excerpt.ts'
import { curatorFor } from './in-worker.ts'
import { textWithinCap, unwrapGuardedFile, valuePastCap, valueWithinCap } from './past-cap.ts'
import { recover, type Recovery } from './recovery.ts'
import type { Services } from './services.ts'
import type { SessionStores } from './session-stores.ts'
import { spillTargetFor } from './spill-target.ts'
import type { Tasks } from './tasks.ts'
import { thinRead } from './thin-read.ts'
import { unwrap } from './unwrap/index.ts'
import { unwrapPlain } from './unwrap/plain.ts'
import type { Received, UnwrappedResult } from './unwrap/types.ts'

type Accepted = Extract<PostToolDecision, { kind: 'accept' }>

interface PluginParts {
  ctx: Context
  services: Services
  stores: SessionStores
  tasks: Tasks
}

export class LongResult {
  /** The file written to funnel's own folder, if any. */
  spillPath?: string
  /** For a read past the host's cap: the result with the whole file, which guards get in place of the host's. */
  wholeFile?: ToolExecutionResult
  readonly #exec: ToolExecution
  readonly #settings: Settings
  readonly #plugin: PluginParts
  /** The result as the tool returned it. Set once funnel has added to it. */
  #host?: Received
  #recovery?: Recovery

  constructor(exec: ToolExecution, settings: Settings, plugin: PluginParts) {
    this.#exec = exec
    this.#settings = settings
    this.#plugin = plugin
  }

  /** The result with more in it, or undefined where the host cut nothing that a view can use. */
  async recover(result: ToolExecutionResult): Promise<ToolExecutionResult | undefined> {
    const exec = this.#exec
    const { services } = this.#plugin
    const host = this.#received(textIn(result.content), result.value, false)
    const plan = async (whole: UnwrappedResult): Promise<Curation | undefined> =>
      (await this.#shorten(whole, { locations: this.#target(whole, host.text, false).locations })).curation
    const [jobId, jobs] = [jobIdOf(result.value), services('jobs')]
    const jobStreams = jobId === undefined || !jobs ? undefined : wholeStreamsOf(jobs, jobId, exec.agent!.session.header.id)
    if (runsCommands(exec.name) && !this.#logsItsValue) this.#recovery = await recover(host, jobStreams, exec.signal, plan)
    const value = this.#recovery?.value ?? (await valuePastCap(host, services('fs'), exec.signal))
    if (!value) return undefined
    this.#host = host
    return this.#withValue(result, value)
  }

  /** The host logs every line of a read's value and sends that log to DeepSeek, so it gets back only the lines that it read itself. */
  backToHost(result: ToolExecutionResult): ToolExecutionResult {
    if (!this.#host || this.#recovery || result.isError) return result
    this.wholeFile = this.#withValue(result, result.value)
    return this.#withValue(result, valueWithinCap(result.value, this.#host))
  }

  /** `content` is what the model would get by `decision`. Undefined leaves that as it is. */
  async decide(result: ToolExecutionResult, decision: Accepted, content: Content): Promise<Accepted | undefined> {
    const exec = this.#exec
    const value = 'value' in decision ? decision.value : result.value
    const received = this.#received(textIn(content), value, !('value' in decision) && !isDeepStrictEqual(content, result.content))
    const contexts = decision.additionalContexts && { additionalContexts: decision.additionalContexts }
    // A decision cannot carry both a value and a view, so a new value stands wherever a UI card shows the old one's text.
    if ('value' in decision && this.#logsItsValue) {
      return this.#host && { kind: 'accept', value: valueWithinCap(value, this.#host) as JsonValue, ...contexts }
    }
    const view = await (!this.#host ? this.#viewOf(unwrap(received), received.text, false) : this.#recovery ? this.#viewOfStreams(received) : this.#viewOfFile(received))
    const text = (exec.name === 'read' && (await this.#plugin.tasks.run(thinRead(view ?? received.text, this.#settings.numberEvery)))) || view
    return text === undefined ? undefined : { kind: 'accept', content: [{ type: 'text', text }], ...contexts }
  }

  async #viewOfStreams(received: Received): Promise<string | undefined> {
    const { whole, value, planned } = this.#recovery!
    const stock = this.#host!.text
    if (!received.replaced && isDeepStrictEqual(received.value, value)) return (await this.#viewOf(whole, stock, false, planned?.curation)) ?? stock
    // Recovered text must not reach the model whole, and the host's own result would undo another plugin's change.
    if (!planned) return this.#viewOf(unwrap(received), stock, true)
    const text = withoutEdges(received.text, planned.marginBytes)
    return (await this.#viewOf({ ...unwrap({ ...received, text, replaced: true })!, loss: 'parts' }, stock, true)) ?? text
  }

  /** Where the whole file gives no view, the model gets the host's part of it, as guards have left that. */
  async #viewOfFile(received: Received): Promise<string> {
    const host = this.#host!
    const view = await this.#viewOf(unwrapGuardedFile(received.text, host), host.text, true)
    if (view !== undefined) return view
    const part = { ...received, text: textWithinCap(received.text, host) }
    // A guard that has rewritten the line numbers leaves no way to tell where that part ends.
    const isPart = part.text.length <= host.text.length + this.#settings.maxChars
    return (await this.#viewOf(isPart ? unwrap(part) : unwrapPlain(part), host.text, true)) ?? part.text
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
    const output = await conversation.inform(unwrapped, this.#settings, curator, {
      // The usual shell's value has its two streams, and a persistent shell's is plain text.
      isPersistentShell: outputOf(this.#plugin.ctx, this.#exec)?.schema.type === 'string',
      mayCompact: (pendingResults) => mayCompact(this.#plugin.ctx, agent!, unwrapped.resultChars, pendingResults),
    })
    return shorten({ ...unwrapped, output }, this.#settings, target, curator)
  }

  #target(unwrapped: UnwrappedResult, stock: string, mustShorten: boolean): SpillTarget {
    const exec = this.#exec
    const { ctx, services, stores, tasks } = this.#plugin
    const forPrograms = exec.name === 'run_code' ? toolsForPrograms(exec.agent!.session) : []
    return spillTargetFor(unwrapped, {
      exec,
      spill: this.#settings.spill,
      mustShorten,
      stockChars: stockCharsOf(stock, exec.name === 'read' ? undefined : hostCapOf(ctx)),
      services,
      stores,
      hasTool: (name) => forPrograms.includes(name) || ctx.get('tools')?.get(name, exec.agent) !== undefined,
      warn: tasks.warn,
      onSpill: (path) => (this.spillPath = path),
    })
  }

  /** Whether the host copies text from the tool's value into its log, for a card in the UI. */
  get #logsItsValue(): boolean {
    return !isHostShell(this.#exec.name) && outputOf(this.#plugin.ctx, this.#exec)?.presentationMeta !== undefined
  }

  /** Guards may look at the value or at the text, so both have to hold what was added. */
  #withValue(result: ToolExecutionResult, value: unknown): ToolExecutionResult {
    return { ...result, value, content: outputOf(this.#plugin.ctx, this.#exec)!.render(this.#exec.arguments, value as JsonValue) } as ToolExecutionResult
  }

  #received(text: string, value: unknown, replaced: boolean): Received {
    return { name: this.#exec.name, args: fieldsOf(this.#exec.arguments), text, value, replaced }
  }
}
