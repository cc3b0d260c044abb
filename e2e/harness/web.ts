import { execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { createInterface } from 'node:readline'
import { dshEnvironment, dshPlugin } from './home.ts'
import { type Host, host as chosenHost, NEWEST_HOST } from './host.ts'
import { insertPlugin, patchFile } from './patch.ts'
import { scratchFolder, sharedFolder } from './scratch.ts'
import { MISPLACED_PACKAGES } from './web-repair.ts'

export type Preset = 'standard' | 'minimal' | 'ptc'

export interface WebHost {
  /** Opens the page, and logs in where the host asks for that. */
  url: string
  /** Starts a session in the workspace and gives its id, without waiting for the turn to end. */
  startSession(prompt: string, preset?: Preset): Promise<string>
  prompt(sessionId: string, text: string): Promise<void>
  rename(sessionId: string, title: string): Promise<unknown>
  stop(): Promise<void>
}

export interface WebOptions {
  host?: Host
  env?: NodeJS.ProcessEnv
  /** Rows of a `--patch` file. */
  patch?: object[]
}

/** Keeps the Add plugin dialog off the internet, and a row that the wheel cannot load out of the test's output. */
const QUIET_ROWS = [
  { id: 'ui-plugin-manager', config: { registryProbeEnabled: false } },
  { id: 'plugin-manager', config: { fallbackRegistries: [] } },
  { id: 'office-to-pdf', disabled: true },
]

/** Calls the API that the browser uses. */
type Request = <Value>(namespace: string, method: string, request: object) => Promise<Value>

/** Starts the real `dsh web` on a free loopback port, with `workspace` in its list. */
export async function startWeb(home: string, workspace: string, modelUrl: string, options: WebOptions = {}): Promise<WebHost> {
  const { host = chosenHost, env, patch = [] } = options
  if (host.name === NEWEST_HOST) repairWheel(home, host)
  const rows = [...(host.since('0.2.0') ? QUIET_ROWS : []), ...patch]
  const [program, ...first] = host.command
  const dsh = spawn(program, [...first, '--profile', 'web', '--patch', patchFile(rows), '--no-open', '--port', '0'], {
    cwd: workspace,
    env: { ...dshEnvironment(home, modelUrl, host), ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const closed = once(dsh, 'close')
  async function stop(): Promise<void> {
    dsh.kill()
    await closed
  }
  try {
    for await (const line of createInterface({ input: dsh.stdout })) {
      const url = /http:\/\/\S+/.exec(line)?.[0]
      if (url) return { url, stop, ...(await sessionsIn(workspace, await connect(url, host), host)) }
    }
    throw new Error('dsh web ended before it served anything')
  } catch (error) {
    await stop()
    throw error
  }
}

async function sessionsIn(path: string, request: Request, host: Host): Promise<Omit<WebHost, 'url' | 'stop'>> {
  const { workspace } = await request<{ workspace: { workspaceId: string } }>('workspace', 'create', { path })
  async function prompt(sessionId: string, text: string): Promise<void> {
    await request('session', 'prompt', { requestId: randomUUID(), sessionId, mode: 'queue', content: [{ type: 'text', text }] })
  }
  async function startSession(text: string, preset: Preset = 'standard'): Promise<string> {
    const agentPreset = preset === 'ptc' && !host.since('0.1.5') ? 'code' : preset
    const { sessionId } = await request<{ sessionId: string }>('session', 'create', { workspaceId: workspace.workspaceId, agentPreset })
    await prompt(sessionId, text)
    return sessionId
  }
  return { startSession, prompt, rename: (sessionId, title) => request('session', 'rename', { sessionId, title }) }
}

async function connect(url: string, host: Host): Promise<Request> {
  // Newer hosts trade the URL's token for a cookie.
  const login = await fetch(url, { redirect: 'manual' })
  const cookie = login.headers.getSetCookie().map((header) => header.split(';')[0]).join('; ')
  return async <Value>(namespace: string, name: string, request: object): Promise<Value> => {
    const [method, payload] = host.since('0.1.5') ? [`${namespace}/${name}`, { args: { request } }] : [`${namespace}.${name}`, request]
    const response = await fetch(new URL(`/api/${method}`, url), {
      method: 'POST',
      headers: { 'content-type': 'application/json', cookie },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    const { result } = (await response.json()) as { result: { ok: boolean; value: Value } }
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result)}`)
    return result.value
  }
}

function repairWheel(home: string, host: Host): void {
  const names = MISPLACED_PACKAGES.map((path) => basename(path))
  if (names.every((name) => existsSync(join(home, 'profiles/web/node_modules/@deepseek-ai', name)))) return
  const copies = sharedFolder('wheel-repair', (to) => copyFromWheel(to, host))
  dshPlugin(home, 'web', ['add', ...names.map((name) => `file:${join(copies, name)}`)], host)
}

function copyFromWheel(to: string, host: Host): void {
  const patch = patchFile([insertPlugin('copy', join(import.meta.dirname, 'web-repair.ts'), { to })])
  const [program, ...first] = host.command
  execFileSync(program, [...first, '--profile', 'headless', '--patch', patch, 'Copy.'], { cwd: to, env: dshEnvironment(scratchFolder('home'), undefined, host), stdio: 'pipe' })
}
