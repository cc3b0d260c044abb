// The lines that DSH puts around an output, and its words for what it has cut.
import type { Loss } from '../notice.ts'
import { escapeRegex } from '../text.ts'
import { PRUNED_MARK } from './context.ts'
import { hostFileKindOf } from './paths.ts'

/** The words with which each closing line opens. From `[stopped` on they are 0.2's, and from `[wait` on a terminal's. */
const CLOSING_LINE = new RegExp(
  String.raw`^(?:\[(?:exit code: |killed by signal: |timed out after |sandbox: |status: |shell exited|shell killed by |output truncated|some output was dropped|` +
    String.raw`stopped: |still running after |Command finished with exit code |Command timed out or OOM|wait: |session: |lines: \d).*\]|` +
    String.raw`The persistent \w+ shell was reset; .*|The command keeps running in the background\. .*)$`,
)
const FAILURE_LINE =
  /^\[(?:(?:exit code:|shell exited: code|Command finished with exit code) -?[1-9]|killed by|timed out|Command timed out|stopped: |shell killed|status: (?:failed|killed|\w+, exit code: -?[1-9]))/m
/** The command still runs, or a terminal ran it, which tells no exit status. */
const NO_STATUS_LINE = /^\[(?:still running|status: (?:running|stopping|\w+, (?:wait|session exited): )|wait: |lines: )/m
/** Exit codes from 124 up are those of `timeout`, of a missing program, or of a signal. */
const OWN_END_LINE = /^\[(?:(?:exit code:|Command finished with exit code|status: completed, exit code:) (?:\d\d?|1[01]\d|12[0-3])|output truncated;.*|some output was dropped.*)\]$/
/** A terminal drops the beginning of what is too long. */
const TERMINAL_CUT = /^\[output truncated\]$/m
const SHELL_RESET = /^The persistent \w+ shell was reset; /m
const MOVED_TO_JOB = /^\[still running after [^\n]{0,40}; moved to background job ([\w-]{1,64})\]/m
const STARTED_JOB = /^started background job ([\w-]{1,64})$/m
const TIMEOUT_OPENING = /^Your command timed out after \d+ seconds[^\n]{0,200}\n/
const LOST_BEGINNING = /^<response clipped><NOTE>The beginning [^<]{0,300}<\/NOTE>\n/
const CLIPPED_END = /<response clipped><NOTE>To save on context [^<]{0,300}<\/NOTE>\n?$/

/** After a job's output, where some of it is no longer in memory. It lists the stream files. */
export const JOB_CUT = /\n\[some output was dropped from memory; full output: (.*)\]/
/** After the hits or paths of a search that the host has capped. */
export const SEARCH_CUT = /\n\n\([^\n]*(?:could not be saved|result stored at)[^\n]*\)$/
/** A line that the host puts where it has cut a stream, a job's output or a whole result, or has pruned one. */
export const HOST_CUT_LINE = new RegExp(String.raw`^(?:\[output truncated; |\[some output was dropped |${escapeRegex(PRUNED_MARK.trim())}|\[\.\.\.\]$|\(Omitted \d+ bytes\. )`)
const NAMES_STREAMS = /^\[(?:output truncated|some output was dropped from memory); full output: (.*)\]$/gm
const NAMES_STORED = /^\([^\n]{0,200}? result stored at: (.+?[\\/]session-[0-9a-f]{12}[\\/][\w.~-]+)\. /gm
/** The last line of a result that the host's cap has cut to its head and tail. From 0.2 there is a gap between the two. */
const CAP_NOTICE = /(?:^|\n\n)\(Omitted \d+ bytes\. [^\n]*/g
const CAP_GAP = '\n\n[...]\n\n'

/** Imitations in the output gain no more room than this. */
const MAX_CLOSING_LINES = 6
const MAX_MARKER_CHARS = 700

export interface Marked {
  heading: string
  body: string
  closing: string
  failed?: boolean
  /** The command ran to its own end: it was not timed out, killed, denied by the sandbox or moved to the background. */
  finished: boolean
  loss?: Loss
}

/** What follows a command's stream that the host has cut. */
export function streamCutMarker(file: string | undefined): string {
  return `\n[output truncated; full output: ${file ?? '(unavailable)'}]`
}

export function jobCutMarker(files: string[]): string {
  return `\n[some output was dropped from memory; full output: ${files.join(', ')}]`
}

/** The files in which, by a result's words, the host has the whole text. Any tool can print such words, so each is a claim to be checked. */
export function hostFilesNamedIn(result: string): string[] {
  const streams = [...result.matchAll(NAMES_STREAMS)].flatMap(([, list]) => list!.split(/(?<=\.log), /))
  return [...streams, ...[...result.matchAll(NAMES_STORED)].map(([, path]) => path!)].filter(hostFileKindOf)
}

/** The job that a command became when it outlived its timeout. The cap's notice may follow the marker that says so. */
export function jobMovedTo(result: string): string | undefined {
  return MOVED_TO_JOB.exec(result.slice(-2 * MAX_MARKER_CHARS))?.[1]
}

/** The job that a command runs as, whether it was started or moved there. */
export function jobStartedBy(result: string): string | undefined {
  return jobMovedTo(result) ?? STARTED_JOB.exec(result.slice(-MAX_MARKER_CHARS))?.[1]
}

/** Of a result that the host's cap has cut: the file that has it whole, and a test of whether a text is that whole. */
export function capOn(result: string): { file: string; wasCutFrom(whole: string): boolean } | undefined {
  const notice = [...result.matchAll(CAP_NOTICE)].at(-1)
  const [file] = hostFilesNamedIn(notice?.[0] ?? '')
  if (!notice || !file) return undefined
  const kept = result.slice(0, notice.index)
  function wasCutFrom(whole: string): boolean {
    let head = 0
    while (head < kept.length && kept[head] === whole[head]) head++
    return whole.endsWith(kept.slice(head + CAP_GAP.length))
  }
  return { file, wasCutFrom }
}

/** Takes the markers off a shell's result by their wording, for where no value tells them from the output. */
export function splitMarkers(text: string): Marked {
  const timeout = TIMEOUT_OPENING.exec(text)?.[0] ?? ''
  const lostBeginning = LOST_BEGINNING.exec(text.slice(timeout.length))?.[0] ?? ''
  const heading = timeout + lostBeginning
  const end = closingStart(text)
  const status = text.slice(end)
  const { body, clipped } = splitClipped(text.slice(heading.length, status ? end + 1 : end))
  const failed = timeout !== '' || FAILURE_LINE.test(status) || (NO_STATUS_LINE.test(status) ? undefined : false)
  const finished = timeout === '' && !jobStartedBy(text) && status.split('\n').slice(1).every((line) => OWN_END_LINE.test(line))
  const loss = lostBeginning ? 'both' : clipped ? 'end' : TERMINAL_CUT.test(status) ? 'beginning' : undefined
  return { heading, body, closing: clipped + status, failed, finished, loss }
}

/** Whether a persistent shell's result says that the next command gets a new shell, in the workspace's own folder. */
export function wasShellReset(result: string): boolean {
  return SHELL_RESET.test(result.slice(closingStart(result)))
}

/** Takes off the note with which the host ends a text that it clipped, and moves the note to a line of its own. */
export function splitClipped(text: string): { body: string; clipped: string } {
  const note = CLIPPED_END.exec(text.slice(-MAX_MARKER_CHARS))?.[0]
  if (note === undefined) return { body: text, clipped: '' }
  return { body: text.slice(0, -note.length), clipped: `\n${note.trimEnd()}` }
}

/** Where the line break before the first closing marker is. */
function closingStart(text: string): number {
  let end = text.length
  for (let lines = 0; lines < MAX_CLOSING_LINES; lines++) {
    const window = text.slice(Math.max(0, end - MAX_MARKER_CHARS), end)
    const lineBreak = window.lastIndexOf('\n')
    if (lineBreak < 0 || !CLOSING_LINE.test(window.slice(lineBreak + 1))) break
    end -= window.length - lineBreak
  }
  return end
}
