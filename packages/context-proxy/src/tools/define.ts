import type { ToolCallView, ToolDefinition, ToolResult, ToolResultView } from '@deepseek-ai/dsh-tools'
import type * as z from 'zod/mini'
import type { Call, Plugin } from '../call.ts'
import { yielder } from '@dsh-context/shared'
import { Cursor, tagOf } from '../paging/cursor.ts'
import { jsonSchemaOf, parseArguments, withoutBlanks } from './arguments.ts'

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
  run(call: Call, args: Args, cursor: Cursor): Promise<Result>
  /** What other plugins' guards get. JSON by default. */
  render?(value: Result): string
  finalizeContent?: ToolDefinition['finalizeContent']
  presentCall(args: Args): ToolCallView
  presentResult(args: Args, result: Result): ToolResultView
}

export function defineTool<Args extends Paged, Result extends { next?: string }>(plugin: Plugin, tool: Tool<Args, Result>): ToolDefinition {
  /** Each caller's latest requests that have a next page, so that a cursor sent alone is enough. */
  const unfinished = new WeakMap<object, Map<string, Args>>()
  const argumentsOf = (given: unknown): Args | undefined => tool.parameters.safeParse(withoutBlanks(given)).data as Args | undefined

  return {
    name: tool.name,
    description: tool.description,
    parameters: { ...jsonSchemaOf(tool.parameters) },
    output: { schema: jsonSchemaOf(tool.result), render: (_, value) => [{ type: 'text', text: tool.render?.(value as never) ?? JSON.stringify(value) }] },
    finalizeContent: tool.finalizeContent,
    isConcurrencySafe: () => true,

    async execute(given, { agent, signal: cancelled }): Promise<Result> {
      if (!agent) throw new Error(`${tool.name} reads the calling agent's session. Call it from an agent.`)
      const requests = unfinished.get(agent.session) ?? new Map<string, Args>()
      const sent = withoutBlanks(given) as Paged
      const args = parseArguments<Args>(tool.parameters, { ...requests.get(tagOf(sent.cursor)), ...sent })
      const cursor = new Cursor([tool.name, { ...args, cursor: undefined, limit: undefined }], args.cursor)
      const caller = agent.session.header
      const work = (signal: AbortSignal): Promise<Result> => tool.run({ ...plugin, caller, signal, yieldIfBusy: yielder(signal) }, args, cursor)
      const result = await plugin.running.run(cancelled, plugin.config.timeoutMs, work)
      if (result.next) {
        requests.delete(cursor.tag)
        unfinished.set(agent.session, requests.set(cursor.tag, args))
        if (requests.size > MAX_REMEMBERED_REQUESTS) requests.delete(requests.keys().next().value!)
      }
      return result
    },

    presentCall(given): ToolCallView | undefined {
      const args = argumentsOf(given)
      return args && tool.presentCall(args)
    },

    presentResult(given, logged): ToolResultView | undefined {
      const [args, result] = [argumentsOf(given), tool.result.safeParse(jsonOf(logged)).data]
      return args && result && tool.presentResult(args, result)
    },
  }
}

/** A logged result may be an error, or may have been pruned or redacted since. */
function jsonOf({ content: [block] }: ToolResult): unknown {
  try {
    return JSON.parse(block?.type === 'text' ? block.text : '')
  } catch {
    return undefined
  }
}
