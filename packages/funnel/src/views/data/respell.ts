// Says the same in fewer characters, for data that is long but passes whole.
import { ownRow } from '../../text/notes.ts'
import type { Plan } from '../plan.ts'
import { hitLocator } from './hits.ts'

export const SQUEEZED = 'the padding between columns is squeezed'
/** A shorter path costs less than its heading would. */
export const MIN_SAID_ONCE_CHARS = 7
/** For a smaller saving, the text stays as it was printed. */
const MAX_SHARE = 0.8
const PADDING = /(?<=\S) {3,}/g
const BOX_LINE = /([─━═])\1{2,}/g

export const squeezed = (line: string): string => line.replace(PADDING, '  ').replace(BOX_LINE, '$1$1')

/** Whether a tenth of the text is blanks that line up columns. */
export function paddingIn(lines: readonly string[]): boolean {
  const text = lines.join('\n')
  return squeezed(text).length < 0.9 * text.length
}

export function respelt(text: string, { layout, hits, isTable }: Plan): string | undefined {
  if (text.includes('\x1b')) return undefined
  const lines = text.split('\n')
  const shorter = (layout === 'search' ? withPathsOnce(lines, hitLocator(text, hits)) : isTable ? withoutPadding(lines) : lines).join('\n')
  return shorter.length <= MAX_SHARE * text.length ? shorter : undefined
}

/** Only hits with a line number are regrouped, since that makes their path certain. */
function withPathsOnce(lines: string[], locate: ReturnType<typeof hitLocator>): string[] {
  const openings = lines.map(locate).map((located) => (located && located.textAt > located.opening.length ? located.opening.slice(0, -1) : ''))
  let heading = ''
  return lines.flatMap((line, at) => {
    const path = openings[at]!
    if (path !== '' && path === heading) return ` ${line.slice(path.length + 1)}`
    if (path !== '') heading = path.length >= MIN_SAID_ONCE_CHARS && openings.slice(at + 1, at + 3).includes(path) ? path : ''
    return path !== '' && path === heading ? [ownRow(`in ${path}`).text, ` ${line.slice(path.length + 1)}`] : line
  })
}

/** Where a cell is empty, only the padding tells which, so then just the ends of the lines go. */
function withoutPadding(lines: string[]): string[] {
  const trimmed = lines.map((line) => line.trimEnd())
  const cells = trimmed.filter((line) => /[^- ]/.test(line)).map((line) => line.trim().split(/ +/).length)
  const isFull = cells.slice(1).every((count) => count >= cells[0]!)
  return [ownRow(SQUEEZED).text, ...(isFull ? trimmed.map(squeezed) : trimmed)]
}
