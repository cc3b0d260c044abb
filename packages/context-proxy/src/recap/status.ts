// How a command ended, in words of our own, so that a recap repeats no text of a result.
import { HOST_CUT_LINE, splitMarkers } from '@dsh-context/shared'
import { isHostShell } from '@dsh-context/shared/dsh/shells'
import { type HistoryEntry, outputOf } from '../history/entry.ts'

/** The first that the host's closing markers match is the status. */
const STATUSES: [marker: RegExp, status: string][] = [
  [/^\[(?:still running|status: (?:running|stopping))/m, 'running when last read'],
  [/^\[(?:Command )?timed out/m, 'timed out'],
  [/^\[.*\b(SIG[A-Z]{2,6})\b/m, 'killed by $1'],
  [/^\[(?:stopped: |status: killed)/m, 'stopped'],
  [/^\[.*(?:exit code:?|exited: code) (-?\d{1,10})\b/m, 'exit code $1'],
]

/** Undefined where the result does not say. */
export function statusOf(result: HistoryEntry): string | undefined {
  const output = outputOf(result)
  const lastLine = output.lastIndexOf('\n') + 1
  // Where the host's cap has cut a result, its note comes after the markers.
  const { heading, closing, failed } = splitMarkers(HOST_CUT_LINE.test(output.slice(lastLine)) ? output.slice(0, lastLine).trimEnd() : output)
  const status = statusIn(closing) ?? (heading && failed ? 'timed out' : undefined)
  // The host's own shells print no marker for exit code 0. Of any other tool, a missing marker says nothing.
  // A marker further up may be the real one, if a guard has added lines after it.
  const succeeded = isHostShell(result.tool!) && result.tool !== 'job_output' && failed === false && !result.isError && !statusIn(output)
  return status ?? (succeeded ? 'exit code 0' : undefined)
}

function statusIn(text: string): string | undefined {
  for (const [marker, status] of STATUSES) {
    const found = marker.exec(text)
    if (found) return status.replace('$1', found[1] ?? '')
  }
  return undefined
}
