// What a session's log says about its requests to the model: their turn, what each carries besides the messages, and what it was billed.
import type { RawEvent } from './events.ts'

export interface ToolSchema {
  name: string
}

/** These hold for every later request, until an event gives new ones. */
export interface RequestParts {
  tools?: ToolSchema[]
  systemPrompt?: string
}

interface RequestData {
  turn?: number
  header?: { tools?: ToolSchema[]; system?: string }
  message?: { content?: { text?: string }[] }
  usage?: { inputTokens?: number; cacheReadTokens?: number; cacheWriteTokens?: number }
}

/** DSH 0.1.0 logs the system prompt with the tools, and later hosts as a message of its own. */
export function requestPartsOf({ type, data }: RawEvent): RequestParts | undefined {
  const { header, message } = (data ?? {}) as RequestData
  if (type === 'request/header') return { tools: header?.tools ?? [], systemPrompt: header?.system }
  return type === 'system/message' ? { systemPrompt: (message?.content ?? []).map(({ text }) => text).join('\n') } : undefined
}

/** The size of the request that an `assistant/message` answers, cached tokens included. It is 0 where the provider did not say. */
export function billedInputTokensOf({ data }: RawEvent): number {
  const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = (data as RequestData).usage ?? {}
  return inputTokens + cacheReadTokens + cacheWriteTokens
}

export function turnStartedBy({ type, data }: RawEvent): number | undefined {
  return type === 'turn/start' ? (data as RequestData).turn : undefined
}
