import { SHELL_TOOLS } from '../calls.ts'
import { editorParcel, readParcel } from './file.ts'
import { plainParcel } from './plain.ts'
import { globParcel, grepParcel } from './search.ts'
import { captureOf, shellParcel } from './shell.ts'
import type { HostParcel, Received } from './types.ts'
import { webParcel } from './web.ts'

const UNWRAPPERS = new Map<string, (received: Received) => HostParcel | undefined>([
  ['read', readParcel],
  ['str_replace_editor', editorParcel],
  ['grep', grepParcel],
  ['glob', globParcel],
  ['web_fetch', webParcel],
  ['web_search', webParcel],
])

export function runsCommands(toolName: string): boolean {
  return SHELL_TOOLS.has(toolName) || toolName === 'job_output'
}

/** Takes a result apart. Undefined means that its envelope is not the expected one, and it must pass unchanged. */
export function parcelOf(received: Received): HostParcel | undefined {
  if (runsCommands(received.name)) return shellParcel(received, captureOf(received))
  return (UNWRAPPERS.get(received.name) ?? plainParcel)(received)
}
