import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { dshEnvironment } from './home.ts'
import { host } from './host.ts'

export interface WebHost {
  url: string
  /** Calls the API that the browser uses. */
  request<Value>(method: string, payload: object): Promise<Value>
  stop(): Promise<void>
}

/** Starts the real `dsh web` on a free loopback port. */
export async function startWeb(home: string, workspace: string, modelUrl: string): Promise<WebHost> {
  const [program, ...first] = host.command
  const dsh = spawn(program, [...first, 'web', '--no-open', '--port', '0'], {
    cwd: workspace,
    env: dshEnvironment(home, modelUrl),
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const closed = once(dsh, 'close')
  async function stop(): Promise<void> {
    dsh.kill()
    await closed
  }
  for await (const line of createInterface({ input: dsh.stdout })) {
    const url = /http:\/\/\S+/.exec(line)?.[0]
    if (url) return { url, stop, request: (method, payload) => request(url, method, payload) }
  }
  throw new Error('dsh web ended before it served anything')
}

async function request<Value>(url: string, method: string, payload: object): Promise<Value> {
  const response = await fetch(`${url}/api/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
  })
  const { result } = (await response.json()) as { result: { ok: boolean; value: Value } }
  if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result)}`)
  return result.value
}
