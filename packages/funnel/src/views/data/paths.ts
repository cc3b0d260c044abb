import { SPILL_FOLDER } from '@dsh-context/shared'

/** Tells the file that a hit is in, or the folder (with its final slash) that an entry is in. Undefined for a line that is neither. */
export type Placer = (line: string) => string | undefined

export const TOP_FOLDER = './'

const NUMBERED_HIT = /^((?:[A-Za-z]:)?[^:]+):\d+:/
const BARE_HIT = /^((?:[A-Za-z]:)?[^\s:]+):/
const CONTEXT = /^(?:[^\s:]*[./][^\s:]*?-)?\d+-/
const FOLDER_HEADER = /^([^:]+):$/
const TREE_ENTRY = /^((?:[│|][ \u00a0]{3}| {4})*)[├└|`][─-]{2} (.*)/
/** What `du` and `ls -l` print before a name, and `ls -l` after it. */
const COLUMNS = /^[\d.,]+\w?\t|^[-dl][-rwxsStT]{9}.* (?=\S+$)/
const LINK_TARGET = / -> .*/
const SPILL_FOLDER_NAME = SPILL_FOLDER.replace('.', '\\.')
const INSIDE_SPILL_FOLDER = new RegExp(`(?:^|/)${SPILL_FOLDER_NAME}/`)

/** Reads grep's `path:line:text`, `path:text` and `line:text`, and hits under a heading that names their file, the host's among them. */
function hits(): Placer {
  let heading = TOP_FOLDER
  let previous = ''
  return (line) => {
    if (/^Line \d+: /.test(line)) return heading
    if (/^\d+[:-]/.test(line) && !NUMBERED_HIT.test(line.replace(/^\d+:/, ':'))) return /^\d+:/.test(line) ? heading : undefined
    if (line === '--' || (line.startsWith(`${previous}-`) && CONTEXT.test(line.slice(previous.length + 1)))) return undefined
    const path = NUMBERED_HIT.exec(line)?.[1] ?? BARE_HIT.exec(line)?.[1]
    if (CONTEXT.test(line) && (path === undefined || !/\.\w+$/.test(path) || /\.\w+-\d+-/.test(path))) return undefined
    if (path !== undefined) return (previous = slashed(path))
    if (line !== '') heading = slashed(line)
    return undefined
  }
}

/** Reads one path a line, `ls -R` with its `folder:` headers, and `tree`. */
function entries(): Placer {
  let section: string | undefined
  const branch: string[] = []
  return (line) => {
    if (line === '' || /^(?:total \d|\d+ director(?:y|ies)\b)/.test(line)) return undefined
    const [, indent, name] = TREE_ENTRY.exec(line) ?? []
    if (indent !== undefined) {
      branch.length = indent.length / 4
      const folder = branch.join('') || TOP_FOLDER
      branch.push(`${name}/`)
      return folder
    }
    const header = FOLDER_HEADER.exec(line)?.[1]
    if (header === undefined) return section ?? folderOf(slashed(line.replace(LINK_TARGET, '').replace(COLUMNS, '')))
    section = slashed(header).replace(/\/?$/, '/')
    return undefined
  }
}

export function placerFor(layout: 'search' | 'listing'): Placer {
  return layout === 'search' ? hits() : entries()
}

/** Whether a line of a search or listing, found to be at `place`, comes from funnel's own spills. */
export function isFromSpills(line: string, place: string | undefined): boolean {
  return INSIDE_SPILL_FOLDER.test(place ?? slashed(line.split(/[:\s]/, 1)[0]!))
}

function slashed(path: string): string {
  return path.replaceAll('\\', '/')
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/', path.length - 2) + 1) || TOP_FOLDER
}
