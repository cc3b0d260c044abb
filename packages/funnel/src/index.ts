import type { Context } from '@deepseek-ai/cordis'
import { serviceLookup } from '@dsh-context/shared'
import type { Config } from './config.ts'
import { funnelCommand } from './host/command.ts'
import { reorderHooks } from './host/order.ts'
import { Pipeline } from './host/pipeline.ts'
import type { Services, Session } from './host/services.ts'
import { Tasks } from './host/tasks.ts'
import { Workspaces } from './host/workspaces.ts'

export { Config } from './config.ts'
export const name = 'dsh-funnel'
export const inject = ['tools']

export function apply(ctx: Context, config: Config): void {
  const services: Services = serviceLookup(ctx)
  const tasks = new Tasks((error) => ctx.logger.warn(`${name}: ${String(error)}`))
  const workspaces = new Workspaces(services, config, tasks)
  const pipeline = new Pipeline(ctx, config, services, workspaces, tasks)
  ctx.effect(() => () => workspaces.close())

  ctx.on(
    'tools/pre-execute',
    (_exec, next) => {
      reorderHooks(ctx)
      return next()
    },
    { prepend: true },
  )
  ctx.on('tools/execute', async (exec, next) => pipeline.executed(exec, await next()))
  ctx.on('tools/post-execute', async (exec, result, next) => pipeline.decided(exec, result, await next()))
  ctx.on('tools/result', (exec, result) => void pipeline.finished(exec, result))

  const enter = async (session: Session): Promise<unknown> => workspaces.storeFor(session)
  for (const session of services('sessions')?.list() ?? []) void tasks.run(enter(session))
  ctx.on('session/created', (session) => void tasks.run(enter(session)))
  ctx.on('session/disposed', (session) => void tasks.run(workspaces.leave(session)))

  ctx.inject(['commands'], (scope) => {
    const scoped: Services = serviceLookup(scope)
    scoped('commands')?.register(funnelCommand(services))
  })
}
