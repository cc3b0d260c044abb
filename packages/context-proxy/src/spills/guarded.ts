// The host saves a command's stream, or a search's hits, before other plugins' guards have had their say.
// Where the result was then changed, such a file may hold what they kept from the model, so it is withheld.
import { existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import type { ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { capOn, hostFilesNamedIn, jobIdOf, type Jobs, pathKey, SEARCH_CUT, serviceLookup, wholeStreamsOf } from '@dsh-context/shared'

/** A file is marked as withheld by an empty file beside it, so that other processes of the host, and later ones, know too. */
const MARK_SUFFIX = '.guarded'

// These outlive one load of the plugin, so that a call which spans a live edit of the config is still judged.
const originals = new WeakMap<ToolExecution, ToolExecutionResult>()
/** Those whose mark could not be written. */
const withheld = new Set<string>()

export function watchGuards(ctx: Context): void {
  const service = serviceLookup<{ jobs: Jobs }>(ctx)
  ctx.on('tools/execute', async (exec, next) => {
    const result = await next()
    // What the context tools quote names files too, but says nothing new of them.
    if (!exec.name.startsWith('context_')) originals.set(exec, result)
    return result
  })
  // The host does not wait for this listener, so it uses the disk synchronously: the marks are there before the next call.
  ctx.on('tools/result', (exec, final) => {
    const original = originals.get(exec)
    if (!original) return
    const [before, after] = [resultText(original), resultText(final)]
    const cap = capOn(after)
    // If the output already had this notice, it only printed one, and the host did not cut it.
    const ownCap = cap && !before.includes(cap.file) && isFile(cap.file) ? cap : undefined
    const letThrough = ownCap ? readFileSync(ownCap.file, 'utf8') : after
    const changedAfterCap = ownCap && !ownCap.wasCutFrom(letThrough)
    if (changedAfterCap) withhold(ownCap.file)
    else if (letThrough.includes(before.replace(SEARCH_CUT, ''))) return
    for (const file of [before, letThrough].flatMap(hostFilesNamedIn)) withhold(file)
    for (const file of streamFilesOf(service('jobs'), jobIdOf(original.value), exec.agent?.session.header.id)) withhold(file)
  })
}

export function isWithheld(file: string): boolean {
  return withheld.has(pathKey(file)) || existsSync(file + MARK_SUFFIX)
}

/** The files of a job that the host still knows. They go on growing, and only some of the job's results name them. */
export function streamFilesOf(jobs: Jobs | undefined, id: string | undefined, owner: string | undefined): string[] {
  try {
    return (jobs && id && owner ? wholeStreamsOf(jobs, id, owner) : undefined)?.flatMap(({ file }) => file ?? []) ?? []
  } catch {
    return []
  }
}

function withhold(file: string): void {
  if (!isFile(file) || isWithheld(file)) return
  try {
    writeFileSync(file + MARK_SUFFIX, '', { flag: 'wx', mode: 0o600 })
  } catch {
    withheld.add(pathKey(file))
  }
}

function isFile(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false
}

function resultText({ content }: ToolExecutionResult): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('').toWellFormed()
}
