// Which rows of a view are its gaps. A command can print a line that looks like one, as `cat` of an older view does.
import type { TextFile } from '@dsh-context/shared/client/text-file.ts'
import { parseNotice } from '@dsh-context/shared/notice'
import { CLIP_MARK, type Gap, parseGap } from '@dsh-context/shared/view'

export interface ViewGap extends Gap {
  row: number
  /** If the row were a line of the output, it would be one of these lines: those that the rows since the last gap can quote. */
  near: [first: number, last: number]
}

/** The rows that read as gaps, are in order, and lie within the lines that the notice counts. A JSON view counts none, and so has none. */
export function likelyGaps(rows: string[], outputRows: number[] = []): ViewGap[] {
  const noticeRow = rows.findIndex(parseNotice)
  const { totalLines = 0 } = parseNotice(rows[noticeRow] ?? '') ?? {}
  const gaps: ViewGap[] = []
  for (const [row, text] of rows.entries()) {
    const gap = row > noticeRow && text.endsWith(' …]') && !outputRows.includes(row) && parseGap(text)
    const before = gaps.at(-1) ?? { row: noticeRow, last: 0 }
    if (gap && gap.first > before.last && gap.first <= gap.last && gap.last <= totalLines) gaps.push({ ...gap, row, near: [before.last + 1, before.last + row - before.row] })
  }
  return gaps
}

/** The likely gaps, without those that the full text has as lines of its own. */
export async function checkedGaps(rows: string[], text: Pick<TextFile, 'lines'>): Promise<ViewGap[]> {
  const outputRows: number[] = []
  let gaps = likelyGaps(rows)
  if (addsUp(rows, gaps)) return gaps
  for (let at = 0; at < gaps.length; ) {
    const { row, near } = gaps[at]!
    const printed = (await text.lines(...near)).filter((line) => line.text.includes(rows[row]!)).length
    // A real gap can follow a line of output that reads the same, so each printed line accounts for one row only.
    const accounted = outputRows.filter((other) => other > (gaps[at - 1]?.row ?? 0) && rows[other] === rows[row]).length
    if (printed > accounted) {
      outputRows.push(row)
      gaps = likelyGaps(rows, outputRows)
    } else at++
  }
  return gaps
}

/** Whether every row that reads as a gap was taken, and they hide exactly what the notice does not count as kept. Then the text need not be read. */
function addsUp(rows: string[], gaps: Gap[]): boolean {
  const { keptLines = 0, totalLines } = rows.map(parseNotice).find(Boolean) ?? {}
  const hidden = gaps.reduce((lines, { first, last }) => lines + last - first + 1, 0)
  return rows.filter(parseGap).length === gaps.length && keptLines + hidden === totalLines && !rows.some((row) => row.includes(CLIP_MARK))
}
