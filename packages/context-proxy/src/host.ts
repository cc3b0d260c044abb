// What this plugin expects of the host's optional services.
import type { Readable, Writable } from 'node:stream'
import type { HostMessage, Jobs, RawEvent, SessionHeader } from '@dsh-context/shared'

export type ListedHeader = SessionHeader & { createdAt: number }

export interface LiveSession {
  header: SessionHeader
  /** The seq that the next event will get. */
  seq: number
}

export interface Agent {
  session: { header: SessionHeader }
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

/** What the host's agent loop tells its listeners about a step. */
export interface AgentStep {
  agent: { session: LiveSession & { append(type: 'user/message', message: HostMessage, placement: { surfaceOp: 'append' }): unknown } }
  /** Counted from 1 in each turn. */
  step: number
  signal: AbortSignal
}

type StepDecision = { kind: 'enter'; messages: HostMessage[] } | { kind: 'reject' }
type Waterfall<Given, Decision> = (given: Given, next: () => Promise<Decision>) => Promise<Decision>

export interface AgentLoop {
  on(name: 'agent/pre-step', listener: Waterfall<AgentStep & { messages: HostMessage[] }, StepDecision>, options: { prepend: true }): void
  on(name: 'agent/request-error', listener: Waterfall<AgentStep, { kind: string } | undefined>, options: { prepend: true }): void
}
