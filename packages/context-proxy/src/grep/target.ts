import { parseCitation } from '@dsh-context/shared'
import type { Call } from '../call.ts'
import { readScope, type Scope } from '../history/scope.ts'
import { requireSpill } from '../spills/access.ts'
import type { Ripgrep } from './ripgrep.ts'
import { listSources, openSpills, type Source } from './sources.ts'

/** What one call of context_grep searches. */
export type Target = Scope & { sources: Source[] }

export async function oneSpill(call: Call, path: string, session: string | undefined, ripgrep: Ripgrep | string): Promise<Target> {
  const cited = parseCitation(path)
  const spill = await requireSpill(call, 'path' in cited ? cited.path : path, session)
  if (typeof ripgrep === 'string') throw new Error(`The spill cannot be searched: ${ripgrep}. Read its lines with context_slice.`)
  const isRange = 'path' in cited && cited.first < cited.last && cited.last < Number.MAX_SAFE_INTEGER
  const notes = isRange ? ['The whole file was searched, not only those lines.'] : []
  return { entries: [], sources: [{ spill, position: [], group: spill, rank: 0 }], asOf: 0, notes, partial: false }
}

export async function everything(call: Call, session: string | undefined, pinned: number | undefined, ripgrep: Ripgrep | string): Promise<Target> {
  const { entries, asOf, notes, partial } = await readScope(call, session, pinned)
  const sources = await listSources(entries, asOf, call.yieldIfBusy)
  if (typeof ripgrep === 'string') {
    notes.push(`Spill files were not searched, and the pattern was taken literally: ${ripgrep}.`)
    return { entries, sources, asOf, notes, partial: partial || sources.some(({ path }) => path) }
  }
  const lost = await openSpills(call, sources)
  if (lost > 0) notes.push(`Not searched: ${lost} spill ${lost === 1 ? 'file that is' : 'files that are'} gone (expired or deleted).`)
  else if (!sources.some(({ spill }) => spill)) notes.push('No spill files: only the conversation was searched.')
  return { entries, sources, asOf, notes, partial }
}
