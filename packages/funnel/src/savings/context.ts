// The size of the model's context, followed through the log: messages join it, and a compaction replaces a run of them.
import { assistantMessageOf, plainTextOf, type RawEvent, surfaceChangeOf, toolResultOf } from '@dsh-context/shared'
import { type RequestParts, requestPartsOf } from '@dsh-context/shared/dsh/requests'
import { type Pages, withItem } from './pages.ts'
import { estimateTokens } from './tokens.ts'

/** The tokens of a part of each request, and how many of them describe the context tools. */
interface PartSize {
  all: number
  ours: number
}

export interface ContextSize {
  /** In the order in which the model gets them. */
  messages: Pages<{ seq: number; tokens: number }>
  messageTokens: number
  tools: PartSize
  systemPrompt: PartSize
}

export const EMPTY_CONTEXT: ContextSize = { messages: [], messageTokens: 0, tools: { all: 0, ours: 0 }, systemPrompt: { all: 0, ours: 0 } }

const OUR_TOOL = /^context_(?:query|slice|grep)$/
/** Where programs call the tools, the system prompt declares each as TypeScript: a comment, then `  context_grep: { … };`. */
const OUR_DECLARATIONS = /^(?: {2}\/\*\*.*\n)? {2}context_(?:query|slice|grep): .*\n(?: {3}.*\n)* {2}\}.*/gm

/** The context after an event, and the seqs of the messages that the event took out of it. */
export function followContext(context: ContextSize, event: RawEvent): { context: ContextSize; removed: number[] } {
  const parts = requestPartsOf(event)
  const next = parts ? withParts(context, parts) : context
  const change = surfaceChangeOf(event)
  if (!change) return { context: next, removed: [] }
  const message = { seq: event.seq, tokens: estimateTokens(messageTextOf(event)) }
  const messageTokens = next.messageTokens + message.tokens
  if (change === 'append') return { context: { ...next, messages: withItem(next.messages, message), messageTokens }, removed: [] }

  const messages = next.messages.flat()
  const [first, last] = [change.firstSeq, change.lastSeq].map((wanted) => messages.findIndex(({ seq }) => seq === wanted)) as [number, number]
  const removed = messages.splice(first, first < 0 ? 0 : last - first + 1, message)
  return {
    context: { ...next, messages: [messages], messageTokens: removed.reduce((rest, { tokens }) => rest - tokens, messageTokens) },
    removed: removed.map(({ seq }) => seq),
  }
}

/** The size of a request that is made now. */
export function requestSizeOf({ messageTokens, tools, systemPrompt }: ContextSize): PartSize {
  return { all: messageTokens + tools.all + systemPrompt.all, ours: tools.ours + systemPrompt.ours }
}

function withParts(context: ContextSize, { tools, systemPrompt }: RequestParts): ContextSize {
  const sizeOf = (all: string, ours: string[]): PartSize => ({ all: estimateTokens(all), ours: estimateTokens(ours.join('\n')) })
  return {
    ...context,
    ...(tools && { tools: sizeOf(JSON.stringify(tools), tools.filter(({ name }) => OUR_TOOL.test(name)).map((tool) => JSON.stringify(tool))) }),
    ...(systemPrompt !== undefined && { systemPrompt: sizeOf(systemPrompt, systemPrompt.match(OUR_DECLARATIONS) ?? []) }),
  }
}

/** Empty for the system prompt, which is counted apart. */
function messageTextOf(event: RawEvent): string {
  const said = assistantMessageOf(event)
  return said ? said.reasoning + said.text : (toolResultOf(event)?.text ?? plainTextOf(event))
}
