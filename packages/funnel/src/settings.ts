// Which of the config's values hold for one call, after its overrides by tool and by command.
import type { ShellCall } from '@dsh-context/shared/dsh/shells'
import { readCommand } from './command/index.ts'
import type { Config } from './config.ts'
import { FIELDS } from './fields.ts'
import { loadLibrary } from './libraries.ts'
import type { Limits } from './views/types.ts'

/** A glob sees no more of a command than this. */
const MAX_MATCHED_CHARS = 1000

/** The config as it applies to one call. `enabled` is undefined unless the user has set it. */
export interface Settings extends Limits {
  spill: boolean
  enabled?: boolean
}

/** Matching globs apply in the order written, then the tool's exact name, then the globs that match a shell's command. */
export function settingsFor(config: Config, toolName?: string, call?: ShellCall): Settings {
  const layers = [config, ...(toolName === undefined ? [] : toolOverrides(config, toolName)), ...(call ? commandOverrides(config, call) : [])]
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
    .filter(([key]) => isExact(key) || matchesGlob([toolName], key))
    .toSorted(([a], [b]) => Number(isExact(a)) - Number(isExact(b)))
    .map(([, override]) => override)
}

/** A glob may match the whole command or any program in it, so `terraform *` holds for `cd infra && timeout 600 terraform plan | tee log`. */
function commandOverrides({ commands }: Config, { command, dialect }: ShellCall): Override[] {
  const entries = Object.entries(commands)
  if (entries.length === 0) return []
  const texts = [command, ...readCommand(command, dialect).invocations]
  return entries.filter(([glob]) => matchesGlob(texts, glob)).map(([, override]) => override)
}

/** These are no paths, so a slash is a character like any other. */
function matchesGlob(texts: string[], glob: string): boolean {
  const plain = (given: string): string => given.slice(0, MAX_MATCHED_CHARS).trim().replace(/\s+/g, ' ').replaceAll('/', '∕')
  if (plain(glob) === '') return false
  const matches = loadLibrary('picomatch')(plain(glob), { nocase: true, dot: true, bash: true })
  return texts.some((text) => matches(plain(text)))
}
