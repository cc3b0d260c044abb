import { numberSchema, numberWithDefault, section } from '@dsh-context/shared/config/schema'
import * as z from 'zod/mini'
import { FIELDS } from './fields.ts'
import { loadLibrary } from './libraries.ts'
import { pipelinesOf } from './text/shell.ts'
import { DEFAULT_KEEP_PATTERNS, keepPatternProblem } from './views/keep-patterns.ts'
import type { Limits } from './views/types.ts'

const MAX_KEEP_PATTERNS = 100
const MAX_GLOB_CHARS = 200
/** A glob sees no more of a command than this. */
const MAX_MATCHED_CHARS = 1000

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
  spill: z.prefault(z.boolean(), FIELDS.spill.default),
  spillDir: z.optional(z.pipe(z.string(), z.transform((path) => path.trim() || undefined))),
  spillMaxBytes: numberWithDefault(FIELDS.spillMaxBytes),
  spillMaxDays: numberWithDefault(FIELDS.spillMaxDays),
  tools: overrides,
  commands: overrides,
})

export type Config = z.output<typeof Config>

/** The config as it applies to one call. `enabled` is undefined unless the user has set it. */
export interface Settings extends Limits {
  spill: boolean
  enabled?: boolean
}

/** Matching globs apply in the order written, then the tool's exact name, then the globs that match a shell's command. */
export function settingsFor(config: Config, toolName?: string, command?: string): Settings {
  const layers = [config, ...(toolName === undefined ? [] : toolOverrides(config, toolName)), ...(command === undefined ? [] : commandOverrides(config, command))]
  const merged: Partial<Settings> = {}
  for (const layer of layers) {
    if (layer !== config && layer.maxChars !== undefined) merged.documentMaxChars = merged.sourceMaxChars = layer.maxChars
    Object.assign(merged, Object.fromEntries(Object.entries(layer).filter(([, value]) => value !== undefined)))
  }
  const { maxChars } = merged as Config
  const { documentMaxChars = FIELDS.documentMaxChars.timesMaxChars * maxChars, sourceMaxChars = FIELDS.sourceMaxChars.timesMaxChars * maxChars } = merged
  return { ...(merged as Settings), documentMaxChars: Math.max(maxChars, documentMaxChars), sourceMaxChars: Math.max(maxChars, sourceMaxChars) }
}

type Override = Config['tools'][string]

function toolOverrides({ tools }: Config, toolName: string): Override[] {
  const isExact = (key: string): boolean => key.toLowerCase() === toolName.toLowerCase()
  return Object.entries(tools)
    .filter(([key]) => isExact(key) || matchesGlob(toolName, key))
    .toSorted(([a], [b]) => Number(isExact(a)) - Number(isExact(b)))
    .map(([, override]) => override)
}

/** A glob may match the whole command or any program in it, so `terraform *` holds for `cd infra && TF_LOG=1 terraform plan | tee log`. */
function commandOverrides({ commands }: Config, command: string): Override[] {
  const entries = Object.entries(commands)
  if (entries.length === 0) return []
  const programs = pipelinesOf(command).flat().map(({ words }) => words.slice(words.findIndex((word) => !/^\w+=/.test(word))).join(' '))
  return entries.filter(([glob]) => [command, ...programs].some((text) => matchesGlob(text, glob))).map(([, override]) => override)
}

/** These are no paths, so a slash is a character like any other. */
function matchesGlob(text: string, glob: string): boolean {
  const plain = (given: string): string => given.slice(0, MAX_MATCHED_CHARS).trim().replace(/\s+/g, ' ').replaceAll('/', '∕')
  return plain(glob) !== '' && loadLibrary('picomatch').isMatch(plain(text), plain(glob), { nocase: true, dot: true, bash: true })
}
