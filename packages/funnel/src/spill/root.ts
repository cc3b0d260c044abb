import { yielder } from '@dsh-context/shared'
import type { SpillFolders } from './folder.ts'
import { pastRetention, removeSpills, type Retention } from './retention.ts'
import { type SpillSurvey, survey, totalBytes, workspaceFolders } from './survey.ts'

const SWEEP_EVERY_MS = 3_600_000
/** What other processes write comes to light only in a sweep, so one is due after this share of the quota. */
const SWEEP_EVERY_SHARE = 1 / 16

const roots = new Map<string, SpillRoot>()

/** This process's running count of a spill folder, across workspaces. With it, a new spill needs no look at the files that are already there. */
export class SpillRoot {
  readonly #folders: SpillFolders
  #swept?: { atMs: number; bytes: number } & Retention
  #bytesSinceSweep = 0

  private constructor(folders: SpillFolders) {
    this.#folders = folders
  }

  static of(folders: SpillFolders): SpillRoot {
    const root = roots.get(folders.root) ?? new SpillRoot(folders)
    roots.set(folders.root, root)
    return root
  }

  countSpill(bytes: number): void {
    this.#bytesSinceSweep += bytes
  }

  isSweepDue({ spillMaxBytes, spillMaxDays }: Retention): boolean {
    const swept = this.#swept
    if (swept?.spillMaxBytes !== spillMaxBytes || swept.spillMaxDays !== spillMaxDays || Date.now() - swept.atMs > SWEEP_EVERY_MS) return true
    return this.#bytesSinceSweep > Math.min(Math.max(0, spillMaxBytes - swept.bytes), spillMaxBytes * SWEEP_EVERY_SHARE)
  }

  /** A sweep that `signal` stops has remembered what it measured, so the next one gets further. */
  async sweep({ spillMaxBytes, spillMaxDays }: Retention, signal?: AbortSignal): Promise<void> {
    const counted = this.#bytesSinceSweep
    const { sessions, lapsedLeases } = await this.#survey(signal)
    const dropped = pastRetention(sessions, { spillMaxBytes, spillMaxDays })
    await removeSpills(dropped, lapsedLeases, signal)
    this.#swept = { atMs: Date.now(), bytes: totalBytes(sessions) - totalBytes(dropped), spillMaxBytes, spillMaxDays }
    this.#bytesSinceSweep -= counted
  }

  /** The size of the whole folder, as it is now. */
  async bytes(): Promise<number> {
    return totalBytes((await this.#survey()).sessions)
  }

  async #survey(signal?: AbortSignal): Promise<SpillSurvey> {
    return survey(await workspaceFolders(this.#folders), { yieldIfBusy: yielder(signal), remember: true })
  }
}
