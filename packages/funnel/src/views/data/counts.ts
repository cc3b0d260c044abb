import { groupBy } from '@dsh-context/shared'
import { detach } from '../../text/lines.ts'
import { ownRow } from '../../text/notes.ts'
import { renderRows } from '../../text/rows.ts'
import type { Row } from '../types.ts'
import { depthOf, folderOf, NO_PLACE } from './places.ts'

type Counts = Map<string, number>

/** Past this many places, they are merged into their folders. */
const MAX_PLACES = 4096
const MAX_DEPTH = 32
/** The share of the room that folders may take before their files are named. */
const FOLDER_SHARE = 0.6
const MORE = '…'

/** Exact counts of hits by file, or of entries by folder, in bounded memory. */
export class PlaceCounts {
  #counts: Counts = new Map()
  #depth = Infinity

  add(place: string): void {
    const key = this.#keyOf(place)
    const count = this.#counts.get(key)
    this.#counts.set(count === undefined ? detach(key) : key, (count ?? 0) + 1)
    while (this.#counts.size > MAX_PLACES) {
      this.#depth = this.#depth === Infinity ? deepest(this.#counts) : this.#depth - 1
      this.#counts = new Map([...byFolder(this.#counts, this.#depth)].map(([folder, places]) => [folder, sumOf(places)]))
    }
  }

  /** The counts that remain when one is taken off for each of `places`. */
  without(places: readonly string[]): Counts {
    const rest = new Map(this.#counts)
    for (const key of places.map((place) => this.#keyOf(place))) {
      const count = rest.get(key)! - 1
      if (count > 0) rest.set(key, count)
      else rest.delete(key)
    }
    return rest
  }

  #keyOf(place: string): string {
    return this.#depth === Infinity ? place : folderOf(place, this.#depth)
  }
}

export function sumOf(counts: Iterable<[string, number]>): number {
  return [...counts].reduce((sum, [, count]) => sum + count, 0)
}

/** A row for each folder, as `» 33 in src/ (a.c 24, b.c 9)`. Where those do not fit, folders merge, and only the fullest places are named. */
export function countRows(counts: Counts, roomChars: number): Row[] {
  // Lines that name no place may be about any file or folder.
  if (counts.size === 1 && counts.has(NO_PLACE)) return []
  const fits = (rows: Row[], share: number): boolean => renderRows(rows).length < roomChars * share
  let depth = deepest(counts)
  const complete = write(byFolder(counts, depth), () => true)
  if (fits(complete, 1)) return complete

  while (depth > 0 && !fits(write(byFolder(counts, depth), () => false), FOLDER_SHARE)) depth--
  const folders = byFolder(counts, depth)
  let left = roomChars - renderRows(write(folders, () => false)).length - folders.size * ` (${MORE})`.length - 1
  if (left < 0) return []
  const named = new Set<string>()
  for (const [place, count] of [...counts].toSorted(([, a], [, b]) => b - a)) {
    const name = place.slice(folderOf(place, depth).length)
    if (name !== '') left -= `${name} ${count}, `.length
    if (left < 0) break
    named.add(place)
  }
  return write(folders, (place) => named.has(place))
}

function write(folders: Map<string, [string, number][]>, isNamed: (place: string) => boolean): Row[] {
  return [...folders].map(([folder, places]) => {
    const named = places.filter(([place]) => place !== folder && isNamed(place))
    if (named.length === 1 && places.length === 1) return ownRow(`${sumOf(places)} in ${named[0]![0]}`)
    const names = named.map(([place, count]) => `${place.slice(folder.length)} ${count}`)
    const list = names.length > 0 ? ` (${[...names, ...(named.length < places.length ? [MORE] : [])].join(', ')})` : ''
    const isTop = folder === '' && named.length === places.length && named.every(([place]) => depthOf(place) === 0)
    return ownRow(`${sumOf(places)} in ${folder || (isTop ? './' : 'other places')}${list}`)
  })
}

function byFolder(counts: Counts, depth: number): Map<string, [string, number][]> {
  return groupBy(counts, ([place]) => folderOf(place, depth))
}

function deepest(counts: Counts): number {
  return Math.min(MAX_DEPTH, Math.max(0, ...[...counts.keys()].map(depthOf)))
}
