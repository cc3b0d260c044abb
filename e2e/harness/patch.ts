import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { scratchFolder } from './scratch.ts'

/** A patch row that loads the plugin in `file`. */
export function insertPlugin(id: string, file: string, config: object = {}): object {
  return { insert: [{ id, name: pathToFileURL(file).href, config }] }
}

/** A file for `--patch`. */
export function patchFile(rows: object[]): string {
  return join(scratchFolder('patch', { 'patch.yml': JSON.stringify(rows) }), 'patch.yml')
}
