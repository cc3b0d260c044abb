/** Work in flight. Funnel's own faults are logged and never reach a tool call, and unloading waits for all of it. */
export class Tasks {
  readonly #running = new Set<Promise<unknown>>()
  readonly warn: (error: unknown) => void

  constructor(warn: (error: unknown) => void) {
    this.warn = warn
  }

  /** Resolves to undefined where `work` fails. */
  run<Result>(work: Promise<Result>): Promise<Result | undefined> {
    const task = work
      .catch((error: unknown) => void this.warn(error))
      .finally(() => this.#running.delete(task))
    this.#running.add(task)
    return task
  }

  async settled(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running)
  }
}
