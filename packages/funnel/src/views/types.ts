import type { Gap } from '@dsh-context/shared'
import type { Dialect } from '../command/index.ts'
import type { Plan } from './plan.ts'

/** Text that may be too large to hold, and can be read any number of times. */
export interface Text {
  /** Characters, or bytes where the text is in a file. */
  length: number
  /** The first and last `SAMPLE_CHARS` or so, to tell the kind of output by. They overlap in a short text. */
  head: string
  tail: string
  /** The text in order, in pieces of about `CHUNK_CHARS`. The event loop gets a turn between pieces. */
  chunks(): AsyncIterable<string>
}

/** What stands before a shown line. */
export type Gutter = (line: number) => string

/** What a tool printed, without the host's envelope and status markers, and what is known of where it came from. */
export interface Output {
  text: Text
  /** A shell's second stream. Its lines are numbered on from `text`, after one `[stderr]` line that every view keeps. */
  stderr?: Text
  /** The shell command, if a shell ran one. */
  command?: string
  /** The shell that the command is written for. */
  dialect?: Dialect
  /** Whether the command ended badly (non-zero exit, signal, timeout); undefined where nobody knows. */
  failed?: boolean
  /** The file whose content this is. */
  path?: string
  /** Set where the tool itself settles that this is no log: search hits, a list of paths, a page, or text read back from a spill. */
  form?: 'search' | 'listing' | 'page' | 'readback'
  /** What stands before each shown line, such as a file read's line number. It counts against the budget. */
  gutter?: Gutter
  /** Lines after this one may be counted but not quoted, even in part: no guard plugin has seen them. */
  lastQuotableLine?: number
  /** What a search tool looked for. */
  pattern?: string
  /** What the model is after, as far as the conversation tells. */
  clues?: Clue[]
  /** Runs of lines that the model has seen, in order. The view of a run shows each as a gap with its note. */
  seen?: Gap[]
  /** `Selection.failures` of the last view of the same command. */
  previousFailures?: string[]
  /** Set by whoever has had to plan it already. */
  plan?: Plan
}

/** A recent piece of the conversation, and how much it says about what the model is after. */
export interface Clue {
  text: string
  weight: number
  /** A tool printed it; the user and the model did not say it. */
  isOutput: boolean
}

export interface Limits {
  maxChars: number
  documentMaxChars: number
  sourceMaxChars: number
  keepHead: number
  keepTail: number
  keepPatterns: readonly string[]
  maxLineChars: number
  numberEvery: number
}

export type Kind = Plan['kind'] | 'json'

/** A line of the output, cleaned and clipped. `why` names the reason it was kept. */
export interface LineRow {
  type: 'line'
  number: number
  text: string
  why: string
  /** Part of the line is left out, so the notice does not count it as kept. */
  clipped?: boolean
  /** The blanks and carriage return that were taken off its end. They get a mark if a similar line ends otherwise. */
  ending?: string
  /** Orders the pieces of a line that has bare carriage returns in it. */
  piece?: number
  /** The path that it leaves out, which a row above it says once. */
  under?: string
}

/** Lines left out, with an optional count of what they hold. */
export interface GapRow extends Gap {
  type: 'gap'
}

/** A row that describes the output rather than quoting a whole line: an outline entry, or part of a JSON shape. */
export interface NoteRow {
  type: 'note'
  text: string
  /** It stands below this line, or below the gap that hides this line. Without it, it stands at the top. */
  at?: number
  /** The lines that it quotes parts of. */
  quotes?: number[]
}

export type Row = LineRow | GapRow | NoteRow

export interface Selection {
  rows: Row[]
  totalLines: number
  /** Set where the rows' line numbers refer to another rendering of `Output.text` (JSON with its strings unescaped), to be spilled in its place. */
  spillText?: string
  /** The rows hold a JSON value and all that was printed around it, less only its indentation. */
  isUnindented?: boolean
  /** What tells a run's failures apart, whatever their order, line numbers and timings. Absent where it is no run, or they are too many to list. */
  failures?: string[]
}

/** What an output was taken for, and its view. It has none if it is no longer than its threshold. */
export interface Curation {
  kind: Kind
  /** Why this kind was chosen. */
  why: string
  thresholdChars: number
  view?: Selection
  /** In place of a view: all of the text, in fewer characters. */
  respelt?: string
}

/** What surrounds the rows in the result. */
export interface Frame {
  /** The length of the result as the host would send it, which is what thresholds are held against. */
  resultChars: number
  /** Room that the notice, envelope and status markers take from the view's budget. */
  reservedChars: number
}
