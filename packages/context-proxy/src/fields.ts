// The defaults and bounds of the keys in the settings form. The schema in config.ts is made from these too.
import type { ConfigFields } from '@dsh-context/shared/config/fields'

export const MAX_WINDOW = 100_000
/** The host cuts the middle out of a longer result. */
export const MAX_RESULT_BYTES = 50_000
export const MAX_TIMER_MS = 2 ** 31 - 1

export const FIELDS = {
  maxResultChars: { min: 300, whyMin: 'to leave room for a citation', usedUpTo: MAX_RESULT_BYTES },
  readWindowDefault: { min: 0, max: MAX_WINDOW, default: 0 },
  timeoutMs: { max: MAX_TIMER_MS, default: 30_000 },
  recapAfterCompaction: { isSwitch: true, default: false },
} satisfies ConfigFields
