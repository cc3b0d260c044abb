import type { MessageSender } from '@dsh-context/shared'
import { stripEscapes } from '../text.ts'

export const SURFACES = ['current', 'shadowed', 'log-only'] as const
export type Surface = (typeof SURFACES)[number]

export const TEXT_TYPES = ['user/message', 'assistant/message', 'tool/call', 'tool/result', 'tool/code-dispatch', 'todo/write', 'turn/end']

export type Sender = MessageSender | 'parent agent'

/** What an entry knows of its session. */
export interface HistoryFacts {
  sessionId: string
  /** How many calls the model has made, those of this plugin's tools apart. */
  calls: number
}

/** An event that has text. */
export interface HistoryEntry {
  history: HistoryFacts
  shortId: string
  seq: number
  /** Its seq before any upgrade of DSH renumbered the log. */
  formerSeq: number
  /** One of `TEXT_TYPES`, whatever this host calls it. */
  type: string
  time: number
  /** Of its message or call, if it has one. */
  id: string
  /** How many earlier events have the same type, time and id. */
  twins: number
  /** `calls` of its history when it was logged. */
  callsSoFar: number
  /** Its time in microseconds, raised where needed to be later than the previous event's. It orders events across sessions. A fork's copy has the same tick. */
  tick: number
  /** Verbatim. */
  text: string
  onSurface: boolean
  shadowedAt?: number
  /** Of a message in the user's role. */
  sender?: Sender
  /** Of a tool's event. A `dispatch` is a program's call with its output, and a `relog` is the pruned copy of a result. */
  role?: 'call' | 'dispatch' | 'result' | 'relog'
  exchange?: Exchange
  tool?: string
  /** Whether it comes from this plugin: an event of one of its tools, or a recap that it added. */
  retrieval?: boolean
  /** Whether the call failed. A command that exits with an error status has not. */
  isError?: boolean
  arguments?: string
  /** The host's name for an error. It can be searched for, although the model never saw it. */
  label?: string
  /** Of an assistant's message: its text is its prose and the calls that it requests. */
  prose?: string
  requests?: Exchange[]
  /** Filled by `readableText`. */
  readable?: string
}

/** A call of the model's, with everything that the log holds for it. */
export interface Exchange {
  tool: string
  retrieval: boolean
  arguments: string
  /** Where its relative paths start, if the session has left its workspace's folder. */
  folder?: string
  call?: HistoryEntry
  /** In log order: a program's calls, the result, and its pruned copies. */
  outputs: HistoryEntry[]
  /** What a program asked of this plugin's tools, and what they answered. */
  retrieved: string[]
}

export function surfaceAt(entry: HistoryEntry, tick: number): Surface {
  if (!entry.onSurface) return 'log-only'
  return entry.shadowedAt !== undefined && entry.shadowedAt <= tick ? 'shadowed' : 'current'
}

/** Whether a message tells the agent what to do: it is the user's, or the task from the agent that started this one. */
export function isRequest({ sender }: HistoryEntry): boolean {
  return sender === 'user' || sender === 'reply' || sender === 'parent agent'
}

/** Whether the entry is a tool's output as it was first logged, for the model or for a program. */
export function isFirstOutput({ role, retrieval }: HistoryEntry): boolean {
  return (role === 'result' || role === 'dispatch') && !retrieval
}

/** The arguments, as JSON, of the call that a tool's event belongs to. */
export function argumentsOf(entry: HistoryEntry): string {
  return entry.arguments ?? entry.exchange?.arguments ?? ''
}

/** What the tool returned. The text of a program's call begins with the tool's name and arguments. */
export function outputOf({ role, text, tool, arguments: args }: HistoryEntry): string {
  return role === 'dispatch' ? text.slice(`${tool}\n${args}\n`.length) : text
}

/** The calls of an assistant's message that use this plugin's tools, themselves or from a program. */
export function searchesOf({ requests = [] }: HistoryEntry): Exchange[] {
  return requests.filter(({ retrieval, retrieved }) => retrieval || retrieved.length > 0)
}

/** The text as a person would quote it: without colour codes, and with a call's arguments unescaped. */
export function readableText(entry: HistoryEntry): string {
  const { text, arguments: args, label } = entry
  entry.readable ??= stripEscapes(args ? text.replace(args, unescapeJson) : label ? `${text}\n${label}` : text)
  return entry.readable
}

export function unescapeJson(json: string): string {
  return json.replace(/\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g, (escape) => JSON.parse(`"${escape}"`))
}
