// Scanning megabytes takes turns from the host's event loop, and can make V8 grow its heap by over 100 MB. A thread does neither.
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import type { curate } from '../views/index.ts'
import { readWhole } from '../text/text.ts'
import type { Curation, Frame, Limits, Output, Text } from '../views/types.ts'
import type { Source } from '../spill/source.ts'

export type SentText = string | { file: string; bytes: number }

export interface Job {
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

/** A `curate` for a shell's output that runs in a thread of its own, until `signal` aborts. */
export function curateInWorker(signal: AbortSignal): typeof curate {
  return async ({ text, stderr, ...facts }, limits, frame) => {
    const job: Job = { facts, text: await send(text), stderr: stderr && (await send(stderr)), limits, frame }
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
