import { formatNotice, type FullTextLocation } from '@dsh-context/shared'
import { type SpillContent, spillContent } from './spill/source.ts'
import { renderRows } from './text/rows.ts'
import { textOf } from './text/text.ts'
import { curate } from './views/index.ts'
import type { Curation, Limits, Output } from './views/types.ts'

/** A result taken apart: the output to curate, and the text around it that must survive exactly. */
export interface FramedOutput {
  output: Output
  /** What thresholds are held against: the length of the whole result, or of a file's own text. */
  resultChars: number
  /** Text before the notice, between the notice and the rows, and after the rows, each with its own line breaks. */
  opening?: string
  heading?: string
  closing?: string
  /** The whole result in fewer characters, to be sent if it needs no view. */
  respelt?: string
}

/** Keeps what a view leaves out. */
export interface SpillTarget {
  /** Each place where that may end up, the likeliest first. The notice gets room for the longest. */
  locations: [FullTextLocation, ...FullTextLocation[]]
  /** Absent where nothing is to be written. Resolves to where the text really is, or throws. */
  save?(content: SpillContent): Promise<FullTextLocation>
}

export interface Shortened {
  /** Absent where the notice leaves no room for a view. */
  curation?: Curation
  /** Absent where the result passes as it is. */
  text?: string
}

/** Less than this holds not even one gap. */
const MIN_ROWS_CHARS = 32
const IMITATED_STATUS = /^\[(?:exit code|killed by signal): /

/** The way from a result to its view: find the room, curate, save the whole text, and put the notice above the rows. */
export async function shorten(result: FramedOutput, limits: Limits, target: SpillTarget, curator: typeof curate = curate): Promise<Shortened> {
  const reservedChars = roomAroundRows(result, target)
  if (reservedChars + MIN_ROWS_CHARS > limits.maxChars) return {}

  const curation = await curator(result.output, limits, { resultChars: result.resultChars, reservedChars })
  if (!curation.view) {
    const { opening = '', heading = '', closing = '' } = result
    const respelt = curation.respelt && opening + heading + (closing ? curation.respelt.replace(/\r?\n$/, '') : curation.respelt) + closing
    return { curation, text: respelt ?? result.respelt }
  }

  const { spillText } = curation.view
  const whole = spillText === undefined ? result.output : { ...result.output, text: textOf(spillText) }
  const location = target.save ? await target.save(await spillContent(whole)) : target.locations[0]
  return { curation, text: assemble(result, curation, location) }
}

function roomAroundRows({ output, opening = '', heading = '', closing = '' }: FramedOutput, { locations }: SpillTarget): number {
  // An output has no more lines than characters.
  const mostLines = output.text.length + (output.stderr?.length ?? 0) + 1
  const notices = locations.flatMap((rest) => [false, true].map((shape) => formatNotice({ keptLines: mostLines, totalLines: mostLines, shape, rest }).length))
  return opening.length + Math.max(...notices) + '\n'.length + heading.length + Math.max(closing.length, 1)
}

function assemble({ output, opening = '', heading = '', closing = '' }: FramedOutput, { kind, view }: Curation, rest: FullTextLocation): string {
  const { rows, totalLines, isUnindented } = view!
  const keptLines = rows.filter((row) => row.type === 'line' && !row.clipped).length
  const notice = formatNotice({ keptLines, totalLines, shape: kind === 'json', unindented: isUnindented, rest })
  const body = renderRows(rows, output.gutter)
  // The host's UI reads a command's status from an unterminated last line, which must therefore never be the output's own.
  const ending = closing || (IMITATED_STATUS.test(body.slice(body.lastIndexOf('\n') + 1)) ? '\n' : '')
  return `${opening}${notice}\n${heading}${body}${ending}`.toWellFormed()
}
