import { numberSchema, numberWithDefault, section } from '@dsh-context/shared/config/schema'
import * as z from 'zod/mini'
import { FIELDS } from './fields.ts'
import { DEFAULT_KEEP_PATTERNS, keepPatternProblem } from './views/keep-patterns.ts'

const MAX_KEEP_PATTERNS = 100
const MAX_GLOB_CHARS = 200

const keepPattern = z.string().check(
  z.superRefine((source, ctx) => {
    const problem = keepPatternProblem(source)
    if (problem) ctx.addIssue({ code: 'custom', message: `the pattern ${problem}` })
  }),
)

/** A lone pattern needs no list, and an empty row of a list says nothing. */
const keepPatterns = z.pipe(
  z.transform((given: unknown): unknown => [given].flat().filter((row) => row !== null && row !== '')),
  z.array(keepPattern).check(z.maxLength(MAX_KEEP_PATTERNS)),
)

const viewKeys = {
  maxChars: z.optional(numberSchema(FIELDS.maxChars)),
  documentMaxChars: z.optional(numberSchema(FIELDS.documentMaxChars)),
  sourceMaxChars: z.optional(numberSchema(FIELDS.sourceMaxChars)),
  keepHead: z.optional(numberSchema(FIELDS.keepHead)),
  keepTail: z.optional(numberSchema(FIELDS.keepTail)),
  keepPatterns: z.optional(keepPatterns),
  maxLineChars: z.optional(numberSchema(FIELDS.maxLineChars)),
  numberEvery: z.optional(numberSchema(FIELDS.numberEvery)),
  spill: z.optional(z.boolean()),
}

const globKey = z.string().check(z.minLength(1), z.maxLength(MAX_GLOB_CHARS))
const overrides = z.prefault(z.record(globKey, section({ enabled: z.optional(z.boolean()), ...viewKeys })), {})

export const Config = section({
  ...viewKeys,
  maxChars: numberWithDefault(FIELDS.maxChars),
  keepHead: numberWithDefault(FIELDS.keepHead),
  keepTail: numberWithDefault(FIELDS.keepTail),
  keepPatterns: z.pipe(z.optional(keepPatterns), z.transform((own) => own ?? [...DEFAULT_KEEP_PATTERNS])),
  maxLineChars: numberWithDefault(FIELDS.maxLineChars),
  numberEvery: numberWithDefault(FIELDS.numberEvery),
  spill: z.prefault(z.boolean(), FIELDS.spill.default),
  spillDir: z.optional(z.pipe(z.string(), z.transform((path) => path.trim() || undefined))),
  spillMaxBytes: numberWithDefault(FIELDS.spillMaxBytes),
  spillMaxDays: numberWithDefault(FIELDS.spillMaxDays),
  tools: overrides,
  commands: overrides,
})

export type Config = z.output<typeof Config>
