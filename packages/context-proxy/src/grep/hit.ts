import { excerpt } from '../paging/excerpt.ts'

/** The most that a match shows of its line. */
export const LINE_CHARS = 500

/** A matching line of a file or of an event. Of a very long one, `text` is the part around the match. */
export interface LineHit {
  line: number
  text: string
  at: number
  before: string[]
  after: string[]
}

/** A hit's text in at most about `room` characters. The furthest lines of context go first, and the match last. */
export function showLines({ text, at, before, after }: LineHit, room: number = Infinity): { text: string; before?: string[]; after?: string[] } {
  const shown = excerpt(text, at, Math.min(room, LINE_CHARS))
  const nearest = (lines: string[]): string[] => {
    let left = (room - shown.length) / 2
    return lines.map((line) => excerpt(line, 0, LINE_CHARS)).filter((line) => (left -= line.length + 1) >= 0)
  }
  const [above, below] = [nearest(before.toReversed()).toReversed(), nearest(after)]
  return { text: shown, ...(above.length > 0 && { before: above }), ...(below.length > 0 && { after: below }) }
}
