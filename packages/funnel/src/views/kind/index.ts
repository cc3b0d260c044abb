import type { Command, Purpose } from '../../command/index.ts'
import type { HitHints } from '../data/hits.ts'
import type { Output, Text } from '../types.ts'
import { type FileSort, sortOfFiles } from './names.ts'
import { openingOf, type Sample, sampleOf } from './sample.ts'
import { hasFigures, isAligned, isCounts, isDiff, isListing, isListOfNames, isProperties, isProse, isRepetitive, isSearch, isSettings, isSource, isTable, isTree, isUniform, isUsage, isWritten, opensAsDiff, runSigns } from './signs.ts'

/** How a text is built, which decides its view. `lines` is any text whose lines stand by themselves: a run, a table, a program's prints. */
export type Layout = 'lines' | 'source' | 'diff' | 'search' | 'listing' | 'text'

export interface Classification {
  /** Decides the threshold. A `log` is a run. `data` that is laid out as lines is a table, or lines that the model picked. */
  kind: 'log' | 'data' | 'source'
  layout: Layout
  why: string
  /** The model chose these very lines, so they are not read as JSON. */
  verbatim?: boolean
  /** It asked for the last lines of something. */
  wantsEnd?: boolean
  /** Its last part asks for information, and may have failed only to say what it found. */
  asksForReport?: boolean
  /** It is a diff that makes the same few changes over and over, so its view goes by patterns. */
  isUniform?: boolean
  /** It is source code that a program printed. Nobody edits that, so its view is no larger than that of data. */
  isPrinted?: boolean
  /** It passes whole as far as data does, but past that it is viewed as a run. */
  mayBeLog?: boolean
  /** It is a table whose columns blanks line up. */
  isTable?: boolean
}

