// What the model's calls left behind: the files that it wrote, and the outputs that are saved.
import { basename, dirname, resolve } from 'node:path'
import { forEachYielding, jobStartedBy, parseSpillFileName, pathKey } from '@dsh-context/shared'
import { parseCallArguments } from '@dsh-context/shared/call-arguments'
import type { ProxyCall } from '../call.ts'
import { citationOf } from '../history/citations.ts'
import { describeCall } from '../history/describe.ts'
import { argumentsOf, type HistoryEntry, isFirstOutput } from '../history/entry.ts'
import { jobOf } from '../history/unsearched.ts'
import type { RecapItem } from '../search/answer.ts'
import { type PointedSpill, searchableSpills } from '../spills/pointers.ts'
import { statusOf } from './status.ts'

const COMMAND_CHARS = 200
/** The host's `write`, `edit` and `str_replace_editor`, and other plugins' tools that are named like them, such as `write_file`. */
const WRITES_FILES = /(?:^|_)(?:write|edit|editor)(?:_|$)/

/** A file or a saved output. Its line is made only if a page shows it. */
export interface Work {
  entry: HistoryEntry
  item(): RecapItem
}

/** The results that started a command, and that last reported on it. They differ for a background job, and in a terminal. */
interface Run {
  first: HistoryEntry
  last: HistoryEntry
}

/** Newest first. */
export async function workIn(call: ProxyCall, entries: HistoryEntry[], isHidden: (entry: HistoryEntry) => boolean): Promise<Work[]> {
  const outputs: HistoryEntry[] = []
  await forEachYielding(entries, call.yieldIfBusy, (entry) => isFirstOutput(entry) && outputs.push(entry))
  const work = [...(await writtenFiles(call, outputs)), ...(await savedOutputs(call, outputs))]
  // A pruned copy of a result keeps its call and its notice in view.
  return work.filter(({ entry }) => entry.exchange!.outputs.every(isHidden)).toSorted((a, b) => b.entry.tick - a.entry.tick)
}

/** Each file once, with the last call that changed it. */
async function writtenFiles({ caller, yieldIfBusy }: ProxyCall, outputs: HistoryEntry[]): Promise<Work[]> {
  const files = new Map<string, Work>()
  await forEachYielding(outputs, yieldIfBusy, (output) => {
    if (output.isError || !WRITES_FILES.test(output.tool!)) return
    const { file_path: filePath, path: given = filePath, command } = parseCallArguments(argumentsOf(output))
    if (typeof given !== 'string' || command === 'view') return
    const path = resolve(output.exchange!.folder ?? caller.cwd ?? '', given)
    const writer = output.role === 'dispatch' ? output : (output.exchange!.call ?? output)
    files.set(pathKey(path), { entry: output, item: () => ({ citation: citationOf(writer), kind: 'file', path, text: '' }) })
  })
  return [...files.values()]
}

async function savedOutputs(call: ProxyCall, outputs: HistoryEntry[]): Promise<Work[]> {
  const { spills } = await searchableSpills(call, outputs)
  const runs = spills.length > 0 ? await runsOf(call, outputs) : undefined
  // Beside a command's whole stream, the host's other file has only the end of it.
  const streamed = new Set(spills.filter(({ owner }) => owner === 'host-stream').map(({ origin }) => origin))
  const fullest = spills.filter(({ owner, origin }) => owner !== 'host-spill' || !streamed.has(origin))
  return fullest.filter(isOutputOfOrigin).map(({ spill, origin }) => {
    const { first = origin, last = origin } = runs!.get(origin) ?? {}
    return { entry: origin, item: () => ({ citation: spill.file, kind: 'output', call: describeCall(first, COMMAND_CHARS), status: statusOf(last), text: '' }) }
  })
}

/** Output can quote the notice of another command, as a saved log does. The names from 0.1.0 have no check, so their folder has to do. */
function isOutputOfOrigin({ spill: { file }, owner, origin }: PointedSpill): boolean {
  const callId = origin.role === 'dispatch' ? origin.id : (origin.exchange!.call?.id ?? '')
  return owner !== 'funnel' || parseSpillFileName(file)?.wasMadeFor(callId) || basename(dirname(file)) === origin.shortId
}

/** The run that each result of a job or a terminal belongs to. A restarted host numbers its jobs anew, so an id means its latest use. */
async function runsOf({ yieldIfBusy }: ProxyCall, outputs: HistoryEntry[]): Promise<Map<HistoryEntry, Run>> {
  const latest = new Map<unknown, Run>()
  const runs = new Map<HistoryEntry, Run>()
  await forEachYielding(outputs, yieldIfBusy, (output) => {
    const id = jobOf(output) ?? (output.tool!.startsWith('terminal_') && parseCallArguments(argumentsOf(output)).sessionId)
    if (!id || output.isError) return
    const starts = output.tool === 'terminal_send' || jobStartedBy(output.text) !== undefined
    const run = Object.assign((!starts && latest.get(id)) || { first: output }, { last: output })
    latest.set(id, run)
    runs.set(output, run)
  })
  return runs
}
