// With `recapAfterCompaction`, adds the recap to the first request after each compaction.
// The log says whether one is due, so this holds across restarts and forks.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { asEvent, type HostMessage, isFromUser, recapMessage } from '@dsh-context/shared'
import { type LoadedPlugin, type ProxyCall, runCall } from '../call.ts'
import { readHistory } from '../history/scope.ts'
import type { AgentLoop, AgentStep } from '../host.ts'
import { Cursor } from '../paging/cursor.ts'
import type { QueryArguments } from '../search/answer.ts'

export function appendRecaps(ctx: Context, plugin: LoadedPlugin): void {
  const loop = ctx as unknown as AgentLoop

  /** A recap that cannot be made must not cost the user the request. */
  async function dueRecap({ agent, signal }: AgentStep): Promise<HostMessage | undefined> {
    if (!plugin.config.recapAfterCompaction) return undefined
    return runCall(plugin, agent, signal, recapIfDue).catch((error: Error) => {
      if (!signal.aborted) ctx.logger.warn(`No recap was added: ${error.message}`)
      return undefined
    })
  }

  // The host compacts in listeners of these two events, so ours go outside them.
  loop.on(
    'agent/pre-step',
    async (step, next) => {
      const decision = await next()
      if (decision.kind !== 'enter') return decision
      const { messages } = decision
      // Left without messages, such a step ends the turn, and a recap would make a request of it.
      const endsTurn = messages.length === 0 && (step.step === 1 || step.messages.length > 0)
      const recap = !endsTurn && (await dueRecap(step))
      if (!recap) return decision
      // What the user has just written overrides the recap, so it comes after it.
      const newest = messages.findIndex((message) => isFromUser(asEvent(message)))
      return { ...decision, messages: messages.toSpliced(newest < 0 ? messages.length : newest, 0, recap) }
    },
    { prepend: true },
  )
  // When a request overflows the model's context, the host compacts and retries within the same step.
  loop.on(
    'agent/request-error',
    async (step, next) => {
      const action = await next()
      const recap = action?.kind === 'retry' && (await dueRecap(step))
      if (recap) step.agent.session.append('user/message', recap, { surfaceOp: 'append' })
      return action
    },
    { prepend: true },
  )
}

async function recapIfDue(call: ProxyCall): Promise<HostMessage | undefined> {
  if (!(await readHistory(call, call.caller)).awaitsRecap) return undefined
  const { runRecap } = await import('./run.ts')
  const args: QueryArguments = { recap: true }
  const page = await runRecap(call, args, new Cursor('context_query', args), true)
  return page.value.total > 0 ? recapMessage(randomUUID(), page.forModel(), call.caller.version) : undefined
}
