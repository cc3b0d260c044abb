// Where DSH keeps what it cuts from a result.
import { createHash } from 'node:crypto'

const HOST_SPILL_PATH = /(?:^|[\\/])session-[0-9a-f]{12}[\\/][0-9a-f]{12}-[\w.~-]+$/
const HOST_STREAM_PATH = /(?:^|[\\/])dsh-subprocess-[\w-]{1,64}[\\/]dsh-subprocess-[\w-]{1,64}-std(?:out|err)\.log$/

/** The folder in which the host's local `spillStore` keeps a session's files. */
export function hostSessionFolderName(sessionId: string): string {
  return `session-${createHash('sha256').update(sessionId).digest('hex').slice(0, 12)}`
}

export function hostFileKindOf(path: string): 'host-spill' | 'host-stream' | undefined {
  if (HOST_SPILL_PATH.test(path)) return 'host-spill'
  return HOST_STREAM_PATH.test(path) ? 'host-stream' : undefined
}
