import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { type Answer, type Prompt, protocolAt } from './protocols.ts'

/** One request to the model. */
export interface ModelRequest extends Prompt {
  sessionId: string
  purpose: 'turn' | 'compaction' | 'title'
}

export interface Call {
  name: string
  args: unknown
  id?: string
  /** What the model says before the call. */
  say?: string
}

/** What one agent has been sent so far. */
export interface Conversation {
  sessionId: string
  requests: ModelRequest[]
  /** The result of each call in call order, as it first reached the model. */
  results: string[]
}

/** Tool calls (several run in parallel), or the text that ends the turn. */
export type Reply = Call | Call[] | string
export type Step = Reply | ((conversation: Conversation) => Reply | Promise<Reply>)
/** A list of steps that ends the turn when it runs out, or one function that answers every request. */
export type Script = Step[] | Exclude<Step, Reply>

export interface ScriptedModel {
  url: string
  requests: ModelRequest[]
  /** One for each session, in the order of their first requests. */
  conversations: Conversation[]
  close(): Promise<void>
}

interface Actor {
  conversation: Conversation
  script: Script
  pending: Answer['calls']
  /** Called when its script ends a turn. */
  finish?(): void
}

/**
 * Serves the model on loopback. A session follows the entry of `others` whose key appears latest
 * in the user messages of its first request (a subagent's prompt, say), or else `script`.
 * From 0.2 a subagent runs in the background, so its parent is answered only once the subagent's script has ended.
 */
export async function startModel(script: Script, others: Record<string, Script> = {}): Promise<ScriptedModel> {
  const requests: ModelRequest[] = []
  const conversations: Conversation[] = []
  const actors = new Map<string, Actor>()
  const endings = new Map(Object.keys(others).map((key) => [key, Promise.withResolvers<void>()]))

  function actorFor({ sessionId, messages }: ModelRequest): Actor {
    const known = actors.get(sessionId)
    if (known) return known
    const said = messages.flatMap(({ role, content }) => (role === 'user' ? [content] : [])).join('\n')
    const keys = Object.keys(others).filter((key) => said.includes(key))
    const [latest = ''] = keys.toSorted((a, b) => said.lastIndexOf(b) - said.lastIndexOf(a))
    const actor: Actor = { conversation: { sessionId, requests: [], results: [] }, script: others[latest] ?? script, pending: [], finish: endings.get(latest)?.resolve }
    actors.set(sessionId, actor)
    conversations.push(actor.conversation)
    return actor
  }

  async function takeTurn(request: ModelRequest): Promise<Answer> {
    const actor = actorFor(request)
    const started = actor.pending.filter(({ name }) => name.startsWith('subagent')).map(({ args }) => JSON.stringify(args))
    for (const [key, { promise }] of endings) if (started.some((args) => args.includes(key))) await promise
    const reply = await act(actor, request)
    if (reply.calls.length === 0) actor.finish?.()
    return reply
  }

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const protocol = protocolAt(incoming.url ?? '')
    const request = requestOf(incoming, protocol.read(await json(incoming)))
    requests.push(request)
    const reply = request.purpose === 'turn' ? await takeTurn(request) : { text: `A scripted ${request.purpose} reply.`, calls: [] }
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(protocol.write(reply))
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: Error) => {
      response.writeHead(400).end(JSON.stringify({ error: { message: `The script failed: ${error.stack}` } }))
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    conversations,
    async close(): Promise<void> {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
}

function requestOf({ headers }: IncomingMessage, prompt: Prompt): ModelRequest {
  const purpose = headers['x-deepseek-harness-compact'] ? 'compaction' : prompt.tools?.length ? 'turn' : 'title'
  return { sessionId: String(headers['x-deepseek-harness-session-id']), purpose, ...prompt }
}

async function act(actor: Actor, request: ModelRequest): Promise<Answer> {
  const { conversation, script } = actor
  for (const { id } of actor.pending.splice(0)) {
    conversation.results.push(request.messages.findLast((message) => message.tool_call_id === id)?.content ?? '')
  }
  const step = Array.isArray(script) ? (script[conversation.requests.length] ?? 'Done.') : script
  conversation.requests.push(request)
  const reply = typeof step === 'function' ? await step(conversation) : step
  if (typeof reply === 'string') return { text: reply, calls: [] }
  const calls = [reply].flat().map((each) => ({ ...each, id: each.id ?? `call_${randomUUID().slice(0, 13)}` }))
  actor.pending = [...calls]
  return { text: calls[0]?.say, calls }
}

export function call(name: string, args: unknown): Call {
  return { name, args }
}

export function bash(command: string, more: object = {}): Call {
  return call('bash', { command, description: 'Run a command', ...more })
}
