import type { Output, Text } from '../types.ts'
import { type FileSort, type Intent, intentOf, type Purpose, sortOfFiles } from './command.ts'
import { openingOf, type Sample, sampleOf } from './sample.ts'
import { isAligned, isDiff, isListing, isProse, isRepetitive, isSearch, isSource, isTable, isUsage, isWritten, opensAsDiff, runSigns } from './signs.ts'

/** How a text is built, which decides its view. `log` is any text whose lines stand by themselves: a run, a table, a program's prints. */
export type Layout = 'log' | 'source' | 'diff' | 'search' | 'listing' | 'text'

export interface Classification {
  /** Decides the threshold. A `log` is a run. A `document` that is laid out as a log is rows of data. */
  kind: 'log' | 'document' | 'source'
  layout: Layout
  why: string
  /** The model chose these very lines, so they are not read as JSON. */
  verbatim?: boolean
  /** It asked for the last lines of something. */
  wantsEnd?: boolean
  /** Its last part asks for information, and may have failed only to say what it found. */
  asksForReport?: boolean
}

interface Hints extends Intent {
  file: FileSort | undefined
  failed: boolean | undefined
  /** The longer stream. */
  text: Text
  /** Every program of the command shows something, and none runs anything. */
  onlyShows: boolean
  /** It is a file's content. */
  isRead: boolean
}

/** The share of log lines that makes a log, and that overrules the name of a source or text file. */
const CLEARLY_LOG = 0.5
const NOTHING_BUT_LOG = 0.85
/** The share of statements that makes source, and that does so when a failure suggests otherwise. */
const SOME_CODE = 0.15
const MOSTLY_CODE = 0.5
const STRAY_LOG_LINES = 0.1
const ENORMOUS_HIT_CHARS = 2000

const KINDS: Record<Layout, Classification['kind']> = { log: 'log', source: 'source', diff: 'source', search: 'document', listing: 'document', text: 'document' }

const as = (layout: Layout, why: string, kind = KINDS[layout]): Classification => ({ kind, layout, why })
const asRows = (why: string): Classification => as('log', why, 'document')
const isProgram = (purpose: Purpose): boolean => purpose === 'run' || purpose === 'other'

/** Tells what an output is by the ends of its text. The command and the exit status are hints. JSON is told by parsing it, later. */
export function classify(output: Output): Classification {
  const { form, failed } = output
  if (form === 'search' || form === 'listing') return as(form, `the tool returns a ${form === 'search' ? 'search result' : 'listing'}`)
  if (form === 'page') return as('text', 'the tool returns pages')
  const hints = hintsOf(output)
  if (form === 'readback') return { ...byContent(hints), kind: 'document', why: 'read back from a spill', verbatim: true }
  if (!isBounded(hints)) return failed && !hints.onlyShows ? afterFailure(hints) : byContent(hints)
  const { kind, layout } = byContent(hints)
  return { kind: kind === 'log' ? 'document' : kind, layout, why: 'the command bounds its own output', verbatim: true, wantsEnd: hints.wantsEnd }
}

function hintsOf({ text, stderr, command, path, failed }: Output): Hints {
  const intent = intentOf(command ?? '')
  const { purposes, files } = intent
  const onlyShows = purposes.length > 0 && !purposes.some(isProgram)
  const file = sortOfFiles(path === undefined ? (onlyShows ? files : []) : [path])
  const longer = stderr && stderr.length > text.length ? stderr : text
  return { ...intent, file, failed, onlyShows, isRead: path !== undefined || (onlyShows && files.length > 0), text: longer }
}

/** An unbounded program beside the bounded one may be what filled the output. */
function isBounded({ purposes, failed }: Hints): boolean {
  if (!purposes.includes('bounded') || purposes.includes('run')) return false
  return purposes.at(-1) === 'bounded' ? !failed || !purposes.includes('other') : !purposes.some((purpose) => purpose === 'other' || purpose === 'read')
}

