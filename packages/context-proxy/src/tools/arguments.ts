// Argument schemas that accept what a model plausibly sends, and show it only the plain form.
import * as z from 'zod'

const MAX_PATTERN_CHARS = 2000
const MAX_PATH_CHARS = 4096

/** Models send null, an empty string or an empty list for an argument that they mean to leave out. */
export function withoutBlanks(given: unknown): unknown {
  if (typeof given !== 'object' || Array.isArray(given)) return given ?? {}
  return Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null && value !== '' && !isEmptyList(value)))
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0
}

function asString(given: unknown): unknown {
  const value = Array.isArray(given) && given.length === 1 ? given[0] : given
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value
}

/** Text to look for, whose spaces matter. */
export const needle = z.preprocess(asString, z.string().max(MAX_PATTERN_CHARS, `is over ${MAX_PATTERN_CHARS} characters; use a part`))

export const word = z.preprocess(asString, z.string().trim().max(MAX_PATH_CHARS))

export const nextPage = word.optional().describe("The last page's next")

export const flag = z.preprocess((given) => ({ true: true, false: false })[String(given).toLowerCase()] ?? given, z.boolean())

export function integer(min: number, max: number = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const number = z.int().min(min, `must be at least ${min}`).max(max, `must be at most ${max}`)
  return z.preprocess((given) => (typeof given === 'string' && given.trim() ? Number(given) : given), number)
}

/** A list, also from one value, from values between commas, or from a list written as JSON text. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((given) => (typeof given === 'string' ? (given.match(/[^\s,|"'[\]]+/g) ?? []) : given), z.array(item).max(50))
}

export function parseArguments<Args>(schema: z.ZodObject & z.ZodType<Args>, given: unknown): Args {
  const parsed = schema.safeParse(given, { error: ({ input }) => (input === undefined ? 'is required' : undefined) })
  if (parsed.success) return parsed.data as Args
  const problems = parsed.error.issues.slice(0, 3).map(({ path, message }) => [...path.slice(0, 1), message.slice(0, 200)].join(': '))
  throw new Error(`${problems.join('; ')}. Call again with that fixed. The arguments are ${Object.keys(schema.shape).join(', ')}.`)
}
