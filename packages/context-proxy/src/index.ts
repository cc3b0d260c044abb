import type { Context } from '@deepseek-ai/cordis'
import { serviceLookup } from '@dsh-context/shared'
import type { Plugin } from './call.ts'
import type { Config } from './config.ts'
import { HistoryStore } from './history/store.ts'
import type { Services, SessionFeed } from './host.ts'
import { RunningCalls } from './stop.ts'
import { defineTool } from './tools/define.ts'
import { grep } from './tools/grep.ts'
import { query } from './tools/query.ts'
import { slice } from './tools/slice.ts'

export { Config } from './config.ts'
export const name = 'dsh-context-proxy'
export const inject = ['tools']

export function apply(ctx: Context, config: Config): void {
  const service = serviceLookup<Services>(ctx)
  const plugin: Plugin = { config, service, histories: new HistoryStore(service), running: new RunningCalls() }
  const feed: SessionFeed = ctx
  feed.on('session/event', (session, event) => plugin.histories.follow(session.header.id, event))
  feed.on('session/disposed', (session) => plugin.histories.release(session.header.id))
  ctx.effect(() => () => plugin.running.stopAll())
  ctx.tools.register(defineTool(plugin, query))
  ctx.tools.register(defineTool(plugin, slice))
  ctx.tools.register(defineTool(plugin, grep))
}
