// Pieces of both plugins' config schemas. `zod/mini` loads in a third of the time, but has no messages until it is given some.
import { en } from 'zod/locales'
import * as z from 'zod/mini'
import type { NumberField } from './fields.ts'

z.config(en())

export function numberSchema({ min, whyMin, max, allowsFraction }: NumberField): z.ZodMiniType<number, number> {
  const lower = min === undefined ? z.positive() : z.minimum(min, whyMin && `must be at least ${min}, ${whyMin}`)
  return (allowsFraction ? z.number() : z.int()).check(lower, ...(max === undefined ? [] : [z.maximum(max)]))
}

export function numberWithDefault(field: NumberField & { default: number }): z.ZodMiniPrefault<z.ZodMiniType<number, number>> {
  return z.prefault(numberSchema(field), field.default)
}

type Section<Shape extends z.core.$ZodShape> = z.ZodMiniPipe<z.ZodMiniTransform<unknown, unknown>, z.ZodMiniObject<Shape, z.core.$strict>>

/** YAML gives null for a key with nothing after it, which means the same as leaving the key out. */
export function section<Shape extends z.core.$ZodShape>(shape: Shape): Section<Shape> {
  function withoutNulls(given: unknown): unknown {
    if (typeof given !== 'object' || Array.isArray(given)) return given ?? {}
    return Object.fromEntries(Object.entries(given ?? {}).map(([key, value]) => [key, value ?? undefined]))
  }
  return z.pipe(z.transform(withoutNulls), z.strictObject(shape))
}
