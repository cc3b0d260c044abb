import { createHash } from 'node:crypto'

/** Numbers that say where a page begins. They are compared in order, the first being the most significant. */
export type Position = number[]

const DIGEST_DIGITS = 6

/**
 * A cursor is a digest of its request, a position, and a check on both: `3fa2b1.5k.2bi.7d41e0`.
 * So it outlives the process, fits no other request, and is refused if a character of it is lost or changed.
 */
export class Cursor {
  readonly tag: string
  /** Undefined on a first page. */
  readonly position?: Position

  constructor(tool: string, args: { cursor?: string }) {
    const given = args.cursor
    this.tag = digest(JSON.stringify([tool, { ...args, cursor: undefined, limit: undefined }]))
    if (given === undefined) return
    if (tagOf(given) !== this.tag) throw new Error('The cursor does not belong to these arguments. Repeat the earlier call, adding its `next`.')
    this.position = given.split('.').slice(1, -1).map((digits) => parseInt(digits, 36))
  }

  at(position: Position): string {
    return withCheck([this.tag, ...position.map((number) => number.toString(36))])
  }
}

/** Which request a cursor goes on with. */
export function tagOf(cursor: string): string {
  const parts = cursor.split('.').slice(0, -1)
  if (withCheck(parts) === cursor) return parts[0]!
  throw new Error("The cursor is damaged. Copy the last page's `next` whole, or leave it out to start again.")
}

export function compare(a: Position, b: Position): number {
  const index = a.findIndex((number, at) => number !== b[at])
  return index < 0 ? 0 : a[index]! - (b[index] ?? 0)
}

function withCheck(parts: string[]): string {
  return [...parts, digest(parts.join('.'))].join('.')
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, DIGEST_DIGITS)
}
