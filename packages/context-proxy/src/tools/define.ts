// Makes a tool of the host's out of ours: arguments, cursor, time limit, the text that guards and the model get, and cards.
import type { ToolCallView, ToolDefinition, ToolResult, ToolResultView } from '@deepseek-ai/dsh-tools'
import { parseSources, type QuotedPage, yielder } from '@dsh-context/shared'
import type * as z from 'zod/mini'
import type { Call, LoadedPlugin } from '../call.ts'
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
  run(call: Call, args: Args, cursor: Cursor): Promise<Result | Drafted<Result>>
  /** Of a tool that answers with its sources' text: as much of the value as a card needs. */
  valueIn?(page: QuotedPage): unknown
  /** The last step from a draft to what the model gets. */
  finish?(text: string): string
  presentCall(args: Args): ToolCallView
  presentResult(args: Args, result: Result): ToolResultView
}

export function defineTool<Args extends Paged, Result extends { next?: string }>(plugin: LoadedPlugin, tool: Tool<Args, Result>): ToolDefinition {
  /** Each caller's latest requests that have a next page, so that a cursor sent alone is enough. */
  const unfinished = new WeakMap<object, Map<string, Args>>()
  /** By the arguments of its call, which are all that the host gives to each of the three steps. */
  const drafts = new WeakMap<object, Drafted<Result>>()
  const argumentsOf = (given: unknown): Args | undefined => tool.parameters.safeParse(withoutBlanks(given)).data as Args | undefined
  const render = (given: unknown, value: Result): string => drafts.get(given as object)?.forGuards(value) ?? JSON.stringify(value)

  return {
    name: tool.name,
    description: tool.description,
    parameters: { ...jsonSchemaOf(tool.parameters) },
    output: { schema: jsonSchemaOf(tool.result), render: (given, value) => [{ type: 'text', text: render(given, value as never) }] },
    isConcurrencySafe: () => true,

    async execute(given, { agent, signal: cancelled }): Promise<Result> {
      if (!agent) throw new Error(`${tool.name} reads the calling agent's session. Call it from an agent.`)
      const requests = unfinished.get(agent.session) ?? new Map<string, Args>()
      const sent = withoutBlanks(given) as Paged
      const remembered = sent.cursor === undefined ? undefined : requests.get(tagOf(String(sent.cursor).trim()))
      const args = parseArguments<Args>(tool.parameters, { ...remembered, ...sent })
      const cursor = new Cursor([tool.name, { ...args, cursor: undefined, limit: undefined }], args.cursor)
      const run = (signal: AbortSignal): Promise<Result | Drafted<Result>> =>
        tool.run({ ...plugin, caller: agent.session.header, signal, yieldIfBusy: yielder(signal) }, args, cursor)
      const outcome = await plugin.running.run(cancelled, plugin.config.timeoutMs, run)
      if ('draft' in outcome) drafts.set(given as object, outcome)
      const result = 'draft' in outcome ? outcome.value : outcome
      if (result.next) {
        requests.delete(cursor.tag)
        unfinished.set(agent.session, requests.set(cursor.tag, args))
        if (requests.size > MAX_REMEMBERED_REQUESTS) requests.delete(requests.keys().next().value!)
      }
      return result
    },

    finalizeContent(exec, result): ReturnType<NonNullable<ToolDefinition['finalizeContent']>> {
      const drafted = drafts.get(exec.arguments as object)
      drafts.delete(exec.arguments as object)
      if (!drafted || result.isError) return undefined
      const guarded = result.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')
      const text = drafted.forModel(guarded)
      return [{ type: 'text', text: tool.finish?.(text) ?? text }, ...result.content.filter(({ type }) => type !== 'text')]
    },

    presentCall(given): ToolCallView | undefined {
      const args = argumentsOf(given)
      return args && tool.presentCall(args)
    },

    presentResult(given, logged): ToolResultView | undefined {
      const [args, result] = [argumentsOf(given), tool.result.safeParse(loggedValue(logged, tool.valueIn)).data]
      return args && result && tool.presentResult(args, result)
    },
  }
}

/** A logged result may be an error, may have been pruned or redacted since, and is JSON if 0.1.0 gave it. */
function loggedValue({ content: [block] }: ToolResult, valueIn?: (page: QuotedPage) => unknown): unknown {
  const text = block?.type === 'text' ? block.text : ''
  const page = valueIn && parseSources(text)
  try {
    return page ? valueIn(page) : JSON.parse(text)
  } catch {
    return undefined
  }
}
