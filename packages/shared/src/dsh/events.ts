// The one file that knows how DSH lays out its session events, on 0.1.0 and on newer hosts. Browsers load it too, so it imports nothing.

/** An event of a session's log, as `readEvents` and `session/event` give it. */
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
  turn: number
  text: string
  /** The host's name and code for the failure, which the model never saw. */
  errorLabel: string
  isError: boolean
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
  isError: boolean
}

export interface AssistantMessage {
  /** Its prose and its calls, in order. */
  text: string
  prose: string
  reasoning: string
  calls: ToolCall[]
}

/** How an event enters what the model sees: at the end, or in place of a run of earlier events. */
export type SurfaceChange = 'append' | { firstSeq: number; lastSeq: number }

interface LoggedBlock {
  type?: string
  text?: string
  id?: string
  name?: string
  arguments?: unknown
  content?: LoggedBlock[]
  isError?: boolean
}

interface MessageSource {
  kind?: string
  callId?: string
  plugin?: string
  senderSessionId?: string
}

interface EventData extends LoggedBlock {
  callId?: string
  turn?: number
  rootCallId?: string
  subCallId?: string
  args?: string
  cwd?: string
  source?: MessageSource
  message?: LoggedBlock & { source?: MessageSource }
  error?: { name?: string; code?: string }
  todos?: { status?: string; content?: string }[]
  reason?: { kind?: string; error?: { message?: string } }
}

/**
 * Who is behind a message in the user's role. A `reply` is the user's late answer to a question of the model's, as JSON.
 * The `host`, or any plugin, sends context, instructions and reminders.
 */
export type MessageSender = 'user' | 'reply' | 'another agent' | 'summary' | 'recap' | 'host'

const PROXY = 'dsh-context-proxy'
/** The first log format in which a plugin's name is part of its messages' `kind`. */
const NAMED_KINDS_VERSION = 4

/** A program's call as it starts and as it ends. DSH 0.1.0 says `code`, and later hosts `ptc`. */
const DISPATCH = /^tool\/(?:code|ptc)-dispatch(-start)?$/

function dataOf(event: RawEvent): EventData {
  return (event.data ?? {}) as EventData
}

function joined(parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n')
}

function argumentsOf({ arguments: value }: LoggedBlock): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? {})
}

function blocksOf(holder: LoggedBlock | undefined): LoggedBlock[] {
  return Array.isArray(holder?.content) ? holder.content : []
}

function joinedText(blocks: LoggedBlock[]): string {
  return joined(
    blocks.map((block) => {
      if (block.type === 'tool-call') return joined([block.name, argumentsOf(block)])
      // Before 0.2, a result's blocks are wrapped in one more.
      if (block.type === 'tool-result') return joinedText(blocksOf(block))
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
  const { message, error, turn = 0 } = dataOf(event)
  return {
    callId: message?.source?.callId ?? '',
    turn,
    text: joinedText(blocksOf(message)),
    errorLabel: joined([error?.name, error?.code]),
    isError: [message, ...blocksOf(message)].some((holder) => holder?.isError),
    relogged: typeof surfaceChangeOf(event) === 'object',
  }
}

export function dispatchOf(event: RawEvent): Dispatch | undefined {
  const [dispatch, start] = DISPATCH.exec(event.type) ?? []
  if (!dispatch) return undefined
  const data = dataOf(event)
  return {
    rootCallId: data.rootCallId ?? '',
    name: data.name ?? '',
    arguments: argumentsOf(data),
    text: start ? undefined : joinedText(blocksOf(data)),
    isError: data.isError === true,
  }
}

export function assistantMessageOf(event: RawEvent): AssistantMessage | undefined {
  if (event.type !== 'assistant/message') return undefined
  const blocks = blocksOf(dataOf(event).message)
  const calls = blocks.filter(({ type }) => type === 'tool-call')
  return {
    text: joinedText(blocks),
    prose: joinedText(blocks.filter(({ type }) => type === 'text')),
    reasoning: joined(blocks.map(({ type, text }) => (type === 'reasoning' ? text : ''))),
    calls: calls.map((block) => ({ callId: block.id ?? '', name: block.name ?? '', arguments: argumentsOf(block) })),
  }
}

/** The text of a user's message, a todo list or an abnormal end of turn. Empty for any other event. */
export function plainTextOf(event: RawEvent): string {
  const data = dataOf(event)
  if (event.type === 'user/message') return joinedText(blocksOf(data))
  if (event.type === 'todo/write') return joined((data.todos ?? []).flatMap(({ status, content }) => [status, content]))
  if (event.type !== 'turn/end') return ''
  const { kind = '', error } = data.reason ?? {}
  return ['error', 'aborted', 'max-tokens', 'interrupted'].includes(kind) ? joined([kind, error?.message]) : ''
}

/** Undefined for any event but a `user/message`. The prompt that starts a subagent also counts as the user's here: see `startsSubagent`. */
export function senderOf(event: RawEvent): MessageSender | undefined {
  if (event.type !== 'user/message') return undefined
  const { kind, plugin, senderSessionId } = dataOf(event).source ?? {}
  // Only a summary takes the place of earlier messages, whatever its source says.
  if (typeof surfaceChangeOf(event) === 'object') return 'summary'
  if (kind === 'user') return 'user'
  if (kind === 'user-question-reply') return 'reply'
  if (kind === `plugin:${PROXY}` || plugin === PROXY) return 'recap'
  return senderSessionId ? 'another agent' : 'host'
}

export function isFromUser(event: RawEvent): boolean {
  const sender = senderOf(event)
  return sender === 'user' || sender === 'reply'
}

/** Whether the event is a recap that context-proxy added after a compaction. */
export function isRecap(event: RawEvent): boolean {
  return senderOf(event) === 'recap'
}

/** The message that carries such a recap, for a log of that format. */
export function recapMessage(id: string, text: string, logVersion: number = 0): { id: string; role: 'user'; content: { type: 'text'; text: string }[]; source: MessageSource } {
  const source = logVersion >= NAMED_KINDS_VERSION ? { kind: `plugin:${PROXY}` } : { kind: 'plugin', plugin: PROXY }
  return { id, role: 'user', content: [{ type: 'text', text }], source }
}

/** The host logs the next message as the user's, although the parent agent wrote it. */
export function startsSubagent({ type }: RawEvent): boolean {
  return type === 'subagent/descriptor'
}

/** What the user typed to set or change a goal, such as `/goal make the tests pass`. No message of the user's holds it. */
export function goalCommandOf(event: RawEvent): string | undefined {
  const { name, args } = event.type === 'command/run' ? dataOf(event) : {}
  return name === 'goal' && args?.trim() ? `/goal ${args.trim()}` : undefined
}

/** The folder to which the `working_directory` tool has moved the session. */
export function newFolderOf(event: RawEvent): string | undefined {
  return event.type === 'working-directory/change' ? dataOf(event).cwd : undefined
}

/** The id of the event's message or call, which an upgrade of the log keeps. Empty for an event that has neither. */
export function idOf(event: RawEvent): string {
  const { message, id, subCallId, callId } = dataOf(event)
  return message?.id ?? id ?? subCallId ?? callId ?? ''
}

/** Undefined for an event that is only logged, and never sent to the model. */
export function surfaceChangeOf({ surfaceOp }: RawEvent): SurfaceChange | undefined {
  if (!surfaceOp) return undefined
  const { start, end, startSeq = start, endSeq = end } = surfaceOp as Record<string, number | undefined>
  return startSeq === undefined || endSeq === undefined ? 'append' : { firstSeq: startSeq, lastSeq: endSeq }
}
