// What this plugin expects of the host's optional services.
import type { Readable, Writable } from 'node:stream'
import type { Jobs, RawEvent, SessionHeader } from '@dsh-context/shared'

export type ListedHeader = SessionHeader & { createdAt: number }

export interface LiveSession {
  header: SessionHeader
  /** The seq that the next event will get. */
  seq: number
}

export interface SessionQuery {
  /** Newest first. */
  listSessions(signal?: AbortSignal): Promise<{ header: ListedHeader }[]>
}

export interface Child {
  stdin?: Writable
  stdout: Readable
  collected: { stderr?: { readFrom(byte: number): { text: string } } }
  done: Promise<{ exitCode: number | null; signal: string | null }>
  terminate(): void
}

export interface Subprocess {
  spawn(spec: {
    argv: string[]
    cwd: string
    stdio: { stdin: 'ignore' | 'pipe'; stdout: 'pipe'; stderr: { maxBytes: number } }
    graceMs: number
    signal: AbortSignal
  }): Child
}

export interface ProxyServices {
  sessionQuery: SessionQuery
  subprocess: Subprocess
  sessions: { get(id: string): LiveSession | undefined; list(): LiveSession[] }
  jobs: Jobs
  spillStore: { root?: string }
}

export interface SessionFeed {
  on(name: 'session/event', listener: (session: LiveSession, event: RawEvent) => void): void
  on(name: 'session/disposed', listener: (session: LiveSession) => void): void
}
