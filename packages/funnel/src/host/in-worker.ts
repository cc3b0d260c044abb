// Scanning megabytes takes turns from the host's event loop, and can make V8 grow its heap by over 100 MB. A thread does neither.
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { curate } from '../views/index.ts'
import { readWhole } from '../text/text.ts'
import type { Curation, Frame, Limits, Output, Text } from '../views/types.ts'
import type { Source } from '../spill/source.ts'

export type SentText = string | { file: string; bytes: number }

export interface CurationTask {
  facts: Omit<Output, 'text' | 'stderr'>
  text: SentText
  stderr?: SentText
  limits: Limits
  frame: Frame
}

/** The bundle beside this one. */
const ENTRY = new URL('worker.js', import.meta.url)
/** With these limits V8 collects early. The live data is a small part of them. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 256 }

/** From here on a view is worth the start of a thread. */
const THREAD_FROM_CHARS = 2 ** 20

/** A `curate` that gives a large output a thread of its own, until `signal` aborts. A file's gutter is a function, which cannot be sent. */
export function curatorFor(signal: AbortSignal): typeof curate {
  return async (output, limits, frame) => {
    if (frame.resultChars <= THREAD_FROM_CHARS || output.gutter) return curate(output, limits, frame)
    const { text, stderr, ...facts } = output
    const job: CurationTask = { facts, text: await send(text), stderr: stderr && (await send(stderr)), limits, frame }
    const worker = new Worker(ENTRY, { workerData: job, resourceLimits: HEAP, execArgv: [] })
    try {
      const [curation] = await once(worker, 'message', { signal })
      return curation as Curation
    } finally {
      await worker.terminate()
    }
  }
}

async function send(text: Text & Pick<Source, 'file'>): Promise<SentText> {
  return text.file === undefined ? readWhole(text) : { file: text.file, bytes: text.length }
}
