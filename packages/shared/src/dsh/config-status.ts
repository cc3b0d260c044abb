// DSH goes on calling a plugin "Running" after it has refused an edit of its config, and its form knows only the form's own keys.
// So each plugin reports on its config itself: to the log, and to its page through a value of the form that is never saved.
import type { Context } from '@deepseek-ai/cordis'
import type * as z from 'zod/mini'
import { type ConfigStatus, describeUnused, type RefusedKey, STATUS_KEY } from '../config/status.ts'
import { serviceLookup } from './services.ts'

/** What only the plugin knows. */
export type OwnStatus = Pick<ConfigStatus, 'unused' | 'spillFolder'>

/** The host calls `get` whenever a page asks for the form. */
export interface StatusValue {
  schema: z.ZodMiniType
  get(): ConfigStatus | undefined
}

interface Loaded {
  fiber: { name: string; entry?: { options: { config?: unknown } } }
  on(event: 'loader/volatile-update', listener: () => void): unknown
}

/** `given` is the config that the host gave to `apply`. */
export function reportConfig(ctx: Context, given: object, ownStatus: () => OwnStatus): void {
  const loaded = ctx as unknown as Loaded
  const service = serviceLookup<{ settings: { documentPath?: string } }>(ctx)
  const value = Reflect.get(given, STATUS_KEY) as StatusValue | undefined
  if (value) value.get = () => ({ file: service('settings')?.documentPath, refused: refusedKeys(value.schema, loaded.fiber.entry?.options.config), ...ownStatus() })

  function warn(): void {
    for (const unused of ownStatus().unused) ctx.logger.warn('%s: %s', loaded.fiber.name, describeUnused(unused))
  }
  warn()
  loaded.on('loader/volatile-update', warn)
}

export function refusedKeys(schema: z.ZodMiniType, written: unknown): RefusedKey[] {
  return (schema.safeParse(written, { reportInput: true }).error?.issues ?? []).flatMap((issue) => {
    if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => ({ key: [...issue.path, key].join('.') }))
    // A `!!js` expression is still its source here. The host works it out before it validates.
    return '__jsExpr' in Object(issue.input) ? [] : [{ key: issue.path.join('.') || 'config', reason: issue.message }]
  })
}
