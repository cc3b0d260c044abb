import * as z from 'zod'
import { withoutBlanks } from './tools/arguments.ts'

export const MAX_WINDOW = 100_000
const MIN_RESULT_CHARS = 300
const MAX_TIMER_MS = 2 ** 31 - 1

const delayMs = z.int().positive().max(MAX_TIMER_MS)

export const Config = z.preprocess(
  withoutBlanks,
  z.strictObject({
    readWindowDefault: z.int().min(0).max(MAX_WINDOW).default(0),
    maxResultChars: z.int().min(MIN_RESULT_CHARS, `must be at least ${MIN_RESULT_CHARS}, to leave room for a citation`).default(8000),
    grepMaxBytes: z.int().positive().default(2 ** 20),
    rgGraceMs: delayMs.default(5000),
    timeoutMs: delayMs.default(30_000),
  }),
)

export type Config = z.output<typeof Config>