interface Hints extends Command {
  hits: HitHints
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

const KINDS: Record<Layout, Classification['kind']> = { lines: 'log', source: 'source', diff: 'source', search: 'data', listing: 'data', text: 'data' }

const as = (layout: Layout, why: string, kind = KINDS[layout]): Classification => ({ kind, layout, why })
const asRows = (why: string): Classification => as('lines', why, 'data')
const asDiff = (why: string, sample: Sample): Classification => ({ ...as('diff', why), isUniform: isUniform(sample) })
const isProgram = (purpose: Purpose): boolean => purpose === 'run' || purpose === 'other'

/** Tells what an output is by the ends of its text. The command and the exit status are hints. JSON is told by parsing it, later. */
export function classify(output: Output, command: Command, hits: HitHints): Classification {
  const { form, failed } = output
  if (form === 'search' || form === 'listing') return as(form, `the tool returns a ${form === 'search' ? 'search result' : 'listing'}`)
  if (form === 'page') return as('text', 'the tool returns pages')
  const hints = hintsOf(output, command, hits)
  if (form === 'readback') return { ...byContent(hints), kind: 'data', why: 'read back from a spill', verbatim: true }
  if (!isBounded(hints)) {
    const found = failed && !hints.onlyShows ? afterFailure(hints) : byContent(hints)
    return found.kind === 'data' && found.layout !== 'text' && !hints.isRead ? { ...found, isTable: isAligned(sampleOf(hints.text)) } : found
  }
  const { kind, layout } = byContent(hints)
  return { kind: kind === 'log' ? 'data' : kind, layout, why: 'the command bounds its own output', verbatim: true, wantsEnd: hints.wantsEnd }
}

function hintsOf({ text, stderr, path, failed }: Output, command: Command, hits: HitHints): Hints {
  const { purposes, parts } = command
  const files = parts.flatMap((part) => (part.search || part.purpose === 'listing' ? [] : part.files))
  const onlyShows = purposes.length > 0 && !purposes.some(isProgram)
  const file = sortOfFiles(path === undefined ? (onlyShows ? files : []) : [path])
  const longer = stderr && stderr.length > text.length ? stderr : text
  return { ...command, hits, file, failed, onlyShows, isRead: path !== undefined || (onlyShows && (files.length > 0 || purposes.includes('read'))), text: longer }
}

/** Whether the output comes from a command that limits its lines, such as `head`, and from no other program in the call. */
function isBounded({ purposes, failed }: Hints): boolean {
  if (!purposes.includes('bounded') || purposes.includes('run')) return false
  return purposes.at(-1) === 'bounded' ? !failed || !purposes.includes('other') : !purposes.some((purpose) => purpose === 'other' || purpose === 'read')
}

/** A failed command's output is a log, unless it is clearly a document. */
function afterFailure({ text, purposes }: Hints): Classification {
  const log = { ...as('lines', 'the command failed'), asksForReport: purposes.at(-1) === 'report' }
  // Where a file was printed first, the failure comes after it.
  const printsFile = purposes[0] === 'read' || purposes[0] === 'bounded'
  const first = openingOf(text)
  if (isListOfNames(first) && isListOfNames(sampleOf(text))) return asRows('a list of names, though the command failed')
  if (!printsFile && !opensAsDiff(first) && !isSource(first, SOME_CODE)) return log
  const sample = sampleOf(text)
  if (isDiff(sample)) return runSigns(sample).mark ? log : asDiff('a diff, though the command failed', sample)
  const opening = printsFile ? sample.slice(0, Math.ceil(sample.length / 2)) : first
  const isCode = isSource(opening, SOME_CODE) && isSource(sample, printsFile ? SOME_CODE : MOSTLY_CODE)
  if (!isCode && !(printsFile && isProse(opening))) return log
  if (runSigns(printsFile ? opening : sample).mark || runSigns(sample).share > (printsFile ? STRAY_LOG_LINES : 0)) return log
  return as(isCode ? 'source' : 'text', `${isCode ? 'source code' : 'prose'}, though the command failed`)
}

/** What the command alone settles, where all that it does is show something. */
function byCommand({ purposes, parts, searches, hits, failed, onlyShows, text }: Hints, sample: Sample): Classification | undefined {
  const hasEnormousHits = text.head.length > ENORMOUS_HIT_CHARS * text.head.split('\n').length
  if (onlyShows && isCounts(sample, parts.some(({ search }) => search?.prints === 'counts'))) return asRows('counts by file')
  if (searches && onlyShows && (isSearch(sample, hits) || hasEnormousHits)) return as('search', 'search hits')
  if (onlyShows && parts.every(({ purpose, origin }) => purpose === 'listing' || (purpose === 'bounded' && origin === 'listing'))) return isProperties(sample) ? asRows('properties of files') : as('listing', 'the command lists files')
  if (failed || !onlyShows || !purposes.every((purpose) => purpose === 'report')) return undefined
  // A history or a query result can be all timestamps, and can quote a test run.
  const isText = isUsage(sample) || isProse(sample) || sample.some((line) => /^commit [\da-f]{7}/.test(line))
  return as(isText ? 'text' : 'lines', 'the command asks for information', 'data')
}

function byContent(hints: Hints): Classification {
  const { purposes, file, failed, setsStatus, isRead, text } = hints
  // Nothing but a log or a diff overrules a source file's name, and the first lines tell that there is none.
  const opening = file === 'source' && !hints.searches ? openingOf(text) : undefined
  if (opening && !opensAsDiff(opening) && runSigns(opening).share < CLEARLY_LOG) return as('source', 'the name of a source file')
  const sample = sampleOf(text)
  const settled = isDiff(sample) ? asDiff('a diff', sample) : byCommand(hints, sample)
  if (settled) return settled
  if (file !== 'source' && file !== 'prose' && isTable(sample)) return asRows('a table')
  const { share, mark } = runSigns(sample)
  const isNamed = file !== undefined && file !== 'log'
  const isPicked = hints.onlyShows && purposes.includes('search')
  if (share >= (isNamed ? NOTHING_BUT_LOG : CLEARLY_LOG)) return isPicked ? asRows('log lines that the command picked') : as('lines', 'the lines of a log')
  const repeatsItself = (): boolean => isRepetitive(sample.filter((line) => /\w/.test(line)), 0.9)
  if (file === 'text' && repeatsItself()) return asRows('lines of a few patterns')
  if (isNamed) return as(file === 'source' ? file : 'text', `the name of a ${file} file`, file === 'text' ? 'data' : 'source')
  const isExpectedLog = file === 'log' || purposes.includes('run')
  const isQuiet = share < STRAY_LOG_LINES
  const runsProgram = purposes.includes('other')
  // What a program prints in the same few lines over and over is a report, even if it has braces.
  const isPrinted = runsProgram && !isRead
  if (isQuiet && isPrinted && !isExpectedLog && isSettings(sample)) return asRows('a list of settings')
  if (isQuiet && isSource(sample, mark || isExpectedLog ? MOSTLY_CODE : SOME_CODE) && !(isPrinted && repeatsItself())) return { ...as('source', 'source code'), isPrinted }
  if (isQuiet && !isExpectedLog && !(failed && mark) && isProse(sample, isRead)) return as('text', 'prose', isRead ? 'source' : 'data')
  if (isPicked || ((!mark || isQuiet) && (purposes.at(-1) === 'search' || purposes.at(-1) === 'bounded'))) return asRows('lines that the command picked')
  if (mark) return as('lines', mark)
  if (isQuiet && isUsage(sample)) return as('text', 'a list of options')
  if (isExpectedLog) return as('lines', file === 'log' ? 'the name of a log file' : 'a test, build or install command')
  if (isQuiet && isAligned(sample)) return asRows('a table')
  if (isListing(sample) && !(runsProgram && sample.some((line) => /\S +\S.* /.test(line)))) return as('listing', 'a list of paths')
  if (isTree(sample)) return asRows('a tree')
  if (isCounts(sample, false)) return asRows('counts by file')
  if (isSearch(sample, hints.hits) && !runsProgram) return as('search', 'search hits')
  if (failed && setsStatus) return as('lines', 'the command shows it as the cause of its failure')
  if (isQuiet && isWritten(sample)) return as('text', 'sentences')
  if (runsProgram) return as('lines', "a program's output")
  if (hints.onlyShows && !isRead) return asRows('the command shows things')
  if (isRepetitive(sample)) return { ...as('lines', 'lines of a few patterns', isRead ? 'data' : 'log'), mayBeLog: true }
  return hasFigures(sample) ? { ...asRows('a report of figures'), mayBeLog: true } : as('text', 'no clear sign of a log')
}
