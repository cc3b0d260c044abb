// The recent part of what a model can see. It is read afresh for each long result, so there is nothing to keep, free or rebuild.
import { asEvent, assistantMessageOf, folderStatedIn, type HostMessage, isErrorResult, isFromUser, movesFolder, plainTextOf, PRUNED_MARK, toolResultOf } from '@dsh-context/shared'
import { parseCallArguments } from '@dsh-context/shared/call-arguments'

export interface RecentCall {
  id: string
  name: string
  args: Record<string, unknown>
  /** Its place among the calls of its step, from 1. */
  position?: number
  /** The same for calls that the host ran in the same folder. Undefined in a step that changed the folder. */
  folder?: string
}

/** A user's message, the model's prose or reasoning, the arguments of a call, or its result. */
export interface RecentText {
  from: 'user' | 'model' | 'call' | 'result'
  text: string
  call?: RecentCall
  isError?: boolean
  /** How many of the model's replies came after it. The reply that made the present call has 0, and so has what prompted it. */
  age: number
}

/** About 100,000 tokens. A model still has what lies further back, but is less sure to find it. */
const RECENT_CHARS = 400_000
const RECENT_MESSAGES = 600
/** The task is among the first messages, with the host's instructions. */
const OPENING_MESSAGES = 8

/** Newest first. */
export function recentPassages(messages: readonly HostMessage[]): RecentText[] {
  const passages: RecentText[] = []
  const awaitingCall = new Map<string, RecentText>()
  let chars = 0
  let replies = 0
  let stated = ''
  const recent = messages.slice(-RECENT_MESSAGES).map((message) => ({ message, folder: (stated = folderStatedIn(message) ?? stated) }))
  for (const { message, folder } of recent.toReversed()) {
    const event = asEvent(message)
    const reply = assistantMessageOf(event)
    const result = toolResultOf(event)
    const text = result?.text ?? (isFromUser(event) ? plainTextOf(event) : '')
    chars += reply ? reply.text.length + reply.reasoning.length : text.length
    if (chars > RECENT_CHARS && replies > 0) break
    if (reply) {
      const where = reply.calls.some(({ name }) => movesFolder(name)) ? undefined : folder
      const calls = reply.calls.map(({ callId: id, name, arguments: json }, at) => ({ id, name, args: parseCallArguments(json), position: at + 1, folder: where }))
      for (const call of calls.toReversed()) {
        Object.assign(awaitingCall.get(call.id) ?? {}, { call, age: replies })
        awaitingCall.delete(call.id)
        passages.push({ from: 'call', text: stringsIn(call.args).join('\n'), call, age: replies })
      }
      passages.push({ from: 'model', text: `${reply.reasoning}\n${reply.prose}`, age: replies++ })
    } else if (text !== '' && !text.includes(PRUNED_MARK)) {
      passages.push({ from: result ? 'result' : 'user', text, isError: isErrorResult(message), age: Math.max(0, replies - 1) })
      if (result) awaitingCall.set(result.callId, passages.at(-1)!)
    }
  }
  return passages.filter(({ from, call }) => from !== 'result' || call)
}

/** What the user first asked for, unless a compaction has replaced it. */
export function taskOf(messages: readonly HostMessage[]): string | undefined {
  const first = messages.slice(0, OPENING_MESSAGES).map(asEvent).find(isFromUser)
  return first && plainTextOf(first)
}

export function stringsIn(args: RecentCall['args']): string[] {
  return Object.values(args).filter((value) => typeof value === 'string')
}
