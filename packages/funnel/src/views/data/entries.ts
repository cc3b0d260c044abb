// Reads listings: one path a line, with or without the columns of `du` and `ls -l`; `ls -R` with its headings; `tree`; and PowerShell's tables.
import { folderOf, type Locator, NO_PATH } from './paths.ts'

const TOP_FOLDER = './'
const FOLDER_HEADING = /^(?: +(?:Directory|目录)[:：] ?(.*)|((?:[A-Za-z]:)?[^:]*[^:\s]):)$/
const NO_ENTRY = /^(?:$|total \d|\d+ director(?:y|ies)\b|\w+ *: )/
const TREE_ENTRY = /^((?:[│|][ \u00a0]{3}| {4})*)[├└|`][─-]{2} /
/** What `du` and `ls -l` print before a name. */
const COLUMNS = /^ *[\d.,]+\w?[\t ]+(?=[./])|^[\d.,]+\w?\t|^[-dl][-rwxsStT]{9}.{0,120}? \d\d(?::\d\d|\d\d) +(?!\d+ [A-Z][a-z]{2} |[A-Z][a-z]{2} +\d)/
/** Other columns, which would be taken for part of a folder's name. */
const NO_FOLDER = /\t| {2}|\d:\d\d|(?:^| )\d+[ /]\d|^\d+ /
export const UNDERLINE = /^ *-{2,}(?: +-{2,})*\r?$/m
const MODE = /^[-dl][-a-z]{4,9} /
/** A table's first cell, where that is a path. */
const PATH_CELL = /^(?:[A-Za-z]:|\.{0,2})[/\\].*?(?= {2}| [\d/]+(?: |$)|$)/

/** `head` is the output's beginning. */
export function entryLocator(head: string): Locator {
  const hasTables = UNDERLINE.test(head)
  const branch: string[] = []
  let heading: string | undefined
  /** The line above and the folder so far, while a `Directory:` heading may go on. */
  let [above, spelt] = ['', '']
  /** In the rows of a table, where its last column starts. */
  let lastColumn: number | undefined
  return (line) => {
    const [, directory, folderLine] = line.endsWith(':') || line.startsWith(' ') ? (FOLDER_HEADING.exec(line) ?? []) : []
    // A heading that is too long for the console goes on in the next line, at a blank unless it filled its line.
    const rest = above !== '' && line !== '' ? spelt + ([79, 80, 119, 120].includes(above.length) || /[/\\]$/.test(above) ? '' : ' ') + line.trim() : undefined
    above = directory !== undefined || rest !== undefined ? line : ''
    spelt = (rest ?? directory ?? folderLine ?? '').trim()
    if (above !== '' || spelt !== '') return void (heading = spelt.replace(/[/\\]?$/, spelt.includes('\\') ? '\\' : '/'))
    if (hasTables) {
      if (line === '' || UNDERLINE.test(line)) return void (lastColumn = line === '' ? undefined : line.lastIndexOf(' ') + 1)
      if (lastColumn === undefined) return undefined
      if (line.startsWith(' '.repeat(Math.max(1, lastColumn)))) return { path: NO_PATH, role: 'rest', opening: '', textAt: 0, isPadded: true }
      if (heading && MODE.test(line)) return { path: heading, role: 'item', opening: '', textAt: lastColumn, isPadded: true }
      const folder = folderOf(PATH_CELL.exec(line)?.[0] ?? '')
      return { path: folder, role: 'item', opening: folder, textAt: 0, isPadded: true }
    }
    if (NO_ENTRY.test(line)) return undefined
    const [twig, indent] = TREE_ENTRY.exec(line) ?? []
    if (twig !== undefined) {
      branch.length = indent!.length / 4
      const path = branch.join('') || TOP_FOLDER
      branch.push(line.slice(twig.length).replace(/\/?$/, '/'))
      return { path, role: 'item', opening: '', textAt: twig.length }
    }
    const textAt = COLUMNS.exec(line)?.[0].length ?? 0
    const folder = folderOf(line.slice(textAt, line.includes(' -> ') ? line.indexOf(' -> ') : -1))
    if (!heading && NO_FOLDER.test(folder)) return { path: NO_PATH, role: 'item', opening: '', textAt }
    return { path: heading ?? (folder || TOP_FOLDER), role: 'item', opening: textAt === 0 && !heading ? folder : '', textAt, isPadded: MODE.test(line) }
  }
}