/** A failed command's output is a log, unless it is clearly a document. */
function afterFailure({ text, purposes }: Hints): Classification {
  const log = { ...as('log', 'the command failed'), asksForReport: purposes.at(-1) === 'report' }
  // Where a file was printed first, the failure comes after it.
  const printsFile = purposes[0] === 'read' || purposes[0] === 'bounded'
  const first = openingOf(text)
  if (!printsFile && !opensAsDiff(first) && !isSource(first, SOME_CODE)) return log
  const sample = sampleOf(text)
  if (isDiff(sample)) return runSigns(sample).mark ? log : as('diff', 'a diff, though the command failed')
  const opening = printsFile ? sample.slice(0, Math.ceil(sample.length / 2)) : first
  const isCode = isSource(opening, SOME_CODE) && isSource(sample, printsFile ? SOME_CODE : MOSTLY_CODE)
  if (!isCode && !(printsFile && isProse(opening))) return log
  if (runSigns(printsFile ? opening : sample).mark || runSigns(sample).share > (printsFile ? STRAY_LOG_LINES : 0)) return log
  return as(isCode ? 'source' : 'text', `${isCode ? 'source code' : 'prose'}, though the command failed`)
}

/** What the command alone settles, where all that it does is show something. */
function byCommand({ purposes, searches, failed, onlyShows, text }: Hints, sample: Sample): Classification | undefined {
  const hasEnormousHits = text.head.length > ENORMOUS_HIT_CHARS * text.head.split('\n').length
  if (searches && onlyShows && (isSearch(sample) || hasEnormousHits)) return as('search', 'search hits')
  if (onlyShows && purposes.every((purpose) => purpose === 'listing')) return as('listing', 'the command lists files')
  if (failed || !onlyShows || !purposes.every((purpose) => purpose === 'report')) return undefined
  // A history or a query result can be all timestamps, and can quote a test run.
  const isText = isUsage(sample) || isProse(sample) || sample.some((line) => /^commit [\da-f]{7}/.test(line))
  return as(isText ? 'text' : 'log', 'the command asks for information', 'document')
}

function byContent(hints: Hints): Classification {
  const { purposes, file, failed, setsStatus, isRead, text } = hints
  const sample = sampleOf(text)
  const settled = isDiff(sample) ? as('diff', 'a diff') : byCommand(hints, sample)
  if (settled) return settled
  if (file !== 'source' && file !== 'prose' && isTable(sample)) return asRows('a table')
  const { share, mark } = runSigns(sample)
  const isNamed = file !== undefined && file !== 'log'
  const isPicked = hints.onlyShows && purposes.includes('search')
  if (share >= (isNamed ? NOTHING_BUT_LOG : CLEARLY_LOG)) return isPicked ? asRows('log lines that the command picked') : as('log', 'the lines of a log')
  if (isNamed) return as(file === 'source' ? file : 'text', `the name of a ${file} file`, file === 'text' ? 'document' : 'source')
  const isExpectedLog = file === 'log' || purposes.includes('run')
  const isQuiet = share < STRAY_LOG_LINES
  if (isQuiet && isSource(sample, mark || isExpectedLog ? MOSTLY_CODE : SOME_CODE)) return as('source', 'source code')
  if (isQuiet && !isExpectedLog && isProse(sample)) return as('text', 'prose', isRead ? 'source' : 'document')
  if (isPicked || (!mark && (purposes.at(-1) === 'search' || purposes.at(-1) === 'bounded'))) return asRows('lines that the command picked')
  if (mark) return as('log', mark)
  if (isQuiet && isUsage(sample)) return as('text', 'a list of options')
  if (isExpectedLog) return as('log', file === 'log' ? 'the name of a log file' : 'a test, build or install command')
  if (isQuiet && isAligned(sample)) return asRows('a table')
  const runsProgram = purposes.includes('other')
  if (isListing(sample) && !(runsProgram && sample.some((line) => /\S +\S.* /.test(line)))) return as('listing', 'a list of paths')
  if (isSearch(sample) && !runsProgram) return as('search', 'search hits')
  if (failed && setsStatus) return as('log', 'the command shows it as the cause of its failure')
  if (isQuiet && isWritten(sample)) return as('text', 'sentences')
  if (runsProgram) return as('log', "a program's output")
  if (hints.onlyShows && !isRead) return asRows('the command shows things')
  return isRepetitive(sample) ? as('log', 'lines of a few patterns', isRead ? 'document' : 'log') : as('text', 'no clear sign of a log')
}
