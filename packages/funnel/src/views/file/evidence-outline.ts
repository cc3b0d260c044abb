import { OUTLINE_MARK } from '@dsh-context/shared'
import { charsOf, note } from '../../text/notes.ts'
import type { Row, Selection } from '../types.ts'
import type { Outline } from './outline.ts'

const HEADER = '[excerpts of the rest, each after @ its line number]'

/** The outline of a log that is shown as a document: the lines that its log view would keep. */
export class EvidenceOutline implements Outline {
  readonly #evidence: Selection

  constructor(evidence: Selection) {
    this.#evidence = evidence
  }

  add(): void {}

  rows(shownLines: number, _wantedChars: number, maxChars: number): Row[] {
    const rows = this.#evidence.rows.flatMap((row) => (row.type === 'line' && row.number > shownLines ? `${OUTLINE_MARK}${row.number} ${row.text}` : []))
    let excess = charsOf([HEADER, ...rows]) - maxChars
    while (excess > 0 && rows.length > 0) excess -= charsOf([rows.pop()!])
    return rows.length === 0 ? [] : [HEADER, ...rows].map(note)
  }
}
