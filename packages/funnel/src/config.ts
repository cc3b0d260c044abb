import picomatch from 'picomatch'
import * as z from 'zod'
import { DEFAULT_KEEP_PATTERNS, keepPatternProblem } from './views/keep-patterns.ts'
import { DEFAULT_HEAD_LINES, DEFAULT_TAIL_LINES } from './views/run/fill.ts'
import { pipelinesOf } from './text/shell.ts'
import type { Limits } from './views/types.ts'

const MIN_BUDGET_CHARS = 256
const MIN_LINE_CHARS = 20
const MAX_KEEP_PATTERNS = 100
const MAX_GLOB_CHARS = 200
/** A glob sees no more of a command than this. */
const MAX_MATCHED_CHARS = 1000
const DOCUMENT_FACTOR = 4
const SOURCE_FACTOR = 8

const budget = z.int().min(MIN_BUDGET_CHARS, `must be at least ${MIN_BUDGET_CHARS}, to leave room for the notice`)

const keepPattern = z.string().superRefine((source, ctx) => {
  const problem = keepPatternProblem(source)
  if (problem) ctx.addIssue({ code: 'custom', message: `the pattern ${problem}` })
})

/** A lone pattern needs no list, and an empty row of a list says nothing. */
const keepPatterns = z.preprocess(
  (given) => [given].flat().filter((row) => row !== null && row !== ''),
  z.array(keepPattern).max(MAX_KEEP_PATTERNS),
)

/** YAML gives null for a key with nothing after it, which means the same as leaving the key out. */
function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodPreprocess<z.ZodObject<Shape, z.core.$strict>> {
  return z.preprocess((given) => {
    if (typeof given !== 'object' || Array.isArray(given)) return given ?? {}
    return Object.fromEntries(Object.entries(given ?? {}).map(([key, value]) => [key, value ?? undefined]))
  }, z.strictObject(shape))
}

const viewKeys = {
  maxChars: budget.optional(),
  documentMaxChars: budget.optional(),
  sourceMaxChars: budget.optional(),
  keepHead: z.int().min(0).optional(),
  keepTail: z.int().min(0).optional(),
  keepPatterns: keepPatterns.optional(),
  maxLineChars: z.int().min(MIN_LINE_CHARS).optional(),
  spill: z.boolean().optional(),
}

const overrides = z.record(z.string().min(1).max(MAX_GLOB_CHARS), section({ enabled: z.boolean().optional(), ...viewKeys })).default({})

export const Config = section({
  ...viewKeys,
  maxChars: budget.default(4000),
  keepHead: viewKeys.keepHead.default(DEFAULT_HEAD_LINES),
  keepTail: viewKeys.keepTail.default(DEFAULT_TAIL_LINES),
  keepPatterns: keepPatterns.default([...DEFAULT_KEEP_PATTERNS]),
  maxLineChars: viewKeys.maxLineChars.default(1000),
  spill: z.boolean().default(true),
  spillDir: z.string().trim().transform((path) => path || undefined).optional(),
  spillMaxBytes: z.int().positive().default(2 ** 30),
  spillMaxDays: z.number().positive().default(30),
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
  const { maxChars, documentMaxChars = DOCUMENT_FACTOR * maxChars, sourceMaxChars = SOURCE_FACTOR * maxChars } = merged as Config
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
  return plain(glob) !== '' && picomatch.isMatch(plain(text), plain(glob), { nocase: true, dot: true, bash: true })
}
