import * as z from 'zod'

export const MAX_WINDOW = 100_000
const MIN_RESULT_CHARS = 300
const MAX_TIMER_MS = 2 ** 31 - 1

/** YAML gives null for a key with nothing after it. */
function setting(value: z.ZodNumber, byDefault: number): z.ZodType<number> {
  return z.preprocess((given) => given ?? undefined, value.default(byDefault))
}

const delayMs = z.int().positive().max(MAX_TIMER_MS)

export const Config = z.preprocess(
  (given) => given ?? {},
  z.strictObject({
    readWindowDefault: setting(z.int().min(0).max(MAX_WINDOW), 0),
    maxResultChars: setting(z.int().min(MIN_RESULT_CHARS, `must be at least ${MIN_RESULT_CHARS}, to leave room for a citation`), 8000),
    grepMaxBytes: setting(z.int().positive(), 2 ** 20),
    rgGraceMs: setting(delayMs, 5000),
    timeoutMs: setting(delayMs, 30_000),
  }),
)

export type Config = z.output<typeof Config>
