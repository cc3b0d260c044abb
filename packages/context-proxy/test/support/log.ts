import { randomUUID } from 'node:crypto'
import { formatNotice } from '@dsh-context/shared'

const STEP = { turn: 1, step: 1 }
const APPEND = { surfaceOp: 'append' }

function blocks(text: string): object[] {
  return [{ type: 'text', text }]
}

export function noticeFor(path: string): string {
  return formatNotice({ keptLines: 2, totalLines: 99, rest: { at: 'spill', path, advice: 'context_grep, context_slice' } })
}

/** Appends to a real session what the host's agent loop and compaction would. Methods return the new event's seq. */
export class Log {
  readonly session: any
  readonly agent: object
  readonly end: () => void

  constructor(session: any, end: () => void) {
    this.session = session
    this.agent = { session }
    this.end = end
  }

  /** Benchmarks also write messages, calls and results inside DSH 0.2. */
  get isNewFormat(): boolean {
    return this.session.header.version >= 4
  }

  user(text: string, source: object = { kind: 'user' }, placement: object = APPEND): number {
    return this.session.append('user/message', { id: randomUUID(), role: 'user', content: blocks(text), source }, placement).seq
  }

  /** A message that the host, or a plugin, sends in the user's role. */
  boilerplate(text: string): number {
    return this.user(text, this.isNewFormat ? { kind: 'runtime-context' } : { kind: 'plugin', plugin: 'runtime-context' })
  }

  assistant(text: string, content: object[] = blocks(text)): number {
    const message = { id: randomUUID(), role: 'assistant', content, source: { kind: 'model', provider: 'scripted', model: 'scripted' } }
    return this.session.append('assistant/message', { ...STEP, message, ...(this.isNewFormat && { stream: [] }) }, APPEND).seq
  }

  chunk(text: string): number {
    return this.session.append('assistant/chunk', { ...STEP, chunk: { type: 'text-delta', index: 0, text } }).seq
  }

  /** Returns the call's id. */
  request(name: string, args: unknown, callId: string = randomUUID()): string {
    const call = { name, arguments: JSON.stringify(args) }
    this.assistant('', [{ type: 'tool-call', id: callId, ...call }])
    this.session.append('tool/call', { ...STEP, callId, ...call })
    return callId
  }

  result(callId: string, text: string, isError: boolean = false): number {
    const result = { toolCallId: callId, content: blocks(text), isError }
    const body = this.isNewFormat ? { role: 'tool', ...result } : { role: 'user', content: [{ type: 'tool-result', ...result }] }
    const message = { id: randomUUID(), ...body, source: { kind: 'tool', callId } }
    return this.session.append('tool/result', { ...STEP, message }, APPEND).seq
  }

  bash(output: string, command: string = 'make'): number {
    return this.result(this.request('bash', { command }), output)
  }

  dispatch(rootCallId: string, name: string, args: object, output: string): number {
    const call = { rootCallId, parentCallId: rootCallId, subCallId: randomUUID(), name, arguments: args }
    this.session.append('tool/code-dispatch-start', call)
    return this.session.append('tool/code-dispatch', { ...call, isError: false, content: blocks(output) }).seq
  }

  prune(seq: number, text: string): number {
    const { data } = this.session.events[seq]
    const message = { ...data.message, content: [{ ...data.message.content[0], content: blocks(text) }] }
    return this.session.append('tool/result', { ...data, message }, this.#replacing([seq])).seq
  }

  /** Replaces a run of what the model sees with a summary. */
  compact(summary: string, from: number = 0, to?: number): number {
    const source = this.isNewFormat ? { kind: 'compact-checkpoint' } : { kind: 'plugin', plugin: 'compact' }
    return this.user(summary, source, this.#replacing(this.session.surface.nodes.slice(from, to)))
  }

  #replacing(seqs: number[]): object {
    const [start, end] = [seqs[0], seqs.at(-1)]
    return { surfaceOp: { op: 'replace', ...(this.isNewFormat ? { startSeq: start, endSeq: end } : { start, end }) }, sourceEventSeqs: seqs }
  }
}
