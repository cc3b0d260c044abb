import { formatNotice, type FullTextLocation } from '@dsh-context/shared'
import { curate } from './views/index.ts'
import { renderRows } from './text/rows.ts'
import { textOf } from './text/text.ts'
import type { Curation, Limits, Output } from './views/types.ts'
import { type SpillContent, spillContent } from './spill/source.ts'

/** A result taken apart: the output to curate, and the text around it that must survive exactly. */
export interface FramedOutput {
  output: Output
  /** The length of the whole result, which thresholds are held against. */
  resultChars: number
  /** Text before the notice, between the notice and the rows, and after the rows, each with its own line breaks. */
  opening?: string
  heading?: string
  closing?: string
}

/** Keeps what a view leaves out. */
export interface SpillTarget {
  /** Where that will be if all goes as planned. The notice's room is reserved for it. */
  planned: FullTextLocation
  /** Absent where nothing is to be written. Resolves to where the text really is, or throws. */
  save?(content: SpillContent): Promise<FullTextLocation>
}

export interface Shortened {
  /** Absent where the notice leaves no room for a view. */
  curation?: Curation
  /** Absent where the result passes whole. */
  text?: string
}

/** Less than this holds not even one gap. */
const MIN_ROWS_CHARS = 32
const IMITATED_STATUS = /^\[(?:exit code|killed by signal): /

/** The view of a parcel, or undefined where it passes whole. */
export async function planView(parcel: FramedOutput, limits: Limits, rest: FullTextLocation, curator: typeof curate = curate): Promise<Curation | undefined> {
  const { output, resultChars, opening = '', heading = '', closing = '' } = parcel
  // An output has no more lines than characters.
  const mostLines = output.text.length + (output.stderr?.length ?? 0) + 1
  const notices = [false, true].map((shape) => formatNotice({ keptLines: mostLines, totalLines: mostLines, shape, rest }).length)
  const reservedChars = opening.length + Math.max(...notices) + '\n'.length + heading.length + Math.max(closing.length, 1)
  if (reservedChars + MIN_ROWS_CHARS > limits.maxChars) return undefined
  return curator(output, limits, { resultChars, reservedChars })
}

/** Curates a parcel, saves the rest and words the notice. Undefined means that the result passes whole. */
export async function shorten(parcel: FramedOutput, limits: Limits, keeper: SpillTarget, planned?: Curation): Promise<Shortened> {
  let curation = planned ?? (await planView(parcel, limits, keeper.planned))
  if (!curation?.view) return { curation }
  const { spillText } = curation.view
  const original = spillText === undefined ? parcel.output : { ...parcel.output, text: textOf(spillText) }
  const rest = keeper.save ? await keeper.save(await spillContent(original)) : keeper.planned
  // A fallback store's longer path takes room from the rows.
  if (rest !== keeper.planned) curation = await planView(parcel, limits, rest)
  return { curation, text: curation?.view && assemble(parcel, curation, rest) }
}

function assemble({ output, opening = '', heading = '', closing = '' }: FramedOutput, { kind, view }: Curation, rest: FullTextLocation): string {
  const { rows, totalLines } = view!
  const keptLines = rows.filter((row) => row.type === 'line' && !row.clipped).length
  const notice = formatNotice({ keptLines, totalLines, shape: kind === 'json', rest })
  const body = renderRows(rows, output.gutter)
  // The host's UI reads a command's status from an unterminated last line, which must therefore never be the output's own.
  const ending = closing || (IMITATED_STATUS.test(body.slice(body.lastIndexOf('\n') + 1)) ? '\n' : '')
  return `${opening}${notice}\n${heading}${body}${ending}`.toWellFormed()
}
