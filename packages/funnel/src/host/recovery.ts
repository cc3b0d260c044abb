// The host keeps only the end of a long stream in a shell's value, and the whole stream in a file.
import { basename } from 'node:path'
import { spillLayoutOf, type WholeStream } from '@dsh-context/shared'
import { entryAt } from '../spill/folder.ts'
import { fileText } from '../spill/source.ts'
import { MAX_WHOLE_CHARS, readWhole, textOf } from '../text/text.ts'
import type { Curation, Text } from '../views/types.ts'
import { excerptFor } from './excerpt.ts'
import { captureOf, type Stream, type Streams, unwrapShell } from './unwrap/shell.ts'
import type { Received, UnwrappedResult } from './unwrap/types.ts'

export interface Recovery {
  /** The result with its complete streams. */
  whole: UnwrappedResult
  /** The value that lets other plugins see the recovered text before the model does. */
  value: object
  /** Set where the streams are too large for the value, which then has only the excerpt that this view quotes from. */
  planned?: { curation: Curation; marginBytes: number }
}

const MATCHING_TAIL_CHARS = 8000

/** Undefined where nothing was cut, nothing can be recovered, or `plan` finds that the result passes as it is. */
export async function recover(
  received: Received,
  jobStreams: WholeStream[] | undefined,
  signal: AbortSignal,
  plan: (whole: UnwrappedResult) => Promise<Curation | undefined>,
): Promise<Recovery | undefined> {
  const capture = captureOf(received, jobStreams)
  const { streams, valueWith } = capture
  if (!valueWith) return undefined
  const texts = await Promise.all(streams.map((stream, index) => (stream.truncated ? wholeText(stream, jobStreams?.[index], signal) : undefined)))
  if (!texts.some(Boolean)) return undefined
  const whole = unwrapShell(received, capture, texts)

  if (whole.resultChars <= MAX_WHOLE_CHARS) {
    const complete = streams.map(async (stream, index) => {
      const text = texts[index]
      return text ? { text: await readWhole(text), truncated: false } : stream
    })
    return { whole, value: valueWith((await Promise.all(complete)) as Streams) }
  }

  const curation = await plan(whole)
  const excerpt = curation?.view && (await excerptFor(curation.view.rows, streams.map(({ text }, index) => texts[index] ?? textOf(text))))
  if (!excerpt) return undefined
  const excerpted = streams.map((stream, index) => ({ ...stream, text: excerpt.texts[index]! }))
  const planned = { curation: { ...curation, view: { ...curation.view!, rows: excerpt.rows } }, marginBytes: excerpt.marginBytes }
  return { whole, planned, value: valueWith(excerpted as Streams) }
}

async function wholeText(stream: Stream, ofJob: WholeStream | undefined, signal: AbortSignal): Promise<Text | undefined> {
  if (!ofJob) return namedFile(stream, signal)
  if (ofJob.file !== undefined && (await entryAt(ofJob.file))) return fileText(ofJob.file, { signal })
  return ofJob.text === undefined ? undefined : textOf(ofJob.text)
}

/** A job's output could name any path, so the file must be one of this process's streams and hold the stream's end near its own. */
async function namedFile({ text, spillPath }: Stream, signal: AbortSignal): Promise<Text | undefined> {
  if (text === '' || spillPath === undefined || spillLayoutOf(spillPath) !== 'host-stream') return undefined
  if (!basename(spillPath).includes(`-${process.pid}-`) || !(await entryAt(spillPath))?.isFile()) return undefined
  const complete = await fileText(spillPath, { signal })
  // Either end may lie inside a character, a line break is added before a marker, and a running job may have printed more since.
  const ending = text.slice(-MATCHING_TAIL_CHARS).replace(/^\uFFFD+/, '').replace(/\uFFFD?\n?$/, '')
  return complete.tail.includes(ending) ? complete : undefined
}
