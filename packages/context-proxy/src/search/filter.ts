import { type Surface, surfaceAt, TEXT_TYPES } from '../history/entry.ts'
import type { Admits } from '../history/match.ts'

export interface Filters {
  types?: string[]
  surface?: Surface[]
  from?: number
  to?: number
  tool?: string
}

export function filterOf({ types, surface, from = 0, to = Infinity, tool }: Filters, asOf: number): Admits {
  if (from > to) throw new Error(`from (${from}) is after to (${to}). Swap them.`)
  const wantedTypes = types && typesNamed(types)
  const wantedTool = tool?.toLowerCase()
  return (entry) =>
    entry.tick <= asOf &&
    entry.seq >= from &&
    entry.seq <= to &&
    (!wantedTypes || wantedTypes.includes(entry.type)) &&
    (!surface || surface.includes(surfaceAt(entry, asOf))) &&
    (!wantedTool || entry.tool?.toLowerCase() === wantedTool)
}

export function hasFilter({ types, surface, from, to, tool }: Filters): boolean {
  return [types, surface, from, to, tool].some((filter) => filter !== undefined)
}

/** A type can also be named by either half (`user`, `result`), with another separator (`tool_call`), or as newer hosts do (`tool/ptc-dispatch`). */
function typesNamed(names: string[]): string[] {
  const spelt = names.map((name) => name.toLowerCase().replace(/[_.]/, '/').replace('ptc-', 'code-'))
  const types = TEXT_TYPES.filter((type) => [type, ...type.split('/')].some((name) => spelt.includes(name)))
  if (types.length === 0) throw new Error(`No event of those types has text. Use any of ${TEXT_TYPES.join(', ')}.`)
  return types
}
