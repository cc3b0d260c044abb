// Headless DSH has no resume flag, so this plugin stands in for its runner.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { serviceLookup } from '@dsh-context/shared'

interface Agent {
  session: unknown
  followup(message: object): void
  whenIdle(): Promise<void>
}

interface Services {
  loader: { await(): Promise<void> }
  agents: { resume(options: object): Promise<{ agent: Agent }> }
  agentDefaultModel: { currentSelection(): { provider: string; model: string } }
  sessions: { flush(session: unknown): Promise<void> }
  appExit: (code: number) => void
}

interface Config {
  sessionId: string
  task: string
}

export const name = 'resume'
export const inject = ['agents', 'sessions', 'agentDefaultModel', 'sessionPersistence']

export function apply(ctx: Context, config: Config): void {
  void resume(ctx, config)
}

async function resume(ctx: Context, { sessionId, task }: Config): Promise<void> {
  const service = serviceLookup<Services>(ctx)
  await service('loader')!.await()
  const { provider, model } = service('agentDefaultModel')!.currentSelection()
  const { agent } = await service('agents')!.resume({ resumeSessionId: sessionId, agentOptions: { provider, model } })
  await agent.whenIdle()
  agent.followup({ id: randomUUID(), role: 'user', content: [{ type: 'text', text: task }], source: { kind: 'user' } })
  await agent.whenIdle()
  await service('sessions')!.flush(agent.session)
  service('appExit')!(0)
}
