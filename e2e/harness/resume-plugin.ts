// Headless DSH has no resume flag, so this plugin stands in for its runner.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { serviceLookup } from '@dsh-context/shared'

interface Agent {
  session: unknown
  followup(message: object): void
  whenIdle(): Promise<void>
}

interface RunnerServices {
  loader: { await(): Promise<void> }
  agents: { resume(options: object): Promise<{ agent: Agent }> }
  agentDefaultModel: { currentSelection(): { provider: string; model: string } }
  sessions: { flush(session: unknown): Promise<void> }
  commands: { execute(agent: Agent, line: string, images: [], signal: AbortSignal): Promise<unknown> }
  appExit: (code: number) => void
}

export interface ResumeConfig {
  sessionId: string
  command?: string
  task: string
}

export const name = 'resume'
export const inject = ['agents', 'sessions', 'agentDefaultModel', 'sessionPersistence']

export function apply(ctx: Context, config: ResumeConfig): void {
  void resume(ctx, config)
}

async function resume(ctx: Context, { sessionId, command, task }: ResumeConfig): Promise<void> {
  const service = serviceLookup<RunnerServices>(ctx)
  await service('loader')!.await()
  const { provider, model } = service('agentDefaultModel')!.currentSelection()
  const { agent } = await service('agents')!.resume({ resumeSessionId: sessionId, agentOptions: { provider, model } })
  await agent.whenIdle()
  if (command) await service('commands')!.execute(agent, command, [], new AbortController().signal)
  agent.followup({ id: randomUUID(), role: 'user', content: [{ type: 'text', text: task }], source: { kind: 'user' } })
  await agent.whenIdle()
  await service('sessions')!.flush(agent.session)
  service('appExit')!(0)
}
