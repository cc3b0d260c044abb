// Runs once before the test workers start, and they inherit its environment.
import { copyFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { isHiddenBySandbox } from './host.ts'
import { scratchFolder, scratchRoot } from './scratch.ts'

export function setup(): void {
  // Every boot of a host compiles the same thousand modules.
  process.env.NODE_COMPILE_CACHE = join(scratchRoot(), 'compiled')
  // The workspace's Node lies in the clone. Scripted commands that run `node` must get that version wherever the clone is.
  if (!isHiddenBySandbox(process.execPath)) return
  const bin = scratchFolder('bin')
  copyFileSync(process.execPath, join(bin, 'node'))
  process.env.PATH = bin + delimiter + process.env.PATH
}
