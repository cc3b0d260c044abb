// Runs a benchmark's work inside a real DSH, beside the installed plugins. This file is also the plugin that does it there.
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { Log } from '../../packages/context-proxy/test/support/log.ts'

const EVENTS_A_WRITE = 100

export interface Job {
  /** A module whose `measure(host, input)` returns figures. */
  file: string
  input?: unknown
  report: string
}

export class InsideHost {
  readonly ctx: any
  #cwd: string

  constructor(ctx: unknown, cwd: string) {
    this.ctx = ctx
    this.#cwd = cwd
  }

  session(): Log {
    const sessions = this.ctx.get('sessions')
    const session = sessions.prepare(`session-${randomUUID()}`, { meta: { cwd: this.#cwd } })
    return new Log(session, sessions.enter(session))
  }

  /** Or else the host would write the log while something is being timed. */
  flush(log: Log): Promise<void> {
    return this.ctx.get('sessions').flush(log.session)
  }

  /** Ends a session with its log on disk. On newer hosts it is the agent loop that writes a log, so this does as it would. */
  async store(log: Log): Promise<void> {
    await this.flush(log)
    if (log.isNewFormat) {
      const events = log.session.snapshotEvents()
      const file = await this.ctx.get('sessionPersistence').create(log.session.header)
      for (let from = 0; from < events.length; from += EVENTS_A_WRITE) await file.append(events.slice(from, from + EVENTS_A_WRITE))
      await file.close()
    }
    log.end()
  }

  /** What the model would be sent for a call. */
  async call(log: Log, tool: string, args: object, callId: string = randomUUID()): Promise<string> {
    const { isError, content } = await this.ctx.get('tools').execute({ callId, name: tool, arguments: args, agent: log.agent, signal: new AbortController().signal })
    if (isError) throw new Error(content[0].text)
    return content[0].text
  }

  async query(log: Log, args: object): Promise<any> {
    return JSON.parse(await this.call(log, 'context_query', args))
  }
}

export const name = 'inside-host'
export const inject = ['tools']

export function apply(ctx: any, { file, input, report }: Job): void {
  ctx.tools.register({
    name: 'measure',
    description: 'Runs the benchmark.',
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: () => [{ type: 'text', text: 'Measured.' }] },
    async execute(_: unknown, { agent }: any): Promise<string> {
      const { measure } = await import(pathToFileURL(file).href)
      writeFileSync(report, JSON.stringify(await measure(new InsideHost(ctx, agent.session.header.cwd), input)))
      return ''
    },
  })
}
