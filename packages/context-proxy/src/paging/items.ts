import * as z from 'zod/mini'
import { SURFACES } from '../history/entry.ts'
import { Budget, noRoom } from './budget.ts'
import type { Cursor, Position } from './cursor.ts'

const item = z.object({
  citation: z.string(),
  seq: z.optional(z.int()),
  type: z.optional(z.string()),
  surface: z.optional(z.enum(SURFACES)),
  text: z.string(),
  continues: z.optional(z.boolean()).check(z.describe('The next page starts with the rest of this text')),
})

export const itemsSchema = z.object({ items: z.array(item), next: z.optional(z.string()) })

export type Item = z.output<typeof item>
export type Items = z.output<typeof itemsSchema>

/** The neighbours wanted on each side, and the page of them to return. */
export interface Window {
  before: number
  after: number
  cursor: Cursor
  maxResultChars: number
}

/** One page of a slice, filled in order. */
export class ItemPage {
  readonly budget: Budget
  #items: Item[] = []
  #cursor: Cursor

  /** `furthest` is at least as long in print as any position that the page may end at. */
  constructor(maxResultChars: number, cursor: Cursor, furthest: Position) {
    this.budget = new Budget(maxResultChars, { items: [], next: cursor.at(furthest) })
    this.#cursor = cursor
  }

  add(added: Item): void {
    this.budget.spend(added)
    this.#items.push(added)
  }

  /** Adds the longest beginning that fits of a text too long for any page, and returns its size. */
  addBeginning(size: number, beginning: (size: number) => Item): number {
    const itemOf = (length: number): Item => ({ ...beginning(length), continues: true })
    const taken = this.budget.largest(size, itemOf)
    if (!itemOf(taken).text) return 0
    this.add(itemOf(taken))
    return taken
  }

  finish(next?: Position): Items {
    if (next && this.#items.length === 0) throw noRoom()
    return { items: this.#items, ...(next && { next: this.#cursor.at(next) }) }
  }
}
