import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { gunzipSync } from 'node:zlib'
import type { Log } from '../../packages/context-proxy/test/support/log.ts'

export const CONVERSATIONS = resolve(import.meta.dirname, '../../../shared/recall/dev-recall.jsonl.gz')

export interface Turn {
  role: 'user' | 'assistant' | 'tool'
  text: string
}

export interface LabelledQuestion {
  q: string
  /** Indexes of the turns that answer it. */
  evidence: number[]
  /** A literal piece of such a turn. */
  answer?: string
}

export interface LabelledConversation {
  set: string
  turns: Turn[]
  questions: LabelledQuestion[]
}

export function readConversations(): LabelledConversation[] {
  return gunzipSync(readFileSync(CONVERSATIONS)).toString().trim().split('\n').map((line) => JSON.parse(line))
}

/** Returns the seq of the turn's event. */
export function logTurn(log: Log, { role, text }: Turn): number {
  return role === 'tool' ? log.bash(text, 'run') : log[role](text)
}
