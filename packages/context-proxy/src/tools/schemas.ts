// What the tools' schemas share. A schema names the plain type, but an argument also accepts near misses, such as "5" for 5.
import type { JsonSchemaNode } from '@deepseek-ai/dsh-tools'
import * as z from 'zod/mini'
import type { Matches } from '../paging/matches.ts'

const MAX_PATTERN_CHARS = 2000
const MAX_PATH_CHARS = 4096
const MAX_LIST_ITEMS = 50

/** Text to look for, whose spaces matter. */
export const needle = lenient(asString, z.string().check(z.maxLength(MAX_PATTERN_CHARS, `is over ${MAX_PATTERN_CHARS} characters; use a part`)))

export const word = lenient(asString, z.string().check(z.trim(), z.maxLength(MAX_PATH_CHARS)))

export const flag = lenient((given) => ({ true: true, false: false })[String(given).toLowerCase()] ?? given, z.boolean())

export const nextPage = optional(word, "The last page's next")

export function integer(min: number, max: number = Number.MAX_SAFE_INTEGER): z.ZodMiniType<number> {
  const number = z.int().check(z.gte(min, `must be at least ${min}`), z.lte(max, `must be at most ${max}`))
  return lenient((given) => (typeof given === 'string' && given.trim() ? Number(given) : given), number)
}

/** A list, also from one value, from values between commas, or from a list written as JSON text. */
export function listOf<Item>(item: z.ZodMiniType<Item>): z.ZodMiniType<Item[]> {
  return lenient((given) => (typeof given === 'string' ? (given.match(/[^\s,|"'[\]]+/g) ?? []) : given), z.array(item).check(z.maxLength(MAX_LIST_ITEMS)))
}

export function optional<Value>(schema: z.ZodMiniType<Value>, description?: string): z.ZodMiniOptional<z.ZodMiniType<Value>> {
  return description ? z.optional(schema).check(z.describe(description)) : z.optional(schema)
}

/** The result of a search, with any keys of the tool's own. */
export function matchesSchema<Match>(match: z.ZodMiniType<Match>, ownKeys: object = {}): z.ZodMiniType<Matches<Match>> {
  return z.object({
    matches: z.array(match),
    total: z.int(),
    totalIsLowerBound: z.optional(z.boolean()),
    next: z.optional(z.string()),
    note: z.optional(z.string()),
    ...ownKeys,
  })
}

/** Models send null, an empty string or an empty list for an argument that they mean to leave out. */
export function withoutBlanks(given: unknown): unknown {
  if (typeof given !== 'object' || Array.isArray(given)) return given ?? {}
  return Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null && value !== '' && !isEmptyList(value)))
}

export function parseArguments<Args>(schema: z.ZodMiniObject & z.ZodMiniType<Args>, given: unknown): Args {
  const parsed = schema.safeParse(given, { error: ({ input }) => (input === undefined ? 'is required' : undefined) })
  if (parsed.success) return parsed.data as Args
  const problems = parsed.error.issues.slice(0, 3).map(({ path, message }) => [...path.slice(0, 1), message.slice(0, 200)].join(': '))
  throw new Error(`${problems.join('; ')}. Call again with that fixed. The arguments are ${Object.keys(schema.shape).join(', ')}.`)
}

/** zod's JSON Schema, in the subset that the host accepts for outputs and can turn into types for programs. */
export function jsonSchemaOf(schema: z.ZodMiniType): JsonSchemaNode {
  return narrow(z.toJSONSchema(schema) as JsonSchemaNode)
}

function narrow({ type, description, enum: values, items, properties, required }: JsonSchemaNode): JsonSchemaNode {
  return {
    type,
    ...(values && { enum: values }),
    ...(items && type === 'array' && { items: narrow(items) }),
    ...(description && { description }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([key, property]) => [key, narrow(property)])),
      ...(required && { required }),
      additionalProperties: false,
    }),
  }
}

function lenient<Value>(mend: (given: unknown) => unknown, schema: z.ZodMiniType<Value>): z.ZodMiniType<Value> {
  return z.pipe(z.transform(mend), schema)
}

function asString(given: unknown): unknown {
  const value = Array.isArray(given) && given.length === 1 ? given[0] : given
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0
}
