// DSH announces no reload, so this plugin leaves a marker once another one runs with a given config.
import { writeFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'

export interface EditWatchConfig {
  id: string
  config: object
  marker: string
}

/** Cordis's `FiberState.ACTIVE`. */
const ACTIVE = 2

export const name = 'edit-watch'

export function apply(ctx: Context, { id, config, marker }: EditWatchConfig): void {
  ctx.on('internal/status', (fiber) => {
    if (fiber.name !== id || fiber.state !== ACTIVE) return
    // A key of the settings form is read through `get`.
    if (Object.entries(config).every(([key, value]) => (fiber.config?.[key]?.get?.() ?? fiber.config?.[key]) === value)) writeFileSync(marker, '')
  })
}
