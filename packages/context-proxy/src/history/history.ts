import {
  assistantMessageOf,
  dispatchOf,
  FormerNumbering,
  goalCommandOf,
  idOf,
  newFolderOf,
  plainTextOf,
  type RawEvent,
  senderOf,
  sessionFolderName,
  startsSubagent,
  surfaceChangeOf,
  toolCallOf,
  toolResultOf,
} from '@dsh-context/shared'
import type { HistoryEntry, Exchange, HistoryFacts, Sender } from './entry.ts'

const RETRIEVAL_TOOLS = new Set(['context_query', 'context_slice', 'context_grep'])
export const TICKS_PER_MS = 1000

type EntryContent = Pick<HistoryEntry, 'text'> & Partial<HistoryEntry>

/** The events of one session that have text, kept up to date one event at a time. */
export class History implements HistoryFacts {
  readonly sessionId: string
  /** The digest that also names the session's spill folder. Ids themselves can share a long prefix. */
  readonly shortId: string
  readonly entries: HistoryEntry[] = []
  nextSeq = 0
  lastTick = 0
  calls = 0
  /** Whether there has been a compaction since the last recap was added. */
  awaitsRecap = false
  #awaitsTask = false
  #folder?: string
  #numbering = new FormerNumbering()
  /** How many of the latest entries, which share a time, have each type and id. */
  #sameTime = new Map<string, number>()
  #exchanges = new Map<string, Exchange>()
  /** What the model sees now, in order. A message without text has no entry, but can bound a replacement. */
  #surface: { seq: number; entry?: HistoryEntry }[] = []

  constructor(sessionId: string) {
    this.sessionId = sessionId
    this.shortId = sessionFolderName(sessionId)
  }

  get isRenumbered(): boolean {
    return this.#numbering.isRenumbered
  }

  append(event: RawEvent): void {
    this.nextSeq = event.seq + 1
    const formerSeq = this.#numbering.seqOf(event)
    this.#awaitsTask ||= startsSubagent(event)
    this.#folder = newFolderOf(event) ?? this.#folder
    const content = this.#contentOf(event)
    const change = surfaceChangeOf(event)
    if (!content.text && !change) return
    const tick = (this.lastTick = Math.max(this.lastTick + 1, event.time * TICKS_PER_MS))
    const { seq } = event
    const entry = content.text ? this.#add(event, content, formerSeq) : undefined
    if (change === 'append') this.#surface.push({ seq, entry })
    else if (change) {
      const first = this.#surface.findLastIndex((node) => node.seq === change.firstSeq)
      const last = this.#surface.findLastIndex((node) => node.seq === change.lastSeq)
      for (const node of this.#surface.splice(first, last - first + 1, { seq, entry })) {
        if (node.entry) node.entry.shadowedAt = tick
      }
    }
  }

  /** The index of the first entry at or after `seq`. */
  indexOf(seq: number): number {
    return this.entries.findLastIndex((entry) => entry.seq < seq) + 1
  }

  #add(event: RawEvent, content: EntryContent, formerSeq: number): HistoryEntry {
    const { role, exchange } = content
    const [type, id] = [content.type ?? event.type, idOf(event)]
    if (role === 'call' && !content.retrieval) this.calls++
    // Every key is named, so that all entries have one shape: they are then small, and quick to scan.
    const entry: HistoryEntry = {
      history: this,
      shortId: this.shortId,
      seq: event.seq,
      formerSeq,
      type,
      time: event.time,
      id,
      twins: this.#twinsOf(type, event.time, id),
      callsSoFar: exchange?.call?.callsSoFar ?? this.calls,
      tick: this.lastTick,
      text: content.text,
      onSurface: surfaceChangeOf(event) !== undefined,
      shadowedAt: undefined,
      sender: content.sender,
      role,
      exchange,
      tool: content.tool,
      retrieval: content.retrieval,
      isError: content.isError,
      arguments: content.arguments,
      label: content.label,
      prose: content.prose,
      requests: content.requests,
      readable: undefined,
    }
    this.entries.push(entry)
    if (role === 'call') exchange!.call = entry
    else exchange?.outputs.push(entry)
    return entry
  }

  #twinsOf(type: string, time: number, id: string): number {
    if (this.entries.at(-1)?.time !== time) this.#sameTime.clear()
    const twins = this.#sameTime.get(type + id) ?? 0
    this.#sameTime.set(type + id, twins + 1)
    return twins
  }

  #contentOf(event: RawEvent): EntryContent {
    const message = assistantMessageOf(event)
    if (message) {
      // Some providers number their calls anew in each message, so an id always means its latest use.
      const requests = message.calls.map(({ callId, name, arguments: args }) => this.#open(callId, name, args))
      return { text: message.text, prose: message.prose, requests }
    }
    const call = toolCallOf(event)
    if (call) {
      const requested = this.#exchanges.get(call.callId)
      const exchange = requested && !requested.call ? requested : this.#open(call.callId, call.name, call.arguments)
      return { ...ofTool(call.name), text: `${call.name}\n${call.arguments}`, role: 'call', arguments: call.arguments, exchange }
    }
    const result = toolResultOf(event)
    if (result) {
      const exchange = (result.relogged ? this.#replacedBy(event)?.exchange : undefined) ?? this.#exchangeOf(result.callId)
      return { ...ofTool(exchange.tool), text: result.text, role: result.relogged ? 'relog' : 'result', label: result.errorLabel, isError: result.isError, exchange }
    }
    const dispatch = dispatchOf(event)
    if (!dispatch) return this.#messageIn(event)
    const exchange = this.#exchangeOf(dispatch.rootCallId)
    if (RETRIEVAL_TOOLS.has(dispatch.name)) exchange.retrieved.push(dispatch.text ?? dispatch.arguments)
    if (dispatch.text === undefined) return { text: '' }
    const text = `${dispatch.name}\n${dispatch.arguments}\n${dispatch.text}`
    return { ...ofTool(dispatch.name), type: 'tool/code-dispatch', text, role: 'dispatch', arguments: dispatch.arguments, isError: dispatch.isError, exchange }
  }

  #messageIn(event: RawEvent): EntryContent {
    const goal = goalCommandOf(event)
    if (goal) return { type: 'user/message', text: goal, sender: 'user' }
    const sender = this.#senderOf(event)
    if (sender === 'summary' || sender === 'recap') this.awaitsRecap = sender === 'summary'
    return { text: plainTextOf(event), sender, retrieval: sender === 'recap' }
  }

  #senderOf(event: RawEvent): Sender | undefined {
    const sender = senderOf(event)
    if (sender !== 'user' || !this.#awaitsTask) return sender
    this.#awaitsTask = false
    return 'parent agent'
  }

  #replacedBy(event: RawEvent): HistoryEntry | undefined {
    const change = surfaceChangeOf(event)
    return typeof change === 'object' ? this.#surface.findLast(({ seq }) => seq === change.firstSeq)?.entry : undefined
  }

  #exchangeOf(callId: string): Exchange {
    return this.#exchanges.get(callId) ?? this.#open(callId, '', '')
  }

  #open(callId: string, tool: string, args: string): Exchange {
    const exchange: Exchange = { ...ofTool(tool), arguments: args, folder: this.#folder, outputs: [], retrieved: [] }
    this.#exchanges.set(callId, exchange)
    return exchange
  }
}

function ofTool(tool: string): { tool: string; retrieval: boolean } {
  return { tool, retrieval: RETRIEVAL_TOOLS.has(tool) }
}
