// The lines that DSH's shells and editor put around an output. Newer hosts add `[stopped: …]` and `[still running after …]`.
import type { Loss } from '../notice.ts'

const CLOSING_LINE =
  /^(?:\[(?:exit code: |killed by signal: |timed out after |sandbox: |status: |stopped: |still running after |shell exited|shell killed by |output truncated|some output was dropped).*\]|The persistent \w+ shell was reset; .*)$/
const FAILURE_LINE = /^\[(?:exit code: -?[1-9]|killed by|timed out|stopped: |shell killed|shell exited: code -?[1-9]|status: (?:failed|killed|\w+, exit code: -?[1-9]))/m
const UNFINISHED_LINE = /^\[(?:still running|status: (?:running|stopping))/m
const TIMEOUT_OPENING = /^Your command timed out after \d+ seconds[^\n]{0,200}\n/
const LOST_BEGINNING = /^<response clipped><NOTE>The beginning [^<]{0,300}<\/NOTE>\n/
const CLIPPED_END = /<response clipped><NOTE>To save on context [^<]{0,300}<\/NOTE>\n?$/

/** Imitations in the output gain no more room than this. */
const MAX_CLOSING_LINES = 5
const MAX_MARKER_CHARS = 700

export interface Marked {
  heading: string
  body: string
  closing: string
  failed?: boolean
  loss?: Loss
}

/** Takes the markers off a shell's result by their wording, for where no value tells them from the output. */
export function splitMarkers(text: string): Marked {
  const timeout = TIMEOUT_OPENING.exec(text)?.[0] ?? ''
  const lostBeginning = LOST_BEGINNING.exec(text.slice(timeout.length))?.[0] ?? ''
  const heading = timeout + lostBeginning
  const end = closingStart(text)
  const status = text.slice(end)
  const { body, clipped } = splitClipped(text.slice(heading.length, status ? end + 1 : end))
  const failed = timeout !== '' || FAILURE_LINE.test(status) || (UNFINISHED_LINE.test(status) ? undefined : false)
  return { heading, body, closing: clipped + status, failed, loss: lostBeginning ? 'both' : clipped ? 'end' : undefined }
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
