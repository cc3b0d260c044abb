// The host's own session, query, subprocess and tool services in this process, without its agent loop.
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Context } from '@deepseek-ai/cordis'
import { newSpillFileName, sessionFolderName, SPILL_FOLDER } from '@dsh-context/shared'
import { REPO, scratchFolder } from '../../../../e2e/harness/scratch.ts'
import * as proxy from '../../src/index.ts'
import { Log } from './log.ts'

const fromHost = createRequire(realpathSync(join(REPO, 'node_modules/@deepseek-ai/dsh/package.json')))

export interface HostOptions {
  config?: object
  without?: ('sessionQuery' | 'subprocess')[]
  /** A folder in which sessions are stored. */
  store?: string
  workspace?: string
  /** Hide `session.events` from the plugin, as newer hosts do. */
  hideEvents?: boolean
}

export interface Outcome {
  isError: boolean
  text: string
  value: any
}

export class Host {
  readonly ctx: any = new Context()
  readonly workspace: string
  plugin: any

  constructor(workspace: string) {
    this.workspace = workspace
  }

  static async start({ config, without = [], store, workspace = scratchFolder('work space'), hideEvents }: HostOptions = {}): Promise<Host> {
    const host = new Host(workspace)
    await host.mount('system-prompt', {})
    await host.mount('tools', {})
    await host.mount('session')
    await host.mount('spill-local', { root: scratchFolder('spills') })
    if (store) await host.mount('session-persistence-jsonl', { root: store })
    if (!without.includes('sessionQuery')) await host.mount('session-query-sqlite', { path: ':memory:', openAt: 'never' })
    if (!without.includes('subprocess')) await host.mount('subprocess-local')
    const apply: typeof proxy.apply = (ctx, given) => proxy.apply(hideEvents ? hidingEvents(ctx) : ctx, given)
    host.plugin = host.ctx.plugin({ ...proxy, apply }, config)
    await host.plugin
    return host
  }

  async mount(name: string, config?: object): Promise<void> {
    const module = await import(pathToFileURL(fromHost.resolve(`@deepseek-ai/dsh-${name}`)).href)
    await this.ctx.plugin(module.default, config)
  }

  session(meta: object = {}, seed?: readonly object[]): Log {
    const sessions = this.ctx.get('sessions')
    const session = sessions.prepare(`session-${crypto.randomUUID()}`, { meta: { cwd: this.workspace, ...meta }, seed })
    const end = sessions.enter(session)
    sessions.announce(session)
    return new Log(session, end)
  }

  /** Writes a file in funnel's layout. */
  spill(content: string | Buffer, workspace: string = this.workspace): string {
    const file = join(workspace, SPILL_FOLDER, sessionFolderName('any'), newSpillFileName('bash', 1, 'call'))
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
    return file
  }

  /** Calls a tool through the host's pipeline, and logs the call and its result as the agent loop would. */
  async call(log: Log, name: string, args: unknown, signal: AbortSignal = new AbortController().signal): Promise<Outcome> {
    const callId = log.request(name, args)
    const { isError, content, value } = await this.ctx.get('tools').execute({ callId, name, arguments: args, agent: log.agent, signal })
    log.result(callId, content[0].text)
    return { isError, text: content[0].text, value }
  }

  /** The value of a call that must succeed. */
  async ask(log: Log, name: string, args: unknown): Promise<any> {
    const { isError, text, value } = await this.call(log, name, args)
    if (isError) throw new Error(text)
    return value
  }

  async pages(log: Log, name: string, args: object, between?: () => void): Promise<any[]> {
    const pages = [await this.ask(log, name, args)]
    while (pages.at(-1).next) {
      between?.()
      pages.push(await this.ask(log, name, { ...args, cursor: pages.at(-1).next }))
    }
    return pages
  }

  stop(): Promise<void> {
    return this.ctx.fiber.dispose()
  }
}

function hidingEvents(ctx: Context): Context {
  const faces = new WeakMap<object, object>()
  function faceOf(session: any): object | undefined {
    if (session && !faces.has(session)) faces.set(session, new Proxy(session, { get: (_, key) => (key === 'events' ? undefined : session[key]) }))
    return faces.get(session)
  }
  const store: any = ctx.get('sessions')
  const sessions = { get: (id: string) => faceOf(store.get(id)), list: () => store.list().map(faceOf) }
  return ctx.extend({ get: (name: string) => (name === 'sessions' ? sessions : ctx.get(name)) })
}
