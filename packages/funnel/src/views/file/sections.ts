// Divides a file into the declarations or sections that a view shows or hides whole.

/** A line worth a place in an outline. Rank 0 is the top level; higher ranks come in as room allows. */
export interface Landmark {
  rank: number
  text: string
  /** Stands for `text` where room is short. */
  name?: string
  /** Lines back to where it really starts. */
  above?: number
  /** Lines back to where `text` is from. */
  quotedAbove?: number
}

/** Sees each line that is not empty, in order, and may remember those before. */
export type Finder = (line: string, number: number) => Landmark | undefined

/** Lines `start` up to `end`, counted from 0. */
export interface LineSpan {
  start: number
  end: number
}

export interface FileSection extends LineSpan {
  /** The landmarks that it lies under, the outermost first. */
  titles: Title[]
}

export interface Title {
  name?: string
  /** The length of all that lies under it. */
  chars: number
}

/** A landmark, and the line where it starts. */
export type PlacedLandmark = Landmark & { at: number }

/** A comment or decorator belongs to the declaration below it. */
const PREAMBLE = /^\s*(?:\/[/*]|\*|#|--|@\w|\[[A-Z]|template ?<)/

/** A section of over half `maxChars` is divided into its members, and one of over `maxChars` that has none at blank lines. */
export function sectionsOf(lines: readonly string[], landmarks: readonly PlacedLandmark[], isSource: boolean, maxChars: number): FileSection[] {
  const offsets = [0]
  for (const line of lines) offsets.push(offsets.at(-1)! + line.length + 1)
  const charsIn = (start: number, end: number): number => offsets[end]! - offsets[start]!

  function divide({ start, end }: LineSpan, inside: readonly PlacedLandmark[], titles: Title[]): FileSection[] {
    if (start >= end) return []
    if (titles.length > 0 && charsIn(start, end) <= (inside.length > 0 ? maxChars / 2 : maxChars)) return [{ start, end, titles }]
    // A landmark is a member of the last one before it that has a higher rank.
    const members: (LineSpan & { landmark: PlacedLandmark; inside: PlacedLandmark[] })[] = []
    let floor = start
    for (const landmark of inside) {
      if (landmark.at < floor) continue
      const open = members.at(-1)
      if (open && landmark.rank > open.landmark.rank) open.inside.push(landmark)
      else {
        const first = isSource ? withPreamble(landmark.at, floor) : landmark.at
        if (open) open.end = first
        members.push({ start: first, end, landmark, inside: [] })
      }
      floor = landmark.at + 1
    }
    if (members.length === 0) return paragraphs({ start, end }, titles)
    const opening = divide({ start, end: members[0]!.start }, [], titles)
    const titleOf = (member: (typeof members)[number]): Title => ({ name: member.landmark.name, chars: charsIn(member.start, member.end) })
    return [...opening, ...members.flatMap((member) => divide(member, member.inside, [...titles, titleOf(member)]))]
  }

  function withPreamble(at: number, floor: number): number {
    return at > floor && PREAMBLE.test(lines[at - 1]!) ? withPreamble(at - 1, Math.max(floor, at - 200)) : at
  }

  function paragraphs({ start, end }: LineSpan, titles: Title[]): FileSection[] {
    const sections = [{ start, end, titles }]
    for (let at = start + 1; at < end; at++) {
      const open = sections.at(-1)!
      if (charsIn(open.start, at) < maxChars / (lines[at - 1]!.trim() === '' ? 4 : 2)) continue
      open.end = at
      sections.push({ start: at, end, titles })
    }
    return sections
  }

  // What is still longer holds an enormous line, which no view shows whole.
  return divide({ start: 0, end: lines.length }, landmarks, []).filter(({ start, end }) => charsIn(start, end) <= 2 * maxChars)
}
