import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import type { EditWatchConfig } from './edit-watch-plugin.ts'
import { userPatchPath } from './home.ts'
import { host } from './host.ts'
import { insertPlugin } from './patch.ts'

/** From 0.2 the headless profile reloads nothing unless told to. */
export const LIVE_RELOAD: object[] = host.since('0.2.0') ? [{ id: 'hmr', disabled: false }] : []

export interface LiveEdit {
  /** Renaming `staged` to `target` makes the edit. */
  staged: string
  target: string
  /** A file that appears once the plugin runs with the new config, given that DSH was started with `patchRow`. */
  marker: string
  patchRow: object
  applied(): Promise<void>
}

/**
 * Prepares a change of one plugin's config while DSH runs. It goes in by a rename, since DSH can lose a write in place:
 * it may read the file while that is still empty, and then ignores changes for 50 ms.
 */
export function stageEdit(home: string, id: string, config: object): LiveEdit {
  const staged = join(home, 'staged.yml')
  const marker = join(home, 'edit-applied')
  writeFileSync(staged, JSON.stringify([{ id, config }]))
  const watch: EditWatchConfig = { id, config, marker }
  return {
    staged,
    target: userPatchPath(home),
    marker,
    patchRow: insertPlugin('edit-watch', join(import.meta.dirname, 'edit-watch-plugin.ts'), watch),
    async applied(): Promise<void> {
      const signal = AbortSignal.timeout(60_000)
      while (!existsSync(marker)) await setTimeout(20, undefined, { signal })
    },
  }
}
