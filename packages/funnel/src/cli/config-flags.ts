// Flags that mirror config keys are validated by the plugin's own schema.
import { Config } from '../config.ts'
import { UsageError } from './subcommand.ts'

type Flags = Record<string, unknown>

/** `parseArgs` options for config keys that take a number. */
export function numberFlags(keys: readonly (keyof Config)[]): Record<string, { type: 'string' }> {
  return Object.fromEntries(keys.map((key) => [flagOf(key), { type: 'string' }]))
}

export function configFrom(flags: Flags, numberKeys: readonly (keyof Config)[], others: object = {}): Config {
  const parsed = Config.safeParse({ ...Object.fromEntries(numberKeys.map((key) => [key, wholeNumber(flags, flagOf(key))])), ...others })
  if (parsed.success) return parsed.data
  const { path, message } = parsed.error.issues[0]!
  throw new UsageError(`--${flagOf(String(path[0]))}: ${message}`)
}

export function wholeNumber(flags: Flags, flag: string): number | undefined {
  const text = flags[flag]
  if (typeof text !== 'string') return undefined
  if (!/^-?\d+$/.test(text.trim())) throw new UsageError(`--${flag} needs a whole number, but got '${text}'`)
  return Number(text)
}

function flagOf(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
}
