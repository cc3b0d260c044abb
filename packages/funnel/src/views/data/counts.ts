import { groupBy } from '@dsh-context/shared'
import { detach } from '../../text/lines.ts'
import { ownRow } from '../../text/notes.ts'
import { renderRows } from '../../text/rows.ts'
import type { NoteRow } from '../types.ts'
import { depthOf, folderOf, NO_PATH } from './paths.ts'

/** How many lines have a path, and the first that does. */
interface PathCount {
  path: string
  count: number
  line: number
}

/** Past this many paths, they are merged into their folders. */
const MAX_PATHS = 4096
const MAX_DEPTH = 32
/** The share of the room that folders may take before their files are named. */
const FOLDER_SHARE = 0.6
const MORE = '…'

const sumOf = (counts: readonly PathCount[]): number => counts.reduce((sum, { count }) => sum + count, 0)
const deepest = (counts: readonly PathCount[]): number => Math.min(MAX_DEPTH, Math.max(0, ...counts.map(({ path }) => depthOf(path))))
const byFolder = (counts: readonly PathCount[], depth: number): Map<string, PathCount[]> => groupBy(counts, ({ path }) => folderOf(path, depth))
/** The folders that lead to a path, then the path itself. */
const lineage = (path: string): string[] => [...Array.from({ length: depthOf(path) }, (_, depth) => folderOf(path, depth + 1)), path]

/** Exact counts of hits by file, or of entries by folder, in bounded memory. */
export class PathCounts {
  #counts = new Map<string, PathCount>()
  #depth = Infinity
  #latest: { path: string; counted: PathCount } | undefined
  readonly #lastQuotableLine: number
  readonly #quotable = new Map<string, number>()

  constructor(lastQuotableLine = Infinity) {
    this.#lastQuotableLine = lastQuotableLine
  }

  add(path: string, line: number): void {
    if (path === this.#latest?.path) return void this.#latest.counted.count++
    if (line <= this.#lastQuotableLine && this.#lastQuotableLine < Infinity) for (const each of lineage(path)) this.#quotable.set(each, line)
    // A name that no guard has seen may not be shown, so its line counts towards the nearest folder that was seen.
    const named = line <= this.#lastQuotableLine ? path : (lineage(path).findLast((each) => this.#quotable.has(each)) ?? NO_PATH)
    const key = this.#keyOf(named)
    if (!this.#counts.has(key)) this.#counts.set(detach(key), { path: detach(key), count: 0, line: this.#quotable.get(named) ?? line })
    this.#latest = { path, counted: this.#counts.get(key)! }
    this.#latest.counted.count++
    while (this.#counts.size > MAX_PATHS) {
      const all = [...this.#counts.values()]
      this.#depth = this.#depth === Infinity ? deepest(all) : this.#depth - 1
      this.#counts = new Map([...byFolder(all, this.#depth)].map(([folder, inside]) => [folder, { path: folder, count: sumOf(inside), line: inside[0]!.line }]))
      this.#latest = undefined
    }
  }

  /** What remains when one is taken off for each of `paths`. */
  without(paths: readonly string[]): { total: number; rows(roomChars: number): NoteRow[] } {
    const taken = groupBy(paths, (path) => this.#keyOf(path))
    const rest = [...this.#counts.values()].map((each) => ({ ...each, count: each.count - (taken.get(each.path)?.length ?? 0) })).filter(({ count }) => count > 0)
    return { total: sumOf(rest), rows: (roomChars) => countRows(rest, roomChars) }
  }

  #keyOf(path: string): string {
    return this.#depth === Infinity ? path : folderOf(path, this.#depth)
  }
}

/** A row for each folder, as `» 33 in src/ (a.c 24, b.c 9)`. Where those are too long, folders merge, and only the fullest paths are named. */
function countRows(counts: PathCount[], roomChars: number): NoteRow[] {
  // Lines that name no path may be about any file or folder.
  if (counts.every(({ path }) => path === NO_PATH)) return []
  const charsOf = (folders: Map<string, PathCount[]>, named: boolean): number => (folders.size > roomChars ? Infinity : renderRows(write(folders, () => named)).length)
  let depth = deepest(counts)
  let folders = byFolder(counts, depth)
  if (counts.length < roomChars / 4 && charsOf(folders, true) < roomChars) return write(folders, () => true)

  while (depth > 0 && charsOf(folders, false) >= roomChars * FOLDER_SHARE) folders = byFolder(counts, --depth)
  let left = roomChars - charsOf(folders, false) - folders.size * ` (${MORE})`.length - 1
  if (left < 0) return []
  const named = new Set<PathCount>()
  for (const each of counts.toSorted((a, b) => b.count - a.count)) {
    const name = each.path.slice(folderOf(each.path, depth).length)
    if (name !== '' && (left -= `${name} ${each.count}, `.length) < 0) break
    named.add(each)
  }
  return write(folders, (each) => named.has(each))
}

function write(folders: Map<string, PathCount[]>, isNamed: (count: PathCount) => boolean): NoteRow[] {
  return [...folders].map(([folder, inside]) => {
    const named = inside.filter((each) => each.path !== folder && isNamed(each))
    const names = named.map(({ path, count }) => `${path.slice(folder.length)} ${count}`)
    const list = names.length > 0 ? ` (${[...names, ...(named.length < inside.length ? [MORE] : [])].join(', ')})` : ''
    const isTop = folder === '' && named.length === inside.length && named.every(({ path }) => depthOf(path) === 0)
    const where = named.length === 1 && inside.length === 1 ? named[0]!.path : `${folder || (isTop ? './' : 'other places')}${list}`
    return { ...ownRow(`${sumOf(inside)} in ${where}`), quotes: [...(folder && named.length === 0 ? [inside[0]!] : named)].map(({ line }) => line) }
  })
}
