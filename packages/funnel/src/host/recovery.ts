// The host keeps only the end of a long stream in a shell's value, and the whole stream in a file.
import { basename } from 'node:path'
import { CLIP_MARK, spillLayoutOf } from '@dsh-context/shared'
import { MAX_WHOLE_CHARS, readWhole } from '../text/text.ts'
import type { Curation, Text } from '../views/types.ts'
import { entryAt } from '../spill/folder.ts'
import { fileText } from '../spill/source.ts'
import { captureOf, unwrapShell, type Stream, type Streams } from './unwrap/shell.ts'
import type { UnwrappedResult, Received } from './unwrap/types.ts'

export interface Recovery {
  /** The result with its complete streams. */
  parcel: UnwrappedResult
  /** The value that lets other plugins see the recovered text before the model does. */
  value: object
  /** Planned ahead for large streams. Where they are too large for the value, it has just this view's lines added. */
  view?: Curation
}

/** From here on a view is worth the start of a thread. */
const PLAN_AHEAD_BYTES = 2 ** 20
const MATCHING_TAIL_CHARS = 8000

/** Undefined where nothing was cut, nothing can be recovered, or `plan` finds that the result passes as it is. */
export async function recover(
  received: Received,
  plan: (parcel: UnwrappedResult) => Promise<Curation | undefined>,
  signal: AbortSignal,
): Promise<Recovery | undefined> {
  const capture = captureOf(received)
  if (!capture.valueWith) return undefined
  const texts = await Promise.all(capture.streams.map((stream) => completeText(stream, signal)))
  if (!texts.some(Boolean)) return undefined
  const parcel = unwrapShell(received, capture, texts)
  const view = parcel.resultChars > PLAN_AHEAD_BYTES ? await plan(parcel) : undefined

  if (parcel.resultChars <= MAX_WHOLE_CHARS) {
    const whole = capture.streams.map(async (stream, index) => {
      const text = texts[index]
      return text ? { text: await readWhole(text), truncated: false } : stream
    })
    return { parcel, view, value: capture.valueWith((await Promise.all(whole)) as Streams) }
  }

  if (!view?.view) return undefined
  // Should a plugin replace this text, the gaps' numbers would fit no file, so they are left out.
  const excerpt = view.view.rows.map((row) => (row.type === 'gap' ? CLIP_MARK : row.text)).join('\n')
  const first = texts.findIndex(Boolean)
  const streams = capture.streams.map((stream, index) => (index === first ? { ...stream, text: `${excerpt}\n${CLIP_MARK}\n${stream.text}` } : stream))
  return { parcel, view, value: capture.valueWith(streams as Streams) }
}

/** A job's output could name any path, so the file must be one of this process's streams and hold the stream's end near its own. */
async function completeText({ text, truncated, spillPath }: Stream, signal: AbortSignal): Promise<Text | undefined> {
  if (!truncated || text === '' || spillPath === undefined || spillLayoutOf(spillPath) !== 'host-stream') return undefined
  if (!basename(spillPath).includes(`-${process.pid}-`) || !(await entryAt(spillPath))?.isFile()) return undefined
  const complete = await fileText(spillPath, { signal })
  // Either end may lie inside a character, a line break is added before a marker, and a running job may have printed more since.
  const ending = text.slice(-MATCHING_TAIL_CHARS).replace(/^\uFFFD+/, '').replace(/\uFFFD?\n?$/, '')
  return complete.tail.includes(ending) ? complete : undefined
}
