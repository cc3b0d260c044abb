// Makes a tool of the host's out of ours: arguments, cursor, time limit, the text that guards and the model get, and cards.
import type { Context } from '@deepseek-ai/cordis'
import type { PostToolDecision, ToolCallView, ToolDefinition, ToolExecution, ToolResult, ToolResultView } from '@deepseek-ai/dsh-tools'
import { parseSources, type QuotedPage } from '@dsh-context/shared'
import type * as z from 'zod/mini'
import { type LoadedPlugin, type ProxyCall, runCall } from '../call.ts'
import { Cursor, tagOf } from '../paging/cursor.ts'
import type { Drafted } from '../paging/draft.ts'
import { jsonSchemaOf, parseArguments, withoutBlanks } from './schemas.ts'

const MAX_REMEMBERED_REQUESTS = 32

interface Paged {
  cursor?: string
  limit?: number
}

export interface Tool<Args extends Paged, Result extends { next?: string }> {
  name: string
  description: string
  parameters: z.ZodMiniObject & z.ZodMiniType<Args>
  result: z.ZodMiniType<Result>
  /** It imports what it needs when it is first called, so that the host starts sooner. */
  run(call: ProxyCall, args: Args, cursor: Cursor): Promise<Drafted<Result>>
  /** Rebuilds the typed value from an answer that quotes its sources as plain text. */
  valueIn?(page: QuotedPage, args: Args): unknown
  /** The last step from a draft to what the model gets. */
  finish?(text: string, args: Args): string
  presentCall(args: Args): ToolCallView
  presentResult(args: Args, result: Result): ToolResultView
}

export function defineTool<Args extends Paged, Result extends { next?: string }>(ctx: Context, plugin: LoadedPlugin, tool: Tool<Args, Result>): ToolDefinition {
  /** Each caller's latest requests that have a next page, so that a cursor sent alone is enough. */
  const unfinished = new WeakMap<object, Map<string, Args>>()
  /** Keyed by the call's arguments, the one object that the host passes to `execute`, `render` and `finalizeContent` alike. */
  const drafts = new WeakMap<object, { drafted: Drafted<Result>; args: Args }>()
  const argumentsOf = (given: unknown): Args | undefined => tool.parameters.safeParse(withoutBlanks(given)).data as Args | undefined
  const render = (given: unknown, value: Result): string => drafts.get(given as object)?.drafted.forGuards(value) ?? JSON.stringify(value)
  const finish = (text: string, args: Args): string => tool.finish?.(text, args) ?? text
  let stopListening: (() => unknown) | undefined

  /** A logged answer may be an error, may have been pruned or redacted since, and is JSON if 0.1.0 gave it. */
  function valueIn(text: string, args: Args): Result | undefined {
    const page = tool.valueIn && parseSources(text)
    try {
      return tool.result.parse(page ? tool.valueIn!(page, args) : JSON.parse(text))
    } catch {
      return undefined
    }
  }

  /** When a guard edits a result's text, the host still gives a program the unedited value. That could leak a secret, so we rebuild the value from the edited text. */
  async function guardValue(exec: ToolExecution, _: unknown, next: () => Promise<PostToolDecision>): Promise<PostToolDecision> {
    const decision = await next()
    const { drafted, args } = (exec.parent !== undefined && drafts.get(exec.arguments as object)) || {}
    if (!drafted || decision.kind !== 'accept' || !decision.content) return decision
    const { content, ...rest } = decision
    const guarded = drafted.forModel(contentText(content))
    if (guarded.includes(drafted.forModel())) return decision
    const value = valueIn(finish(guarded, args!), args!)
    return value ? { ...rest, value: value as never } : { ...rest, kind: 'block', feedback: [{ type: 'text', text: finish(guarded, args!) }] }
  }

  return {
    name: tool.name,
    description: tool.description,
    parameters: { ...jsonSchemaOf(tool.parameters) },
    output: { schema: jsonSchemaOf(tool.result), render: (given, value) => [{ type: 'text', text: render(given, value as never) }] },
    isConcurrencySafe: () => true,

    async execute(given, { agent, parent, signal: cancelled }): Promise<Result> {
      if (!agent) throw new Error(`${tool.name} reads the calling agent's session. Call it from an agent.`)
      const requests = unfinished.get(agent.session) ?? new Map<string, Args>()
      const sent = withoutBlanks(given) as Paged
      const remembered = sent.cursor === undefined ? undefined : requests.get(tagOf(String(sent.cursor).trim()))
      const args = parseArguments<Args>(tool.parameters, { ...remembered, ...sent })
      const cursor = new Cursor(tool.name, args)
      const drafted = await runCall(plugin, agent, cancelled, (call) => tool.run(call, args, cursor))
      drafts.set(given as object, { drafted, args })
      if (parent !== undefined) {
        // Registering again puts our listener outside every guard, even one that was loaded after us.
        stopListening?.()
        stopListening = ctx.on('tools/post-execute', guardValue, { prepend: true })
      }
      if (drafted.value.next) {
        requests.delete(cursor.tag)
        unfinished.set(agent.session, requests.set(cursor.tag, args))
        if (requests.size > MAX_REMEMBERED_REQUESTS) requests.delete(requests.keys().next().value!)
      }
      return drafted.value
    },

    finalizeContent(exec, result): ReturnType<NonNullable<ToolDefinition['finalizeContent']>> {
      const { drafted, args } = drafts.get(exec.arguments as object) ?? {}
      drafts.delete(exec.arguments as object)
      if (!drafted || result.isError) return undefined
      return [{ type: 'text', text: finish(drafted.forModel(contentText(result.content)), args!) }, ...result.content.filter(({ type }) => type !== 'text')]
    },

    presentCall(given): ToolCallView | undefined {
      const args = argumentsOf(given)
      return args && tool.presentCall(args)
    },

    presentResult(given, logged): ToolResultView | undefined {
      const args = argumentsOf(given)
      const result = args && valueIn(contentText(logged.content), args)
      return args && result && tool.presentResult(args, result)
    },
  }
}

function contentText(content: ToolResult['content']): string {
  return content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')
}
