import { JOB_CUT, jobCutMarker, jobIdOf, type Marked, splitMarkers, streamCutMarker, type WholeStream } from '@dsh-context/shared'
import { isHostShell } from '@dsh-context/shared/dsh/shells'
import * as z from 'zod/mini'
import { textOf } from '../../text/text.ts'
import type { Text } from '../../views/types.ts'
import { stderrSeparator } from '../../spill/source.ts'
import { commandOf, fieldsOf, isReadback } from '../call.ts'
import type { UnwrappedResult, Received } from './types.ts'

const Stream = z.object({ text: z.string(), truncated: z.boolean(), spillPath: z.optional(z.string()) })
const ShellValue = z.object({ stdout: Stream, stderr: Stream })

export type Stream = z.output<typeof Stream>
export type Streams = [stdout: Stream, stderr: Stream]

/** A command's two streams as the host kept them, and its markers. */
export interface Capture extends Omit<Marked, 'body' | 'finished'> {
  streams: Streams
  /** The host's words on what it cut, shown only while the cut stands. */
  cutMarkers: string
  /** The tool's value with other streams in it. Absent where the host would not render that as expected. */
  valueWith?(streams: Streams): object
}

/** `jobStreams` are what the host's job service has of the result's job. */
export function captureOf(received: Received, jobStreams?: WholeStream[]): Capture {
  const value = ShellValue.safeParse(received.value).data
  const exact = value && !received.replaced ? captureFromValue(received, [value.stdout, value.stderr]) : undefined
  if (exact) return exact
  const { body, ...marked } = splitMarkers(received.text)
  // The host's shells put no marker after a command that passed. Another plugin's shell may put none after one that failed.
  const failed = value ? hasFailed(received) : marked.failed || (isHostShell(received.name) ? marked.failed : undefined)
  const capture: Capture = { ...marked, failed, streams: splitStreams(body), cutMarkers: '' }
  if (value?.stdout.truncated || value?.stderr.truncated) return { ...capture, loss: 'beginning' }
  return jobIdOf(received.value) === undefined ? capture : captureFromJob(received, capture, jobStreams)
}

/** `recovered` holds the complete text of each stream that was read from the host's file. */
export function unwrapShell(received: Received, capture: Capture, recovered: (Text | undefined)[] = []): UnwrappedResult {
  const { name, args, text, value } = received
  const { streams, heading, closing, cutMarkers, failed, loss } = capture
  const stdout = recovered[0] ?? textOf(streams[0].text)
  const stderr = recovered[1] ?? textOf(streams[1].text)
  const stillCut = streams.some(({ truncated }, index) => truncated && !recovered[index])
  const isUndecoded = streams.some((stream, index) => !recovered[index] && stream.text.includes('\uFFFD'))
  return {
    output: {
      text: stdout,
      stderr: stderr.length > 0 ? stderr : undefined,
      ...commandOf(name, args, value),
      failed,
      form: isReadback(name, args) ? 'readback' : undefined,
    },
    resultChars: Math.max(text.length, recovered.some(Boolean) ? stdout.length + stderr.length : 0),
    heading,
    closing: (stillCut ? cutMarkers : '') + closing,
    loss: stillCut ? 'beginning' : (loss ?? (isUndecoded ? 'bytes' : undefined)),
  }
}

/** The value says exactly where the output ends, so no line of the output can pass for a marker. */
function captureFromValue(received: Received, streams: Streams): Capture | undefined {
  const { text, value } = received
  const cuts = streams.map(({ truncated, spillPath }) => (truncated ? streamCutMarker(spillPath) : ''))
  const body = joinStreams(streams[0].text + cuts[0], streams[1].text + cuts[1])
  if (!text.startsWith(body)) return undefined
  const status = text.slice(body.length).trim()
  return {
    streams,
    heading: '',
    cutMarkers: cuts.join(''),
    closing: status && `\n${status}`,
    failed: hasFailed(received),
    valueWith: ([stdout, stderr]) => ({ ...fieldsOf(value), stdout, stderr }),
  }
}

/** A job's streams come as one text. A command that has just been moved to the background may lack its beginning without a word. */
function captureFromJob({ name, value, replaced }: Received, capture: Capture, jobStreams: WholeStream[] | undefined): Capture {
  const key = name === 'job_output' ? 'text' : 'output'
  const files = key === 'output' ? (jobStreams?.flatMap(({ file }) => file ?? []) ?? []) : []
  const [cutMarkers, listed] = JOB_CUT.exec(capture.closing) ?? JOB_CUT.exec(files.length > 0 ? jobCutMarker(files) : '') ?? []
  if (cutMarkers === undefined || listed === undefined) return capture
  if (replaced) return { ...capture, loss: 'beginning' }
  const longest = Math.max(...capture.streams.map(({ text }) => text.length))
  const withFile = ({ text }: Stream, label: string): Stream => {
    const spillPath = listed.split(', ').find((path) => path.endsWith(`-${label}.log`))
    return { text, spillPath, truncated: jobStreams !== undefined || spillPath !== undefined || text.length === longest }
  }
  const otherMarkers = splitMarkers(String(fieldsOf(value)[key])).closing.replace(cutMarkers, '')
  return {
    ...capture,
    streams: [withFile(capture.streams[0], 'stdout'), withFile(capture.streams[1], 'stderr')],
    cutMarkers,
    closing: capture.closing.replace(cutMarkers, ''),
    valueWith: ([stdout, stderr]) => ({
      ...fieldsOf(value),
      [key]: joinStreams(stdout.text, stderr.text) + (stdout.truncated || stderr.truncated ? cutMarkers : '') + otherMarkers,
    }),
  }
}

function hasFailed({ value }: Received): boolean {
  const { exitCode, timedOut } = fieldsOf(value)
  return exitCode !== 0 || timedOut === true
}

function joinStreams(stdout: string, stderr: string): string {
  return stderr === '' ? stdout : stdout + stderrSeparator(stdout) + stderr
}

function splitStreams(body: string): Streams {
  const separator = stderrSeparator('')
  const at = body.startsWith(separator) ? 0 : body.indexOf(`\n${separator}`) + 1
  const stderr = body.startsWith(separator, at) ? body.slice(at + separator.length) : ''
  return [
    { text: stderr ? body.slice(0, at) : body, truncated: false },
    { text: stderr, truncated: false },
  ]
}
