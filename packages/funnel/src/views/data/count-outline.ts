import { COUNTS_MARK, OUTLINE_MARK } from '@dsh-context/shared'
import { cleanLine } from '../../text/clean.ts'
import { detach } from '../../text/lines.ts'
import { charsOf, counted, note } from '../../text/notes.ts'
import type { Row } from '../types.ts'
import type { Outline } from '../file/outline.ts'
import { type Placer, placerFor, TOP_FOLDER } from './paths.ts'

interface Tally {
  count: number
  firstLine: number
}

type Tallies = Map<string, Tally>

/** Past this many places, they are merged into their folders. */
const MAX_PLACES = 4096
const MAX_DEPTH = 16
const FOLDER_SHARE = 0.85
const EVERYWHERE = 'in all'
const UNNAMED = 'in other places'

/** Counts the hits of a search by file, or the entries of a listing by folder. Every count is exact. */
export class CountOutline implements Outline {
  readonly #place: Placer
  readonly #unit: [string, string]
  readonly #maxShownLines: () => number
  readonly #lastQuotableLine: number
  /** Lines that may yet be shown, and so are not counted until that is known. */
  readonly #early: [number, string][] = []
  readonly #quotable = new Set<string>()
  #tallies: Tallies = new Map()
  #depth = MAX_DEPTH
  #last = { place: '', key: '' }

  constructor(layout: 'search' | 'listing', maxShownLines: () => number, lastQuotableLine: number) {
    this.#place = placerFor(layout)
    this.#unit = layout === 'search' ? ['hit', 'hits'] : ['entry', 'entries']
    this.#maxShownLines = maxShownLines
    this.#lastQuotableLine = lastQuotableLine
  }

  add(number: number, line: string): void {
    let place = this.#place(cleanLine(line))
    if (place === undefined) return
    if (number > this.#lastQuotableLine) place = this.#nearestQuotable(place)
    else if (this.#lastQuotableLine < Infinity) for (const known of lineage(place)) this.#quotable.add(known)
    if (number <= this.#maxShownLines()) return void this.#early.push([number, place])
    if (place !== this.#last.place) this.#last = { place, key: ancestor(place, this.#depth) }
    tally(this.#tallies, this.#last.key, { count: 1, firstLine: number })
    while (this.#tallies.size > MAX_PLACES) {
      this.#depth = deepest(this.#tallies) - 1
      this.#tallies = merged(this.#tallies, this.#depth)
      this.#last = { place: '', key: '' }
    }
  }

  rows(shownLines: number, wantedChars: number, maxChars: number): Row[] {
    const places = merged(this.#tallies, this.#depth)
    for (const [number, place] of this.#early) if (number > shownLines) tally(places, ancestor(place, this.#depth), { count: 1, firstLine: number })
    const total = [...places.values()].reduce((sum, { count }) => sum + count, 0)
    // Lines that name no place may be about any file or folder.
    const isPlaced = places.size > 1 || !places.has(TOP_FOLDER)
    const header = `${COUNTS_MARK}${counted(total, ...this.#unit)}${isPlaced ? '. Where they are, each with @ its first line number' : ''}]`
    const room = Math.min(maxChars, 1.5 * wantedChars) - charsOf([header])
    if (total === 0 || room < 0) return []
    const rows = isPlaced ? this.#write(places) : []
    return [header, ...(charsOf(rows) <= room ? rows : this.#summarize(places, room))].map(note)
  }

  /** Folders, as deep as the room allows, and beside them the fullest places by name. */
  #summarize(places: Tallies, room: number): string[] {
    let depth = deepest(places)
    let folders = places
    while (depth > 0 && charsOf(this.#write(folders)) > room * FOLDER_SHARE) folders = merged(folders, --depth)
    const named: Tallies = new Map()
    let left = room - charsOf(this.#write(folders, 'other '))
    if (left < 0) return []
    for (const [place, found] of [...places].toSorted(([, a], [, b]) => b.count - a.count)) {
      if (ancestor(place, depth) === place) continue
      left -= charsOf(this.#write(new Map([[place, found]])))
      if (left < 0) break
      named.set(place, found)
    }
    const others = merged(new Map([...places].filter(([place]) => !named.has(place))), depth)
    const rows = [...this.#write(named), ...this.#write(others, named.size > 0 ? 'other ' : '')]
    // A folder's first line number can grow a digit once its fullest places are named apart.
    return charsOf(rows) <= room ? rows : this.#write(folders)
  }

  #write(places: Tallies, qualifier: string = ''): string[] {
    const [one, many] = this.#unit
    return [...places]
      .toSorted(([, a], [, b]) => a.firstLine - b.firstLine)
      .map(([place, { count, firstLine }]) => `${OUTLINE_MARK}${firstLine} ${place}: ${counted(count, qualifier + one, qualifier + many)}`)
  }

  /** A name that no guard has seen may not be shown, so its line counts towards the nearest folder that was seen. */
  #nearestQuotable(place: string): string {
    return lineage(place).findLast((known) => this.#quotable.has(known)) ?? UNNAMED
  }
}

function tally(tallies: Tallies, place: string, { count, firstLine }: Tally): void {
  const found = tallies.get(place)
  if (!found) return void tallies.set(detach(place), { count, firstLine })
  found.count += count
  found.firstLine = Math.min(found.firstLine, firstLine)
}

function merged(tallies: Tallies, depth: number): Tallies {
  const result: Tallies = new Map()
  for (const [place, found] of tallies) tally(result, ancestor(place, depth), found)
  return result
}

function deepest(tallies: Tallies): number {
  return Math.max(...[...tallies.keys()].map((place) => lineage(place).length))
}

/** The folders that lead to a place, then the place itself. */
function lineage(place: string): string[] {
  const folders = [...place.matchAll(/\/(?=.)/g)].slice(0, MAX_DEPTH - 1).map(({ index }) => place.slice(0, index + 1))
  return [...folders, place]
}

function ancestor(place: string, depth: number): string {
  if (depth === 0) return EVERYWHERE
  let end = 0
  for (let level = 0; level < depth; level++) {
    end = place.indexOf('/', end) + 1
    if (end === 0) return place
  }
  return place.slice(0, end) || TOP_FOLDER
}
