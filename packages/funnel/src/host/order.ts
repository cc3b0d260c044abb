// Cordis runs listeners in load order, which users do not control. Funnel's result must not depend on it.
import type { Context } from '@deepseek-ai/cordis'
import type { HostCap } from '@dsh-context/shared'

type Hook = Context['events']['_hooks'][string][number]

/** The host's own plugins that cap a result and save the rest. They have nothing to do once funnel has acted. */
const HOST_CAPS: ReadonlySet<string> = new Set(['spill-policy', 'tool-fs-search'])

/** Cordis has no other way to order listeners than its private list of them. */
export function canReorderHooks(ctx: Context): boolean {
  return Object.values(listsOf(ctx) ?? {}).some((hooks) => Array.isArray(hooks) && hooks.some((hook) => hook.ctx?.fiber === ctx.fiber))
}

/**
 * Puts funnel where every other plugin's guard sees the whole text and has its say before anything is saved:
 * innermost in `tools/execute`, and outermost but for the host's caps in `tools/post-execute`.
 */
export function reorderHooks(ctx: Context): void {
  const isOurs = (hook: Hook): boolean => hook.ctx.fiber === ctx.fiber
  const rank = (hook: Hook): number => (HOST_CAPS.has(hook.ctx.fiber.name) ? 0 : isOurs(hook) ? 1 : 2)
  listsOf(ctx)['tools/execute']?.sort((a, b) => Number(isOurs(a)) - Number(isOurs(b)))
  listsOf(ctx)['tools/post-execute']?.sort((a, b) => rank(a) - rank(b))
}

/** Undefined where the host does not cap results. */
export function hostCapOf(ctx: Context): HostCap | undefined {
  return listsOf(ctx)['tools/post-execute']?.find((hook) => hook.ctx.fiber.name === 'spill-policy')?.ctx.fiber.config
}

function listsOf(ctx: Context): Record<string, Hook[] | undefined> {
  // oxlint-disable-next-line no-underscore-dangle
  return ctx.events._hooks
}
