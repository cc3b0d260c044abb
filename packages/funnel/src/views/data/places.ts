/** What a line of a search or listing is about. */
export interface Placed {
  /** The file that a hit is in, or the folder, with its final slash, that an entry is in. */
  place: string
  /** `item` is a hit or an entry, and `context` a line that was printed around a hit. */
  role: 'item' | 'context'
  /** How much of the line's start spells the place, and can go when a heading has said it. */
  placeChars: number
  /** Where the hit's text or the entry's name starts. */
  textAt: number
}

/** Reads the lines of one output in order. Undefined is a line that names no hit or entry, such as a heading or a complaint. */
export type PlaceReader = (line: string) => Placed | undefined

/** The place of lines that name none, such as the hits in the one file that was searched. */
export const NO_PLACE = ''
const TOP_FOLDER = './'

const HEADED_LINE = /^(?:Line \d+: |\d+([:-]))/
const NUMBERED_HIT = /^((?:[A-Za-z]:)?[^:]+):\d+:/
/** `grep: x: Permission denied` is no hit in a file named grep. */
const BARE_HIT = /^((?:[A-Za-z]:)?[^\s:]*[./\\][^\s:]*|[^\s:]+(?=:\S)):/
const CONTEXT_LINE = /^([^\s:]*?\.\w+|[^\s:]*\/[^\s:/]+?)-\d+-(?![^\s:]*\.\w+[:-]\d+[:-])/
const FOLDER_HEADING = /^([^:]+):$/
const NO_ENTRY = /^(?:$|total \d|\d+ director(?:y|ies)\b|\w+: )/
const TREE_ENTRY = /^((?:[│|][ \u00a0]{3}| {4})*)[├└|`][─-]{2} /
/** What `du` and `ls -l` print before a name. */
const COLUMNS = /^[\d.,]+\w?\t|^[-dl][-rwxsStT]{9}.{0,120}? \d\d(?::\d\d|\d\d) +(?!\d+ [A-Z][a-z]{2} |[A-Z][a-z]{2} +\d)/

/** Reads grep's `path:line:text`, `path:text` and `line:text`, and hits under a heading that names their file, the host's among them. */
export function hitReader(): PlaceReader {
  let heading = NO_PLACE
  return (line) => {
    const headed = HEADED_LINE.exec(line)
    const isPath = headed?.[1] === '-' && /^[^\s:]*\.\w+[:-]\d+[:-]/.test(line)
    if (headed && !isPath) return { place: heading, role: headed[1] === '-' ? 'context' : 'item', placeChars: 0, textAt: headed[0].length }
    const context = CONTEXT_LINE.exec(line)
    const [opening, path] = context ?? NUMBERED_HIT.exec(line) ?? BARE_HIT.exec(line) ?? []
    if (path !== undefined) return { place: slashed(path), role: context ? 'context' : 'item', placeChars: path.length + 1, textAt: opening!.length }
    if (/^(?!Binary file |--$)[^:]+$/.test(line)) heading = slashed(line)
    return undefined
  }
}

/** Reads one path a line, with or without the columns of `du` and `ls -l`; `ls -R` with its `folder:` headings; and `tree`. */
export function entryReader(): PlaceReader {
  let heading: string | undefined
  const branch: string[] = []
  return (line) => {
    if (NO_ENTRY.test(line)) return undefined
    const [twig, indent] = TREE_ENTRY.exec(line) ?? []
    if (twig !== undefined) {
      branch.length = indent!.length / 4
      const place = branch.join('') || TOP_FOLDER
      branch.push(line.slice(twig.length).replace(/\/?$/, '/'))
      return { place, role: 'item', placeChars: 0, textAt: twig.length }
    }
    const named = FOLDER_HEADING.exec(line)?.[1]
    if (named !== undefined) return void (heading = slashed(named).replace(/\/?$/, '/'))
    const columns = COLUMNS.exec(line)?.[0].length ?? 0
    const path = slashed(line.slice(columns).replace(/ -> .*/, ''))
    const folder = path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
    return { place: heading ?? (folder || TOP_FOLDER), role: 'item', placeChars: columns === 0 && !heading ? folder.length : 0, textAt: columns }
  }
}

/** The folder that holds a place, cut to `depth` levels. A folder holds itself. */
export function folderOf(place: string, depth: number = Infinity): string {
  let end = 0
  for (let level = 0; level < depth && place.includes('/', end); level++) end = place.indexOf('/', end) + 1
  return place.slice(0, end)
}

export function depthOf(place: string): number {
  return place.split('/').length - 1
}

function slashed(path: string): string {
  return path.replaceAll('\\', '/')
}
