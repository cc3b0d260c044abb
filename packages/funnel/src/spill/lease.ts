// A lease tells every process that a running DSH has a session open. It is an empty folder beside the session's,
// named `<session>.<machine>-<pid>-<holder>.lease`, and it lapses when its process ends.
import { createHash } from 'node:crypto'
import { hostname } from 'node:os'

export interface Lease {
  name: string
  session: string
  /** Undefined for a lease from another machine, whose processes cannot be seen from here. */
  alive: boolean | undefined
}

const LEASE_NAME = /^([0-9a-f]{8})\.([0-9a-f]{8})-([1-9]\d{0,8})-[0-9a-f]{8}\.lease$/
const MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8)

export function leaseName(session: string, holder: string): string {
  return `${session}.${MACHINE}-${process.pid}-${holder}.lease`
}

export function parseLease(name: string): Lease | undefined {
  const [, session, machine, pid] = LEASE_NAME.exec(name) ?? []
  if (session === undefined) return undefined
  return { name, session, alive: machine === MACHINE ? isRunning(Number(pid)) : undefined }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
