import { stripEscapes } from '../text.ts'

export const SURFACES = ['current', 'shadowed', 'log-only'] as const
export type Surface = (typeof SURFACES)[number]

export const TEXT_TYPES = ['user/message', 'assistant/message', 'tool/call', 'tool/result', 'tool/code-dispatch', 'todo/write', 'turn/end']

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
  /** Its time, made to rise strictly within the session. It orders events across sessions, and a fork's copy has the same. */
  tick: number
  /** Verbatim. */
  text: string
  onSurface: boolean
  shadowedAt?: number
  /** A message that the user wrote, and not one that the host sent in that role. */
  fromUser?: boolean
  /** Of a tool's event. */
  role?: 'call' | 'dispatch' | 'result' | 'relog'
  exchange?: Exchange
  tool?: string
  /** Whether the tool is one of this plugin's. */
  retrieval?: boolean
  arguments?: string
  /** Searchable, but no part of what the model saw. */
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
