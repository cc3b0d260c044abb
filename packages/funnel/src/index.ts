import type { Context } from '@deepseek-ai/cordis'
import { followJobs, serviceLookup } from '@dsh-context/shared'
import { type OwnStatus, reportConfig } from '@dsh-context/shared/dsh/config-status'
import { configForHost, liveConfig } from '@dsh-context/shared/dsh/live-config'
import { Config as ConfigSchema } from './config.ts'
import { FIELDS } from './fields.ts'
import { showSavings } from './host/slash-command.ts'
import { configStatus } from './host/config-status.ts'
import { Hooks } from './host/hooks.ts'
import { canReorderHooks } from './host/order.ts'
import type { Services, Session } from './host/services.ts'
import { SessionStores } from './host/session-stores.ts'
import { Tasks } from './host/tasks.ts'

export const Config = configForHost(ConfigSchema, FIELDS)
export const name = 'dsh-funnel'
export const inject = ['tools']

export function apply(ctx: Context, given: ConfigSchema): void {
  const config = liveConfig(given, FIELDS)
  const services: Services = serviceLookup(ctx)
  const tasks = new Tasks((error) => ctx.logger.warn(`${name}: ${String(error)}`))
  const stores = new SessionStores(services, config, tasks)
  ctx.effect(() => () => stores.close())

  const enter = async (session: Session): Promise<unknown> => stores.storeFor(session)
  for (const session of services('sessions')?.list() ?? []) void tasks.run(enter(session))
  ctx.on('session/created', (session) => void tasks.run(enter(session)))
  ctx.on('session/event', (session, event) => stores.noteEvent(session, event))
  ctx.on('session/disposed', (session) => void tasks.run(stores.leave(session)))

  if (canReorderHooks(ctx)) new Hooks(ctx, config, services, stores, tasks).listen()
  else tasks.warn("this DSH gives no way to run after other plugins' guards, so results are left as they are and nothing is saved")

  ctx.inject(['jobs'], (scope) => {
    const scoped: Services = serviceLookup(scope)
    followJobs(scoped('jobs')!)
  })
  const status = (): OwnStatus => configStatus(config, services)
  reportConfig(ctx, given, status)
  showSavings(ctx, (session) => stores.folderBytes(session), status)
}
