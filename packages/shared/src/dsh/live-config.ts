// DSH 0.2 offers a settings form only for the "volatile" fields of a schemastery schema. It saves those into the running
// plugin, with no reload. Older hosts only validate, and reload on any change.
import Schema from 'schemastery'
import type * as z from 'zod/mini'
import type { ConfigFields } from '../config/fields.ts'

interface VolatileValue {
  get(): unknown
}

/** What a plugin exports as `Config`: `schema` validates, and schemastery describes `fields` to the host. */
export function configForHost(schema: z.ZodMiniType<object>, fields: ConfigFields): object {
  const volatile = Object.entries(fields).map(([key, field]) => [key, ('isSwitch' in field ? Schema.boolean() : Schema.number()).volatile()])
  const described = Schema.object(Object.fromEntries(volatile))
  function validate(given: unknown): object {
    const { data, error } = schema.safeParse(given)
    return error ? { issues: error.issues } : { value: described(data) }
  }
  return Object.defineProperty(described, '~standard', { value: { ...described['~standard'], validate } })
}

/** The config that the host gave to `apply`, with each volatile value as a getter of its latest value. Read them when you use them. */
export function liveConfig<Config extends object>(given: Config, fields: ConfigFields): Config {
  const config = { ...given }
  for (const key of Object.keys(fields)) {
    const value = Reflect.get(given, key) as Partial<VolatileValue> | undefined
    if (value?.get) Object.defineProperty(config, key, { enumerable: true, get: value.get })
  }
  return config
}
