#!/usr/bin/env node
// Stands in for `dsh` in the data set's replay. It runs the real one through a relay on loopback, and writes to the file
// named by $REQUESTS each text that the model was sent, with the number of requests that had it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { hostNamed, OLDEST_HOST } from '../../e2e/harness/host.ts'

interface ChatRequest {
  tools?: { function: object }[]
  messages: { content?: string; reasoning_content?: string; tool_calls?: { function: { name: string; arguments: string } }[] }[]
}

const sent = new Map<string, number>()

function record({ tools, messages }: ChatRequest): void {
  // A request without tools asks for the session's title.
  if (!tools?.length) return
  const said = messages.flatMap(({ content, reasoning_content: reasoning, tool_calls: calls = [] }) => [content, reasoning, ...calls.flatMap((call) => Object.values(call.function))])
  for (const each of [...tools.map((tool) => JSON.stringify(tool.function)), ...said]) if (each) sent.set(each, (sent.get(each) ?? 0) + 1)
}

const relay = createServer(async (request, response) => {
  const body = await text(request)
  record(JSON.parse(body))
  const answer = await fetch(`${process.env.DEEPSEEK_BASE_URL}${request.url}`, { method: 'POST', body })
  response.writeHead(answer.status, { 'content-type': 'text/event-stream' }).end(await answer.text())
})
await once(relay.listen(0, '127.0.0.1'), 'listening')
const [program, ...first] = hostNamed(OLDEST_HOST).command
const env = { ...process.env, DEEPSEEK_BASE_URL: `http://127.0.0.1:${(relay.address() as AddressInfo).port}` }
await once(spawn(program, [...first, ...process.argv.slice(2)], { env, stdio: 'inherit' }), 'close')
writeFileSync(process.env.REQUESTS!, JSON.stringify([...sent]))
process.exit()
