// Conversations as the host's `deriveMessages` gives them.
import { RecentConversation } from '../src/conversation/index.ts'
import { curate } from '../src/views/index.ts'
import { limitsOf } from './curated.ts'

const blocks = (text) => [{ type: 'text', text }]
let calls = 0

/** One reply with its calls, and the result of each call that has one. */
export function step(...made) {
  const named = made.map((call) => ({ ...call, id: `call${calls++}` }))
  return [
    { role: 'assistant', content: named.map(({ id, name, args }) => ({ type: 'tool-call', id, name, arguments: JSON.stringify(args) })) },
    ...named.filter(({ result }) => result !== undefined).map(({ id, result, isError }) => ({ role: 'tool', source: { kind: 'tool', callId: id }, content: blocks(result), isError })),
  ]
}

export const said = (text) => ({ role: 'user', source: { kind: 'user' }, content: blocks(text) })

export const inFolder = (text) => ({ role: 'user', source: { kind: 'runtime-context', sections: [{ name: 'working-directory:current', text }] }, content: blocks(text) })

/** What the conversation adds to the result of the last call in `messages`. */
export function informed(messages, result) {
  const { id, name, arguments: json } = messages.findLast(({ role }) => role === 'assistant').content.at(-1)
  const args = JSON.parse(json)
  return new RecentConversation(messages, { id, name, args }).inform(result, limitsOf(), curate, { isPersistentShell: !('description' in args), mayCompact: () => false })
}
