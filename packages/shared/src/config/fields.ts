// How a plugin states a config key that its settings form shows. The browser loads this too, so it knows nothing of zod.

export interface NumberField {
  /** Absent where the plugin works the value out. */
  default?: number
  /** The default is this many times funnel's `maxChars`, and a number below `maxChars` works as `maxChars`. */
  timesMaxChars?: number
  /** Without it, the number must be above 0. */
  min?: number
  whyMin?: string
  max?: number
  /** A larger number is accepted, but works as this one. */
  usedUpTo?: number
  allowsFraction?: boolean
  /** What a 1 in the form stands for, such as a MiB of a key in bytes. */
  formUnit?: number
}

export interface SwitchField {
  isSwitch: true
  default: boolean
}

export type ConfigFields = Record<string, NumberField | SwitchField>

export function isWithinBounds(value: number, { min, max = Number.MAX_SAFE_INTEGER, allowsFraction }: NumberField): boolean {
  return (allowsFraction || Number.isInteger(value)) && (min === undefined ? value > 0 : value >= min) && value <= max
}
