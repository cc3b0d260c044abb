// DSH speaks chat completions up to 0.1, and Anthropic's Messages format from 0.2. Tests see both as chat completions.

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: string | null
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

export interface Prompt {
  messages: Message[]
  tools?: { function: { name: string; description: string; parameters: unknown } }[]
}

/** What the model says, and then calls. */
export interface Answer {
  text?: string
  calls: { id: string; name: string; args: unknown }[]
}

export interface Protocol {
  read(body: unknown): Prompt
  /** As server-sent events. */
  write(answer: Answer): string
}

interface ContentBlock {
  type: string
  text?: string
  id?: string
  name?: string
  input?: unknown
  tool_use_id?: string
  content?: string | ContentBlock[]
}

interface MessagesBody {
  system?: string | ContentBlock[]
  messages: { role: Message['role']; content: string | ContentBlock[] }[]
  tools?: { name: string; description: string; input_schema: unknown }[]
}

export function protocolAt(path: string): Protocol {
  return path.endsWith('/messages') ? MESSAGES : CHAT_COMPLETIONS
}

const CHAT_COMPLETIONS: Protocol = {
  read: (body) => ({ messages: (body as Prompt).messages, tools: (body as Prompt).tools }),
  write({ text, calls }) {
    const toolCalls = calls.map(({ id, name, args }, index) => ({ index, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }))
    const choice = calls.length > 0 ? { delta: { content: text, tool_calls: toolCalls }, finish_reason: 'tool_calls' } : { delta: { content: text }, finish_reason: 'stop' }
    return `data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`
  },
}

const MESSAGES: Protocol = {
  read(body) {
    const { system, messages, tools } = body as MessagesBody
    return {
      messages: [{ role: 'system', content: textOf(system) }, ...messages.flatMap(({ role, content }) => chatMessages(role, content))],
      tools: tools?.map(({ name, description, input_schema }) => ({ function: { name, description, parameters: input_schema } })),
    }
  },
  write({ text, calls }) {
    const blocks = [
      ...(text === undefined ? [] : [[{ type: 'text', text: '' }, { type: 'text_delta', text }]]),
      ...calls.map(({ id, name, args }) => [{ type: 'tool_use', id, name, input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(args) }]),
    ]
    const events = [
      { type: 'message_start', message: { id: 'scripted', type: 'message', role: 'assistant', content: [], usage: { input_tokens: 0, output_tokens: 0 } } },
      ...blocks.flatMap(([block, delta], index) => [
        { type: 'content_block_start', index, content_block: block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 0 } },
      { type: 'message_stop' },
    ]
    return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
  },
}

function textOf(content: string | ContentBlock[] = ''): string {
  return typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('')
}

function chatMessages(role: Message['role'], content: string | ContentBlock[]): Message[] {
  if (typeof content === 'string') return [{ role, content }]
  if (role !== 'assistant') {
    return content.map((block) => (block.type === 'tool_result' ? { role: 'tool', tool_call_id: block.tool_use_id, content: textOf(block.content) } : { role, content: block.text ?? '' }))
  }
  const calls = content.filter(({ type }) => type === 'tool_use').map(({ id = '', name = '', input }) => ({ id, function: { name, arguments: JSON.stringify(input) } }))
  return [{ role, content: textOf(content), tool_calls: calls }]
}
