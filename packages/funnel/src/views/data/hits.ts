// The one reader of search hits: `path:12:text`, `path:text` and `12:text`, hits under a heading, context lines, and what `Select-String` wraps.
import { type Located, type Locator, NO_PATH } from './paths.ts'

/** What the command says of the hits that it prints. */
export interface HitHints {
  hasContext?: boolean
  hidesNames?: boolean
  /** The console breaks long lines. */
  wraps?: boolean
  /** The one file that was searched, whose lines may look like hits themselves. */
  onlyFile?: string
}

const UNDER_HEADING = /^(?:Line \d+: |\d+([:-])(?!\d\d[:-]\d\d\b))/
/** A drive or a git revision may stand before the path. `Select-String` puts `> ` or two blanks there when it prints context. */
const NUMBERED_HIT = /^([> ] )?((?:[\w./~^-]+:(?![\s\d]|\/\/))?[^\s:"'=;[][^:"=;\t]*):\d+:/
/** `grep: x: Permission denied` is no hit in a file named grep. */
const BARE_HIT = /^()((?:[A-Za-z]:)?[^\s:"'=;[]*[./\\][^\s:"'=;]*|[A-Z]\w*file(?=:)):(?!\/\/)/
/** The `2026/03/14 10` of a time is no path, and one with a blank must end as a file's name does. */
const NO_FILE = /^[^\p{L}]*$|^\d+:|\dT\d\d$|\s(?!.*\.\w+$)/u
/** A context line, as `a.py-3-x:12:`, can hold what looks like a hit. */
const CONTEXT_IN_PATH = /\.[A-Za-z]\w*-\d+-(?!\S*\/)|-\d+-\S*\s/
const HEADING = /^(?!Binary file )(?:[A-Za-z]:)?[^\s:][^:]*$/
const PATH_START = /^(?:[> ] )?(?:[A-Za-z]:\\|\/\w)/
const NUMBER = /\d+:/y
const WRAPPED_CHARS = 70

/** `head` is the output's beginning. */
export function hitLocator(head: string, hints: HitHints = {}): Locator {
  const { wraps, onlyFile } = hints
  const hasContext = hints.hasContext || /^--\r?$/m.test(head)
  const sample = head.split('\n', 50)
  const [numbered, bare] = [NUMBERED_HIT, BARE_HIT].map((hit) => sample.filter((line) => hit.test(line)).length) as [number, number]
  const isNumbered = wraps || numbered > (hasContext ? 0 : bare / 2)
  let [heading, lastFile, opening, above, halfPath] = [NO_PATH, NO_PATH, '', '', '']
  /** Context lines before a hit, whose path is known only from that hit. */
  const waiting: [Located, string][] = []

  function hitIn(line: string): Located | undefined {
    if (hints.hidesNames) return undefined
    // Most hits are in the file of the one above.
    NUMBER.lastIndex = opening.length
    if (isNumbered && opening !== '' && line.startsWith(opening) && NUMBER.test(line) && waiting.length === 0) return { path: lastFile, role: 'item', opening, textAt: NUMBER.lastIndex }
    const [start, mark, path] = (isNumbered ? NUMBERED_HIT : BARE_HIT).exec(line) ?? []
    if (path === undefined || (path !== lastFile && (NO_FILE.test(path) || (hasContext && CONTEXT_IN_PATH.test(path)) || (onlyFile && !path.endsWith(onlyFile))))) return undefined
    lastFile = path
    opening = `${path}:`
    for (const [located, text] of waiting.splice(0)) Object.assign(located, contextIn(text))
    return { path, role: mark === '  ' ? 'context' : 'item', opening: mark ? '' : opening, textAt: start!.length }
  }

  function contextIn(line: string): Located | undefined {
    const number = lastFile && line.startsWith(lastFile) ? /^-(?:\d+-)?/.exec(line.slice(lastFile.length))?.[0] : undefined
    return number ? { path: lastFile, role: 'context', opening: `${lastFile}-`, textAt: lastFile.length + number.length } : undefined
  }

  function locate(line: string): Located | undefined {
    const joined = halfPath && hitIn(halfPath + line)
    if (joined) return { ...joined, opening: '', textAt: Math.max(0, joined.textAt - halfPath.length) }
    const isRest = wraps && line !== '' && above.length >= WRAPPED_CHARS
    const hit = (hasContext && contextIn(line)) || hitIn(line)
    if (hit) return hit
    const [number, sign] = isRest ? [] : (UNDER_HEADING.exec(line) ?? [])
    if (number) return { path: heading, role: sign === '-' ? 'context' : 'item', opening: '', textAt: number.length }
    const unsure: Located = { path: NO_PATH, role: isRest ? 'rest' : 'context', opening: '', textAt: 0 }
    if (isRest || (wraps && PATH_START.test(line))) return unsure
    if (line !== '--' && line !== '') heading = HEADING.test(line) && !NO_FILE.test(line) ? line : NO_PATH
    if (!hasContext || !/^[^:]+-\d+-|^[^\s:]*[./][^\s:]*-/.test(line)) return undefined
    if (waiting.length < 100) waiting.push([unsure, line])
    return unsure
  }

  return (line) => {
    const located = locate(line)
    halfPath = wraps && located?.path === NO_PATH && PATH_START.test(line) && line.length >= WRAPPED_CHARS ? line : ''
    above = located ? line : ''
    return located
  }
}
