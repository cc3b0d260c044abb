import { isAbsolute, join } from 'node:path'
import { text as readAll } from 'node:stream/consumers'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { callCheck, type FullTextLocation, hostSessionFolderName, newSpillFileName, sessionFolderName } from '@dsh-context/shared'
import type { SpillTarget } from '../shorten.ts'
import type { SpillContent } from '../spill/source.ts'
import { adviceFor } from './advice.ts'
import { fieldsOf, isReadback } from './call.ts'
import type { Services } from './services.ts'
import type { SessionStores } from './session-stores.ts'
import type { UnwrappedResult } from './unwrap/types.ts'

export interface SpillOptions {
  exec: ToolExecution
  spill: boolean
  /** Where no store takes the text, the view says so rather than give way to the whole result. */
  mustShorten: boolean
  stockChars: number
  services: Services
  stores: SessionStores
  hasTool(name: string): boolean
  warn(error: unknown): void
  /** Told of each file written to funnel's own folder. */
  onSpill(path: string): void
}

/** The host's store takes one string, and never deletes it. */
const HOST_STORE_MAX_BYTES = 8 * 2 ** 20
/** As long as the random id that the host's store puts before a file's name. */
const HOST_FILE_ID = '000000000000'

/** Decides where the rest of one result is: in the file it came from, funnel's folder, the host's store, or nowhere. */
export function spillTargetFor({ file, loss, output }: UnwrappedResult, options: SpillOptions): SpillTarget {
  const { exec, stockChars, stores, hasTool } = options
  const nowhere: FullTextLocation = { at: 'nowhere', loss, call: { stockChars, check: callCheck(exec.callId) } }
  if (file) return { locations: [{ at: 'file', ...file, stockChars }] }
  if (isReadback(exec.name, fieldsOf(exec.arguments))) return { locations: [{ at: 'earlier spill', stockChars }] }
  if (!options.spill) return { locations: [nowhere] }

  const { session } = exec.agent!
  const sessionFolder = sessionFolderName(session.header.id)
  const fileName = newSpillFileName(exec.name, stockChars, exec.callId)
  const store = stores.storeFor(session)
  const hostStore = options.services('spillStore')
  const inOwnFolder = (path: string): FullTextLocation => ({ at: 'spill', path, loss, advice: adviceFor(hasTool, output, 'own folder') })
  const inHostStore = (path: string): FullTextLocation => ({ at: 'spill', path, loss, advice: adviceFor(hasTool, output, 'host store') })

  async function saveHere(content: SpillContent): Promise<FullTextLocation | undefined> {
    if (!store) return undefined
    const path = await store.save(sessionFolder, fileName, content, exec.signal).finally(() => stores.sweepSoon(store))
    options.onSpill(path)
    return inOwnFolder(path)
  }

  async function saveWithHost(content: SpillContent): Promise<FullTextLocation | undefined> {
    if (!hostStore || content.bytes > HOST_STORE_MAX_BYTES) return undefined
    const { locator, retrievalHint } = await hostStore.saveText({
      owner: { sessionId: session.header.id },
      source: { kind: 'tool', toolName: exec.name, callId: exec.callId, label: 'result' },
      suggestedName: fileName,
      content: await readAll(content.pieces()),
    })
    return isAbsolute(locator) ? inHostStore(locator) : { at: 'spill', path: locator, loss, advice: retrievalHint }
  }

  async function save(content: SpillContent): Promise<FullTextLocation> {
    for (const attempt of [saveHere, saveWithHost]) {
      const location = await attempt(content).catch((error: unknown) => {
        exec.signal.throwIfAborted()
        options.warn(error)
      })
      if (location) return location
    }
    if (options.mustShorten) return nowhere
    throw new Error(`no store takes ${content.bytes} bytes`)
  }

  const hostPath = join(hostStore?.root ?? '', hostSessionFolderName(session.header.id), `${HOST_FILE_ID}-${fileName}`)
  return { locations: [inOwnFolder(store?.pathFor(sessionFolder, fileName) ?? ''), inHostStore(hostPath)], save }
}
