// What a live session will send to its model next. The host keeps that list up to date through compactions, forks and resumes.
import type { RawEvent } from './events.ts'

/** Frozen, and shared with the host. */
export interface HostMessage {
  role: string
  source?: { kind?: string; sections?: readonly { name: string; text: string }[] }
  content?: readonly { type: string; text?: string; isError?: boolean }[]
  isError?: boolean
}

export interface LiveSession {
  deriveMessages(): readonly HostMessage[]
  /** The settings of the latest request. Until 0.2 the system prompt is here, and not among the messages. */
  requestHeader(): { system?: string; config: { provider: string; model: string; maxTokens?: number } } | undefined
  requestContext(): { contextWindow?: number } | undefined
}

/** What compaction leaves of the middle of a long result. */
export const PRUNED_MARK = '\n\n[... tool result middle pruned ...]\n\n'

/** A message in the shape of the event that logged it, which the functions of events.ts read. It has no place or time. */
export function asEvent(message: HostMessage): RawEvent {
  const type = message.source?.kind === 'tool' ? 'tool/result' : `${message.role}/message`
  return { type, seq: 0, time: 0, data: type === 'user/message' ? message : { message } }
}

/** Whether the message is the result of a call that failed or was refused, as opposed to a command that ran and exited with an error. */
export function isErrorResult({ isError, content }: HostMessage): boolean {
  // Before 0.2 the flag is on the block that wraps the result.
  return isError ?? content?.[0]?.isError ?? false
}

/** From 0.2 the host states the current folder before the first step, and again before any step for which it has changed. */
export function folderStatedIn({ source }: HostMessage): string | undefined {
  return source?.sections?.find(({ name }) => name === 'working-directory:current')?.text
}

/** Whether a tool can change the current folder in the middle of a step. */
export function movesFolder(toolName: string): boolean {
  return /working_directory|worktree/.test(toolName)
}

/**
 * The tools that a `run_code` program may call, by the declarations in the model's system prompt.
 * The registry cannot be asked: from 0.2.3 it knows only `run_code` itself.
 */
export function toolsForPrograms(session: LiveSession): string[] {
  const systemMessages = session.deriveMessages().filter(({ role }) => role === 'system')
  const prompts = [session.requestHeader()?.system, ...systemMessages.flatMap(({ content = [] }) => content.map(({ text }) => text))]
  const declarations = prompts.map((prompt) => /^interface ToolArgsMap \{\n[^]*?^\}/m.exec(prompt ?? '')?.[0]).findLast(Boolean) ?? ''
  return [...declarations.matchAll(/^ {2}(\w+): /gm)].map(([, name]) => name!)
}
