// Cordis runs listeners in load order, which users do not control. Funnel's result must not depend on it.
import type { Context } from '@deepseek-ai/cordis'
import { type Listener, listenersOf } from '@dsh-context/shared'

/** The host's own plugins that cap a result and save the rest. They have nothing to do once funnel has acted. */
const HOST_CAPS: ReadonlySet<string> = new Set(['spill-policy', 'tool-fs-search'])

/** Whether the list is there, and holds what this plugin has listened to so far. */
export function canReorderHooks(ctx: Context): boolean {
  return listenersOf(ctx, 'session/created').some((hook) => hook.ctx?.fiber === ctx.fiber)
}

/**
 * Puts funnel where every other plugin's guard sees the whole text and has its say before anything is saved:
 * on both sides of all others in `tools/execute`, and outermost but for the host's caps in `tools/post-execute`.
 */
export function reorderHooks(ctx: Context): void {
  const isOurs = (hook: Listener): boolean => hook.ctx.fiber === ctx.fiber
  const rank = (hook: Listener): number => (HOST_CAPS.has(hook.ctx.fiber.name) ? 0 : isOurs(hook) ? 1 : 2)
  const depth = (hook: Listener): number => (isOurs(hook) ? (hook.prepend ? 0 : 2) : 1)
  listenersOf(ctx, 'tools/execute').sort((a, b) => depth(a) - depth(b))
  listenersOf(ctx, 'tools/post-execute').sort((a, b) => rank(a) - rank(b))
}
