import type { Context } from '@deepseek-ai/cordis'
import { hostCapOf, serviceLookup } from '@dsh-context/shared'
import { unusedNumber } from '@dsh-context/shared/config/status'
import { reportConfig } from '@dsh-context/shared/dsh/config-status'
import { configForHost, liveConfig } from '@dsh-context/shared/dsh/live-config'
import { type LoadedPlugin, RunningCalls } from './call.ts'
import { Config as ConfigSchema } from './config.ts'
import { FIELDS } from './fields.ts'
import { HistoryStore } from './history/store.ts'
import type { ProxyServices, SessionFeed } from './host.ts'
import { appendRecaps } from './recap/append.ts'
import { watchGuards } from './spills/guarded.ts'
import { defineTool } from './tools/define.ts'
import { grep } from './tools/grep.ts'
import { query } from './tools/query.ts'
import { slice } from './tools/slice.ts'

export const Config = configForHost(ConfigSchema, FIELDS)
export const name = 'dsh-context-proxy'
export const inject = ['tools']

export function apply(ctx: Context, given: ConfigSchema): void {
  const config = liveConfig(given, FIELDS)
  const service = serviceLookup<ProxyServices>(ctx)
  const plugin: LoadedPlugin = {
    config,
    service,
    hostCap: () => hostCapOf(ctx),
    agentHasTool: (agent, tool) => ctx.tools.get(tool, agent as never) !== undefined,
    histories: new HistoryStore(service),
    running: new RunningCalls(),
  }
  const feed: SessionFeed = ctx
  feed.on('session/event', (session, event) => plugin.histories.follow(session.header.id, event))
  feed.on('session/disposed', (session) => plugin.histories.release(session.header.id))
  watchGuards(ctx)
  appendRecaps(ctx, plugin)
  reportConfig(ctx, given, () => ({ unused: unusedNumber('maxResultChars', config.maxResultChars, FIELDS.maxResultChars) }))
  ctx.effect(() => () => plugin.running.stopAll())
  ctx.tools.register(defineTool(ctx, plugin, query))
  ctx.tools.register(defineTool(ctx, plugin, slice))
  ctx.tools.register(defineTool(ctx, plugin, grep))
}
