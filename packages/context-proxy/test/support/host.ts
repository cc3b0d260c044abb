// The host's own session, query, subprocess and tool services in this process, without its agent loop.
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Context } from '@deepseek-ai/cordis'
import { newSpillFileName, sessionFolderName, SPILL_FOLDER, workspaceSpillFolder } from '@dsh-context/shared'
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
}

export interface Outcome {
  isError: boolean
  text: string
  value: any
}

export class InProcessHost {
  readonly ctx: any = new Context()
  readonly workspace: string
  readonly spillFolder: string = join(scratchFolder('home'), SPILL_FOLDER)
  plugin: any

  constructor(workspace: string) {
    this.workspace = workspace
  }

  static async start({ config, without = [], store, workspace = scratchFolder('work space') }: HostOptions = {}): Promise<InProcessHost> {
    const host = new InProcessHost(workspace)
    await host.mount('system-prompt', {})
    await host.mount('tools', {})
    await host.mount('session')
    await host.mount('spill-local', { root: scratchFolder('spills') })
    if (store) await host.mount('session-persistence-jsonl', { root: store })
    if (!without.includes('sessionQuery')) await host.mount('session-query-sqlite', { path: ':memory:', openAt: 'never' })
    if (!without.includes('subprocess')) await host.mount('subprocess-local')
    host.plugin = host.ctx.plugin(proxy, config)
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
  spill(content: string | Buffer, workspace: string = this.workspace, folder: string = this.spillFolder): string {
    const file = join(workspaceSpillFolder(folder, workspace), sessionFolderName('any'), newSpillFileName('bash', 1, 'call'))
    // With one call id, a name has only 16 random bits.
    if (existsSync(file)) return this.spill(content, workspace, folder)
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

  /** The outcome of each page in turn. */
  async answers(log: Log, name: string, args: object, between?: () => void): Promise<Outcome[]> {
    const outcomes: Outcome[] = []
    for (let cursor; ; between?.()) {
      const outcome = await this.call(log, name, { ...args, ...(cursor && { cursor }) })
      if (outcome.isError) throw new Error(outcome.text)
      outcomes.push(outcome)
      cursor = outcome.value.next
      if (!cursor) return outcomes
    }
  }

  async pages(log: Log, name: string, args: object, between?: () => void): Promise<any[]> {
    return (await this.answers(log, name, args, between)).map(({ value }) => value)
  }

  stop(): Promise<void> {
    return this.ctx.fiber.dispose()
  }
}
