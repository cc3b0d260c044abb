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

/**
 * One definition serves every host, so nothing depends on telling them apart. The oldest gives `init` no header, and takes
 * `schema` and `view` from the top level. Its page could not show the view, so it is sent none.
 */
export function registerProjection<State, Shown>(projections: SessionProjections, projection: Projection<State, Shown>): void {
  const forOldestHost = { init: (header: SessionHeader = { id: '' }) => projection.init(header), schema: { parse: () => null }, view: () => null }
  projections.register({ ...projection, ...forOldestHost })
}
