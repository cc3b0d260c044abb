// A session projection is a fold over a session's events that the host keeps up to date, stores, and sends to the browser.
import type { RawEvent } from './events.ts'
import type { SessionHeader } from './session.ts'

interface Parser<Value> {
  parse(given: unknown): Value
}

export interface Projection<State, Shown> {
  key: string
  /** A stored state of another version is folded again from the log. */
  stateVersion: number
  stateSchema: Parser<State>
  init(header: SessionHeader): State
  /** Must not change `state`, and returns it where the event changes nothing. */
  apply(state: State, event: RawEvent): State
  /** The browser is sent the view whenever that is a new object. */
  wire: { viewSchema: Parser<Shown>; view(state: State): Shown }
}

export interface SessionProjections {
  register<State, Shown>(projection: Projection<State, Shown>): unknown
}

/** The oldest host has the service too, but wants another shape, and its page would not show the view. */
export function registerProjection<State, Shown>(projections: SessionProjections, projection: Projection<State, Shown>): void {
  if ('stateOf' in projections) projections.register(projection)
}
