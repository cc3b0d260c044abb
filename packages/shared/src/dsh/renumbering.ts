// A newer DSH renumbers an older log as it reads it: it folds each streamed token into its message, and adds events of its own.
// The upgraded log still holds enough to work the former numbers out again.
import { idOf, type RawEvent } from './events.ts'

interface UpgradeTraces {
  stream?: { texts?: unknown[]; args?: unknown[] }[]
  reason?: { kind?: string }
}

/** Follows a log from its start, and gives each event the seq that it had before any upgrade. */
export class FormerNumbering {
  /** False until the log shows a trace of an upgrade. Until then, each event keeps its seq. */
  isRenumbered = false
  #hadTokenEvents = false
  #shift = 0
  #previous?: RawEvent

  seqOf(event: RawEvent): number {
    if (event.type === 'system/message' && idOf(event).startsWith('v2-to-v3-system-')) {
      this.#hadTokenEvents = true
      this.#move(-1)
    }
    if (this.#hadTokenEvents) this.#move(tokensIn(event) - (event.type === 'assistant/attempt' ? 1 : 0))
    if (this.#previous && wasAddedBefore(this.#previous, event)) this.#move(-1)
    this.#previous = event
    return event.seq + this.#shift
  }

  #move(by: number): void {
    this.#shift += by
    this.isRenumbered = true
  }
}

function tokensIn({ type, data }: RawEvent): number {
  const runs = type.startsWith('assistant/') ? ((data as UpgradeTraces).stream ?? []) : []
  return runs.reduce((tokens, { texts, args }) => tokens + ((texts ?? args)?.length ?? 1), 0)
}

/** An upgrade ends a turn that was left open, at the very time at which the next one starts. */
function wasAddedBefore(event: RawEvent, next: RawEvent): boolean {
  return next.type === 'turn/start' && event.type === 'turn/end' && event.time === next.time && (event.data as UpgradeTraces).reason?.kind === 'interrupted'
}
