import { numberSchema, numberWithDefault, section } from '@dsh-context/shared/config/schema'
import * as z from 'zod/mini'
import { FIELDS, MAX_TIMER_MS } from './fields.ts'

export const Config = section({
  readWindowDefault: numberWithDefault(FIELDS.readWindowDefault),
  maxResultChars: z.optional(numberSchema(FIELDS.maxResultChars)),
  grepMaxBytes: numberWithDefault({ default: 2 ** 20 }),
  rgGraceMs: numberWithDefault({ max: MAX_TIMER_MS, default: 5000 }),
  timeoutMs: numberWithDefault(FIELDS.timeoutMs),
  recapAfterCompaction: z.prefault(z.boolean(), FIELDS.recapAfterCompaction.default),
})

export type Config = z.output<typeof Config>
