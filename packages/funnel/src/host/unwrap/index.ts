import { runsCommands } from '@dsh-context/shared/dsh/shells'
import { unwrapEditor, unwrapRead } from './file.ts'
import { unwrapPlain } from './plain.ts'
import { unwrapGlob, unwrapGrep } from './search.ts'
import { captureOf, unwrapShell } from './shell.ts'
import type { UnwrappedResult, Received } from './types.ts'
import { unwrapWeb } from './web.ts'

const UNWRAPPERS = new Map<string, (received: Received) => UnwrappedResult | undefined>([
  ['read', unwrapRead],
  ['str_replace_editor', unwrapEditor],
  ['grep', unwrapGrep],
  ['glob', unwrapGlob],
  ['web_fetch', unwrapWeb],
  ['web_search', unwrapWeb],
])

/** Takes a result apart. Undefined means that its envelope is not the expected one, and it must pass unchanged. */
export function unwrap(received: Received): UnwrappedResult | undefined {
  if (runsCommands(received.name)) return unwrapShell(received, captureOf(received))
  return (UNWRAPPERS.get(received.name) ?? unwrapPlain)(received)
}
