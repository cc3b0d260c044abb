// The thread in which one large output is curated. See host/in-worker.ts.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { curate } from './views/index.ts'
import { textOf } from './text/text.ts'
import type { Text } from './views/types.ts'
import type { CurationTask, SentText } from './host/in-worker.ts'
import { fileText } from './spill/source.ts'

async function open(sent: SentText): Promise<Text> {
  return typeof sent === 'string' ? textOf(sent) : fileText(sent.file, { bytes: sent.bytes })
}

const { facts, text, stderr, limits, frame } = workerData as CurationTask
const output = { ...facts, text: await open(text), stderr: stderr === undefined ? undefined : await open(stderr) }
const host = parentPort as MessagePort
// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a port is no window
host.postMessage(await curate(output, limits, frame))
