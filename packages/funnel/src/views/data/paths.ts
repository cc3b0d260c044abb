/** What a line of a search or listing is about. */
export interface Located {
  /** The file that a hit is in, or the folder, with its final slash, that an entry is in. It is spelt as in the output. */
  path: string
  /** `item` is a hit or an entry, `context` a line that was printed around a hit, and `rest` the part of a line that the console wrapped. */
  role: 'item' | 'context' | 'rest'
  /** The start of the line that spells the path, and can go when a heading has said it. */
  opening: string
  /** Where the hit's text or the entry's name starts. */
  textAt: number
  /** Blanks line up its columns. */
  isPadded?: boolean
}

/** Reads the lines of one output in order. Undefined is a line that names no hit or entry, such as a heading or a complaint. */
export type Locator = (line: string) => Located | undefined

/** The path of lines that name none for certain, such as the hits in the one file that was searched. */
export const NO_PATH = ''

/** The folder that holds a path, cut to `depth` levels. A folder holds itself. */
export function folderOf(path: string, depth: number = Infinity): string {
  let end = 0
  for (let at = 0, level = 0; at < path.length && level < depth; at++) {
    if (path[at] === '/' || path[at] === '\\') [end, level] = [at + 1, level + 1]
  }
  return path.slice(0, end)
}

export function depthOf(path: string): number {
  return path.split(/[/\\]/).length - 1
}
