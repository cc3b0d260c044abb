import { survey, totalBytes } from './survey.ts'

const quotas = new Map<string, Quota>()

/**
 * How much of a spill folder retention cannot free, because its sessions are in use. The folder is measured only when
 * the running count says that it is full. What other processes write comes to light at the next sweep.
 */
export class Quota {
  readonly #root: string
  #heldBytes: number | undefined
  #writingBytes = 0

  private constructor(root: string) {
    this.#root = root
  }

  /** All of this process's sessions in one workspace share a count. */
  static of(root: string): Quota {
    const quota = quotas.get(root) ?? new Quota(root)
    quotas.set(root, quota)
    return quota
  }

  /** Runs `write` if its bytes fit, and throws if not. */
  async spend<Result>(bytes: number, maxBytes: number, write: () => Promise<Result>): Promise<Result> {
    const fits = (): boolean => (this.#heldBytes ?? Infinity) + this.#writingBytes + bytes <= maxBytes
    if (!fits()) this.#heldBytes = totalBytes((await survey(this.#root, 'in use')).sessions)
    if (!fits()) throw new Error(`the sessions in use would exceed spillMaxBytes (${maxBytes})`)
    this.#writingBytes += bytes
    try {
      return await write()
    } finally {
      this.#writingBytes -= bytes
      this.#heldBytes = (this.#heldBytes ?? 0) + bytes
    }
  }

  holdsAtLeast(bytes: number): void {
    this.#heldBytes = Math.max(this.#heldBytes ?? 0, bytes)
  }
}
