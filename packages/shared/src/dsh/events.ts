// The one file that knows how DSH lays out its session events, on 0.1.0 and on newer hosts.

/** An event of a session's log, as `sessionQuery.readSession` and `session/event` give it. */
export interface RawEvent {
  type: string
  seq: number
  time: number
  data?: unknown
  surfaceOp?: unknown
}

export interface ToolCall {
  callId: string
  name: string
  /** JSON text, exactly as the model wrote it. */
  arguments: string
}

export interface ToolResult {
  callId: string
  text: string
  /** The host's name and code for the failure, which the model never saw. */
  errorLabel: string
  /** A second logging of an earlier result, as when compaction prunes it. */
  relogged: boolean
}

/** A call made by a `run_code` program. */
export interface Dispatch {
  /** The call that ran the program. */
  rootCallId: string
  name: string
  arguments: string
  /** Absent from the event that marks the call's start. */
  text?: string
}

export interface AssistantMessage {
  /** Its prose and its calls, in order. */
  text: string
  prose: string
  calls: ToolCall[]
}

/** How an event enters what the model sees: at the end, or in place of a run of earlier events. */
export type SurfaceChange = 'append' | { firstSeq: number; lastSeq: number }

interface Block {
  type?: string
  text?: string
  id?: string
  name?: string
  arguments?: unknown
  toolCallId?: string
  content?: Block[]
}

interface Data extends Block {
  callId?: string
  rootCallId?: string
  parentCallId?: string
  message?: Block & { source?: { callId?: string } }
  error?: { name?: string; code?: string }
  todos?: { status?: string; content?: string }[]
  reason?: { kind?: string; error?: { message?: string } }
}

function dataOf(event: RawEvent): Data {
  return (event.data ?? {}) as Data
}

function joined(parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n')
}

function argumentsOf({ arguments: value }: Block): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? {})
}

function blocksOf(holder: Block | undefined): Block[] {
  return Array.isArray(holder?.content) ? holder.content : []
}

function textOf(blocks: Block[]): string {
  return joined(
    blocks.map((block) => {
      if (block.type === 'tool-call') return joined([block.name, argumentsOf(block)])
      if (block.type === 'tool-result') return textOf(blocksOf(block))
      return block.type === 'text' ? block.text : ''
    }),
  )
}

export function toolCallOf(event: RawEvent): ToolCall | undefined {
  if (event.type !== 'tool/call') return undefined
  const data = dataOf(event)
  return { callId: data.callId ?? '', name: data.name ?? '', arguments: argumentsOf(data) }
}

export function toolResultOf(event: RawEvent): ToolResult | undefined {
  if (event.type !== 'tool/result') return undefined
  const { message, error, callId } = dataOf(event)
  const blocks = blocksOf(message)
  // Newer hosts put the blocks straight in the message, without this wrapper.
  const result = blocks.find(({ type }) => type === 'tool-result') ?? message
  return {
    callId: result?.toolCallId ?? message?.source?.callId ?? callId ?? '',
    text: textOf(blocks),
    errorLabel: joined([error?.name, error?.code]),
    relogged: typeof surfaceChangeOf(event) === 'object',
  }
}

export function dispatchOf(event: RawEvent): Dispatch | undefined {
  const settled = event.type === 'tool/code-dispatch'
  if (!settled && event.type !== 'tool/code-dispatch-start') return undefined
  const data = dataOf(event)
  return {
    rootCallId: data.rootCallId ?? data.parentCallId ?? '',
    name: data.name ?? '',
    arguments: argumentsOf(data),
    text: settled ? textOf(blocksOf(data)) : undefined,
  }
}

export function assistantMessageOf(event: RawEvent): AssistantMessage | undefined {
  if (event.type !== 'assistant/message') return undefined
  const blocks = blocksOf(dataOf(event).message)
  const calls = blocks.filter(({ type }) => type === 'tool-call')
  return {
    text: textOf(blocks),
    prose: textOf(blocks.filter(({ type }) => type === 'text')),
    calls: calls.map((block) => ({ callId: block.id ?? '', name: block.name ?? '', arguments: argumentsOf(block) })),
  }
}

/** The text of a user's message, a todo list or an abnormal end of turn. Empty for any other event. */
export function plainTextOf(event: RawEvent): string {
  const data = dataOf(event)
  if (event.type === 'user/message') return textOf(blocksOf(data))
  if (event.type === 'todo/write') return joined((data.todos ?? []).flatMap(({ status, content }) => [status, content]))
  if (event.type !== 'turn/end') return ''
  const { kind = '', error } = data.reason ?? {}
  return ['error', 'aborted', 'max-tokens', 'interrupted'].includes(kind) ? joined([kind, error?.message]) : ''
}

/** Undefined for an event that is only logged, and never sent to the model. */
export function surfaceChangeOf({ surfaceOp }: RawEvent): SurfaceChange | undefined {
  if (!surfaceOp) return undefined
  const { start, end, startSeq = start, endSeq = end } = surfaceOp as Record<string, number | undefined>
  return startSeq === undefined || endSeq === undefined ? 'append' : { firstSeq: startSeq, lastSeq: endSeq }
}
