// What a running plugin tells its settings page about its config. The browser loads this too.
import { formatCount } from '../text.ts'
import type { NumberField } from './fields.ts'

/** The page gets the status as one more value of the form, under this key. */
export const STATUS_KEY = 'status'

export interface ConfigStatus {
  /** The profile's patch file, to which the form saves. */
  file?: string
  /** Why DSH has refused the config as it is written now. The plugin then runs on with the last one that was accepted. */
  refused: RefusedKey[]
  unused: UnusedValue[]
  /** Where funnel saves output. */
  spillFolder?: string
}

export interface RefusedKey {
  key: string
  /** Absent where no such key exists. */
  reason?: string
}

/** A value that is accepted, so that the plugin starts, but that cannot be used as it is. */
export interface UnusedValue {
  key: string
  why: keyof typeof WHY_UNUSED
  /** The number that is used instead, or the path that is in the way. */
  detail: string
}

/** The log and the English page say the same. */
export const WHY_UNUSED = {
  belowMaxChars: '{key} is below maxChars, so {detail} is used instead.',
  aboveLimit: '{key} is more than DSH sends in one result, so {detail} is used instead.',
  notAFolder: '{key} cannot be used, because {detail} is not a folder. Output goes to DSH’s temporary store instead.',
}

export function describeUnused({ key, why, detail }: UnusedValue): string {
  return WHY_UNUSED[why].replace(/\{(?:key|detail)\}/g, (name) => (name === '{key}' ? key : detail))
}

/** Empty where the number is used as it is. */
export function unusedNumber(key: string, value: unknown, { timesMaxChars, usedUpTo = Infinity }: NumberField, maxChars: number = 0): UnusedValue[] {
  if (typeof value !== 'number') return []
  if (timesMaxChars && value < maxChars) return [{ key, why: 'belowMaxChars', detail: formatCount(maxChars) }]
  return value > usedUpTo ? [{ key, why: 'aboveLimit', detail: formatCount(usedUpTo) }] : []
}
