// DSH 0.2 offers a settings form only for the "volatile" fields of a schemastery schema, and saves those into the running
// plugin with no reload. It reads that schema as data, so the data is written out here: the library itself would add a sixth
// to what the plugins cost the host's start. Older hosts only validate, and reload on any change.
import type * as z from 'zod/mini'
import type { ConfigFields } from '../config/fields.ts'
import { STATUS_KEY } from '../config/status.ts'
import type { StatusValue } from './config-status.ts'

/** The host knows a volatile value by this key, and saves through it. */
const WRITE = Symbol.for('cosmokit.volatile.write')

interface VolatileValue {
  get(): unknown
  [WRITE](value: unknown): void
}

function volatileValue(first: unknown): VolatileValue {
  let value = first
  return { get: () => value, [WRITE]: (saved) => void (value = saved) }
}

/** The host changes what `toJSON` gives it, so that is a copy. */
function schemaNode(node: { type: string; meta: object; dict?: object }): object {
  return { ...node, toJSON: (): unknown => JSON.parse(JSON.stringify(node)) }
}

/** What a plugin exports as `Config`: `schema` validates, and `fields` are described to the host. */
export function configForHost(schema: z.ZodMiniType<Record<string, unknown>>, fields: ConfigFields): object {
  const eachField = (make: (key: string) => unknown): object => Object.fromEntries(Object.keys(fields).map((key) => [key, make(key)]))
  function validate(given: unknown): object {
    const { data, error } = schema.safeParse(given)
    const status: StatusValue & VolatileValue = { schema, get: () => undefined, [WRITE]: () => {} }
    return error ? { issues: error.issues } : { value: { ...data, ...eachField((key) => volatileValue(data[key])), [STATUS_KEY]: status } }
  }
  const volatile = (type: string): object => schemaNode({ type, meta: { volatile: true } })
  const dict = { ...eachField((key) => volatile('isSwitch' in fields[key]! ? 'boolean' : 'number')), [STATUS_KEY]: volatile('any') }
  return { ...schemaNode({ type: 'object', meta: { default: {} }, dict }), '~standard': { version: 1, vendor: 'schemastery', validate } }
}

/** The config that the host gave to `apply`, with each volatile value as a getter of its latest value. Read them when you use them. */
export function liveConfig<Config extends object>(given: Config, fields: ConfigFields): Config {
  const config = { ...given }
  Reflect.deleteProperty(config, STATUS_KEY)
  for (const key of Object.keys(fields)) {
    const value = Reflect.get(given, key) as Partial<VolatileValue> | undefined
    if (value?.get) Object.defineProperty(config, key, { enumerable: true, get: value.get })
  }
  return config
}
