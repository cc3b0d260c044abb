import { cpSync } from 'node:fs'
import { join } from 'node:path'

export const SAMPLE_TESTS = 'node --test'

/** Puts the sample project, bugs and all, into `folder`. */
export function copySample(folder: string): string {
  cpSync(join(import.meta.dirname, 'project'), folder, { recursive: true })
  return folder
}
