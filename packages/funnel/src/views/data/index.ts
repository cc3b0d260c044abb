import { counted, ownRow } from '../../text/notes.ts'
import { renderRows } from '../../text/rows.ts'
import type { Limits, Output, Row, Selection } from '../types.ts'
import { countRows, sumOf } from './counts.ts'
import { NO_PLACE } from './places.ts'
import { type DataLayout, type DataLine, type Survey, survey } from './survey.ts'

/** The shares of the budget that the beginning has before any other line, and that the counts may take. */
const BEGINNING_SHARE = 0.2
const COUNTS_SHARE = 0.6
/** A shorter path costs less than its heading would. */
const MIN_SAID_ONCE_CHARS = 7
const UNITS = { search: ['hit', 'hits'], listing: ['entry', 'entries'] } as const

/** The view of search hits or a listing, with each path said once. Lines are numbered from `offset + 1`. */
export async function selectData(output: Output, layout: DataLayout, limits: Limits, budgetChars: number, offset: number): Promise<Selection> {
  const found = await survey(output, layout, limits, offset)
  const { totalLines } = found
  const charsOf = (rows: Row[]): number => renderRows(rows, output.gutter).length
  const viewOf = (lines: DataLine[], width: 'wide' | 'narrow'): Row[] => {
    const rows = quote(lines.toSorted((a, b) => a.number - b.number), width, offset, offset + totalLines)
    const firstGap = rows.find((row) => row.type === 'gap')
    if (firstGap && layout === 'search') firstGap.note = 'gaps count lines of this output, not of a file'
    return [...rows, ...countsOfRest(found, lines, layout, budgetChars * COUNTS_SHARE)]
  }

  const whole = viewOf(found.beginning, 'wide')
  if (found.beginning.length === totalLines && charsOf(whole) <= budgetChars) return { rows: whole, totalLines }
  const ranked = rank(found, budgetChars * BEGINNING_SHARE)
  let [fitting, tooMany] = [0, ranked.length + 1]
  while (tooMany - fitting > 1) {
    const count = Math.floor((fitting + tooMany) / 2)
    if (charsOf(viewOf(ranked.slice(0, count), 'narrow')) <= budgetChars) fitting = count
    else tooMany = count
  }
  return { rows: viewOf(ranked.slice(0, fitting), 'narrow'), totalLines }
}

/** A beginning, the ending, the lines that stand out, then more of the beginning. */
function rank({ beginning, ending, standouts }: Survey, beginningChars: number): DataLine[] {
  let left = beginningChars
  const first = beginning.filter(({ narrow }, at) => (left -= narrow.length + 1) >= 0 || at === 0)
  return [...new Map([...first, ...ending, ...standouts, ...beginning].map((line) => [line.number, line])).values()]
}

/** Lines and the gaps between them. Neighbours in one place stand indented under a heading that names it. */
function quote(lines: DataLine[], width: 'wide' | 'narrow', offset: number, lastLine: number): Row[] {
  const rows: Row[] = []
  let heading: string | undefined
  let next = offset + 1
  for (const [at, { number, placed, chars, [width]: text }] of lines.entries()) {
    const { place = NO_PLACE, placeChars = 0, textAt = 0 } = placed ?? {}
    if (number > next) rows.push({ type: 'gap', first: next, last: number - 1 })
    // A line that does not spell its place, as in `tree`, needs a heading once a gap has hidden the one that the tool printed.
    const isAdrift = number > next && place !== NO_PLACE && lines[at - 1]?.placed?.place !== place
    if (heading !== place && text !== '--') {
      heading = (placeChars > 0 ? placeChars >= MIN_SAID_ONCE_CHARS && lines[at + 1]?.placed?.place === place : isAdrift) ? place : undefined
      if (heading) rows.push(ownRow(`in ${place}`))
    }
    const shown = heading === place && placeChars > 0 ? ` ${text.slice(placeChars)}` : unpadded(text, textAt)
    rows.push({ type: 'line', number, text: shown, why: 'a hit or entry', clipped: text.length !== chars })
    next = number + 1
  }
  return next <= lastLine ? [...rows, { type: 'gap', first: next, last: lastLine }] : rows
}

/** Without the blanks that line up the columns of `ls -l`. */
function unpadded(text: string, textAt: number): string {
  return /^[-dl][-r][-w]/.test(text) ? text.slice(0, textAt).replace(/ +/g, ' ') + text.slice(textAt) : text
}

function countsOfRest({ counts, troubles }: Survey, shown: DataLine[], layout: DataLayout, roomChars: number): Row[] {
  const rest = counts.without(shown.flatMap(({ placed }) => (placed?.role === 'item' ? [placed.place] : [])))
  const hiddenTroubles = troubles - shown.filter(({ isTrouble }) => isTrouble).length
  if (rest.size === 0 && hiddenTroubles === 0) return []
  const [one, many] = UNITS[layout]
  const remark = hiddenTroubles > 0 ? `; ${counted(hiddenTroubles, 'hidden line reads', 'hidden lines read')} as a failure or warning` : ''
  const total = ownRow(`${counted(sumOf(rest), one, many)} not shown${remark}`)
  return [total, ...countRows(rest, roomChars - renderRows([total]).length)]
}
