// The defaults and bounds of the numbers and switches. The schema in config.ts and the settings form are both made from these.
import type { ConfigFields } from '@dsh-context/shared/config/fields'

const BUDGET = { min: 256, whyMin: 'to leave room for the notice' }

export const FIELDS = {
  maxChars: { ...BUDGET, default: 4000 },
  documentMaxChars: { ...BUDGET, timesMaxChars: 4 },
  sourceMaxChars: { ...BUDGET, timesMaxChars: 8 },
  keepHead: { min: 0, default: 15 },
  keepTail: { min: 0, default: 25 },
  maxLineChars: { min: 20, default: 1000 },
  numberEvery: { min: 1, default: 10 },
  spill: { isSwitch: true, default: true },
  spillMaxBytes: { default: 2 ** 30, formUnit: 2 ** 20 },
  spillMaxDays: { default: 30, allowsFraction: true },
} satisfies ConfigFields
