import type { Output, Text } from '../types.ts'
import { type Intent, intentOf, type Purpose } from './command.ts'
import { isDiff, isListing, isProse, isSearch, isSource, isTable, isUsage, opensAsDiff } from './document-signs.ts'
import { type FileSort, sortOfFiles } from './file-name.ts'
import { logShare, onlyCountsUp, redrawsLines, runMark } from './log-signs.ts'
import { openingOf, sampleOf } from './sample.ts'

/** How a text is built, which decides its outline. */
export type Layout = 'log' | 'source' | 'diff' | 'search' | 'listing' | 'text'

export interface Verdict {
  kind: 'log' | 'document' | 'source'
  /** A document can be laid out as a log: the model asked for just those lines of one. */
  layout: Layout
  why: string
  /** The model chose these very lines, so they get no other view than their beginning. */
  verbatim?: boolean
}

interface Clues extends Intent {
  file: FileSort | undefined
  failed: boolean | undefined
  /** The longer stream. */
  text: Text
  /** Every program of the command shows something, and none runs anything. */
  onlyShows: boolean
}

/** The share of log lines that makes a log, and that overrules the name of a source or text file. */
const CLEARLY_LOG = 0.5
const NOTHING_BUT_LOG = 0.85
/** The share of statements that makes source, and that does so when a failure suggests otherwise. */
const SOME_CODE = 0.15
const MOSTLY_CODE = 0.5
const STRAY_LOG_LINES = 0.1

const KINDS: Record<Layout, Verdict['kind']> = { log: 'log', source: 'source', diff: 'source', search: 'document', listing: 'document', text: 'document' }

/** Tells logs from documents by the ends of the text, the command and the exit status. JSON is told by parsing it, later. */
export function classify(output: Output): Verdict {
  const { form, failed } = output
  if (form === 'search' || form === 'listing') return verdict(form, `the tool returns a ${form === 'search' ? 'search result' : 'listing'}`)
  if (form === 'page') return verdict('text', 'the tool returns pages')
  const clues = cluesOf(output)
  if (form === 'readback') return { ...byContent(clues), kind: 'document', why: 'read back from a spill', verbatim: true }
  if (isBounded(clues)) {
    const { kind, layout } = byContent(clues)
    return { kind: kind === 'log' ? 'document' : kind, layout, why: 'the command bounds its own output', verbatim: true }
  }
  return failed && !clues.onlyShows ? afterFailure(clues) : byContent(clues)
}

function verdict(layout: Layout, why: string): Verdict {
  return { kind: KINDS[layout], layout, why }
}

function cluesOf({ text, stderr, command, path, failed }: Output): Clues {
  const intent = intentOf(command ?? '')
  const { purposes, files } = intent
  const onlyShows = purposes.length > 0 && purposes.every((purpose) => !isProgram(purpose))
  const file = sortOfFiles(path === undefined ? (onlyShows ? files : []) : [path])
  const longer = stderr && stderr.length > text.length ? stderr : text
  return { ...intent, file, failed, onlyShows, text: longer }
}

function isProgram(purpose: Purpose): boolean {
  return purpose === 'run' || purpose === 'other'
}

/** An unbounded program beside the bounded one may be what filled the output. */
function isBounded({ purposes, failed }: Clues): boolean {
  if (!purposes.includes('bounded') || purposes.includes('run')) return false
  return purposes.at(-1) === 'bounded' ? !failed || !purposes.includes('other') : !purposes.some((purpose) => purpose === 'other' || purpose === 'read')
}

/** A failed command's output is a log, unless it is clearly a document. */
function afterFailure({ text, purposes }: Clues): Verdict {
  const log = verdict('log', 'the command failed')
  // Where a file was printed first, the failure comes after it.
  const printsFile = purposes[0] === 'read' || purposes[0] === 'bounded'
  const first = openingOf(text)
  if (!printsFile && !opensAsDiff(first) && !isSource(first, SOME_CODE)) return log
  const sample = sampleOf(text)
  if (isDiff(sample)) return runMark(sample) ? log : verdict('diff', 'a diff, though the command failed')
  const opening = printsFile ? sample.slice(0, Math.ceil(sample.length / 2)) : first
  const isCode = isSource(opening, SOME_CODE) && isSource(sample, printsFile ? SOME_CODE : MOSTLY_CODE)
  if (!isCode && !(printsFile && isProse(opening))) return log
  if (runMark(printsFile ? opening : sample) || logShare(sample).share > (printsFile ? STRAY_LOG_LINES : 0)) return log
  return verdict(isCode ? 'source' : 'text', `${isCode ? 'source code' : 'prose'}, though the command failed`)
}

/** Anything else is a document, unless it is clearly a log. */
function byContent({ purposes, file, failed, setsStatus, onlyShows, text }: Clues): Verdict {
  const sample = sampleOf(text)
  if (isDiff(sample)) return verdict('diff', 'a diff')
  if (onlyShows && purposes.includes('search') && isSearch(sample)) return verdict('search', 'search hits')
  if (onlyShows && purposes.every((purpose) => purpose === 'listing')) return verdict('listing', 'the command lists files')
  // A history or a query result can be all timestamps, and can quote a test run.
  if (!failed && purposes.length > 0 && purposes.every((purpose) => purpose === 'report')) return verdict('text', 'the command asks for information')
  const isNamedDocument = file === 'source' || file === 'text'
  if (file !== 'source' && isTable(sample)) return verdict('text', 'a table')
  const { share, sign } = logShare(sample)
  if (share >= (isNamedDocument ? NOTHING_BUT_LOG : CLEARLY_LOG)) return verdict('log', sign)
  if (isNamedDocument) return verdict(file, `the name of a ${file} file`)
  const isExpectedLog = file === 'log' || purposes.includes('run')
  if (redrawsLines(text)) return verdict('log', 'progress drawn over itself')
  const mark = runMark(sample)
  if (isSource(sample, mark || isExpectedLog ? MOSTLY_CODE : SOME_CODE) && share < STRAY_LOG_LINES) return verdict('source', 'source code')
  if (mark && (isExpectedLog || !isProse(sample) || share >= STRAY_LOG_LINES)) return verdict('log', mark)
  if (isUsage(sample) && share < STRAY_LOG_LINES) return verdict('text', 'a list of options')
  if (isExpectedLog) return verdict('log', file === 'log' ? 'the name of a log file' : 'a test, build or install command')
  if (isListing(sample)) return verdict('listing', 'a list of paths')
  if (isSearch(sample)) return verdict('search', 'search hits')
  if (onlyCountsUp(sample)) return verdict('log', 'lines that only count up')
  if (failed && setsStatus && !isProse(sample)) return verdict('log', 'the command shows it as the cause of its failure')
  return verdict('text', 'no clear sign of a log')
}
