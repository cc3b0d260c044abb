import { createHash } from 'node:crypto'

/** Numbers that say where a page begins. They are compared in order, the first being the most significant. */
export type Position = number[]

const CURSOR = /^([0-9a-f]{6})((?:\.[0-9a-z]{1,11}){1,6})$/

/** A cursor holds a position and a digest of its request, so it outlives the process and fits no other request. */
export class Cursor {
  readonly tag: string
  /** Undefined on a first page. */
  readonly position?: Position

  constructor(request: unknown, given: string | undefined) {
    this.tag = createHash('sha256').update(JSON.stringify(request)).digest('hex').slice(0, 6)
    if (given === undefined) return
    const [, tag, numbers = ''] = CURSOR.exec(given) ?? []
    if (tag !== this.tag) throw new Error('The cursor does not belong to these arguments. Repeat the earlier call, adding its `next`.')
    this.position = numbers.split('.').slice(1).map((digits) => parseInt(digits, 36))
  }

  at(position: Position): string {
    return [this.tag, ...position.map((number) => number.toString(36))].join('.')
  }
}

export function tagOf(cursor: unknown): string {
  return CURSOR.exec(String(cursor).trim())?.[1] ?? ''
}

export function compare(a: Position, b: Position): number {
  const index = a.findIndex((number, at) => number !== b[at])
  return index < 0 ? 0 : a[index]! - (b[index] ?? 0)
}
