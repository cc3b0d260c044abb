import { isAbsolute } from 'node:path'
import { text as readAll } from 'node:stream/consumers'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { newSpillFileName, type FullTextLocation } from '@dsh-context/shared'
import type { SpillTarget } from '../shorten.ts'
import type { SpillContent } from '../spill/source.ts'
import { adviceFor } from './advice.ts'
import { fieldsOf, isPureReadback } from './call.ts'
import type { UnwrappedResult } from './unwrap/types.ts'
import type { Services, Session } from './services.ts'
import type { Workspaces } from './workspaces.ts'

export interface Keeping {
  exec: ToolExecution
  session: Session
  spill: boolean
  stockChars: number
  services: Services
  workspaces: Workspaces
  hasTool(name: string): boolean
  warn(error: unknown): void
  /** Told of each file written to the workspace. */
  onSpill(path: string): void
}

/** The host's store takes one string, and never deletes it. */
const HOST_STORE_MAX_BYTES = 8 * 2 ** 20

/** Decides where the rest of one result goes: the file it came from, the workspace, the host's store, or nowhere. */
export function spillTargetFor({ file, loss, output }: UnwrappedResult, keeping: Keeping): SpillTarget {
  const { exec, session, stockChars, workspaces, hasTool } = keeping
  if (file) return { planned: { at: 'file', ...file, stockChars } }
  if (isPureReadback(exec.name, fieldsOf(exec.arguments))) return { planned: { at: 'earlier spill', stockChars } }
  if (!keeping.spill) return { planned: { at: 'nowhere', loss, stockChars } }

  const fileName = newSpillFileName(exec.name, stockChars, exec.callId)
  const store = workspaces.storeFor(session)
  const path = store?.pathFor(session.header.id, fileName) ?? fileName
  const planned: FullTextLocation = { at: 'spill', path, loss, advice: adviceFor(hasTool, output, 'workspace') }

  async function saveWithHost(content: SpillContent): Promise<FullTextLocation> {
    const hostStore = keeping.services('spillStore')
    if (!hostStore || content.bytes > HOST_STORE_MAX_BYTES) throw new Error(`no store takes ${content.bytes} bytes`)
    const { locator, retrievalHint } = await hostStore.saveText({
      owner: { sessionId: session.header.id },
      source: { toolName: exec.name, callId: exec.callId, label: 'result' },
      suggestedName: fileName,
      content: await readAll(content.pieces()),
    })
    return { at: 'spill', path: locator, loss, advice: isAbsolute(locator) ? adviceFor(hasTool, output, 'host store') : retrievalHint }
  }

  async function save(content: SpillContent): Promise<FullTextLocation> {
    if (!store) return saveWithHost(content)
    try {
      keeping.onSpill(await store.save(session.header.id, fileName, content, exec.signal))
      return planned
    } catch (error) {
      exec.signal.throwIfAborted()
      keeping.warn(error)
      return await saveWithHost(content)
    } finally {
      workspaces.sweepSoon(store)
    }
  }

  return { planned, save }
}
