import { randomBytes } from 'node:crypto'
import { open, utimes, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { SPILL_FOLDER, sessionFolderName } from '@dsh-context/shared'
import { ensureFolder, ensureIgnored, isRealFolder } from './folder.ts'
import { leaseName } from './lease.ts'
import { Quota } from './quota.ts'
import { removeFile, removeIfEmpty, type Retention, sweep } from './retention.ts'
import type { SpillContent } from './source.ts'
import { totalBytes } from './survey.ts'

/** One workspace's spill folder, as one holder uses it. Other holders and processes may share the folder. */
export class SpillStore {
  readonly root: string
  readonly #retention: Retention
  readonly #holder: string = randomBytes(4).toString('hex')
  readonly #leased = new Set<string>()

  constructor(workspace: string, retention: Retention) {
    this.root = join(workspace, SPILL_FOLDER)
    this.#retention = retention
  }

  pathFor(sessionId: string, fileName: string): string {
    return join(this.root, sessionFolderName(sessionId), fileName)
  }

  /** Writes a new, complete file, or throws and leaves none. */
  async save(sessionId: string, fileName: string, content: SpillContent, signal?: AbortSignal): Promise<string> {
    await ensureFolder(this.root)
    await ensureIgnored(this.root)
    await this.#lease(sessionId)
    return Quota.of(this.root).spend(content.bytes, this.#retention.spillMaxBytes, async () => {
      await ensureFolder(this.pathFor(sessionId, ''))
      return writeNew(this.pathFor(sessionId, fileName), content, signal)
    })
  }

  /** Shields what a session has spilled before from retention, until it is released. */
  async hold(sessionId: string): Promise<void> {
    if (await this.#hasSpills(sessionId)) await this.#lease(sessionId)
  }

  /** Ends this holder's leases, which starts their sessions' idle time. */
  async release(): Promise<void> {
    const now = new Date()
    for (const sessionId of this.#leased) {
      this.#leased.delete(sessionId)
      if (await this.#hasSpills(sessionId)) await utimes(this.pathFor(sessionId, ''), now, now)
      if (await isRealFolder(this.root)) await removeIfEmpty(this.#leasePath(sessionId))
    }
  }

  async sweep(): Promise<void> {
    const { kept } = await sweep(this.root, this.#retention)
    Quota.of(this.root).holdsAtLeast(totalBytes(kept.filter(({ inUse }) => inUse)))
  }

  async #hasSpills(sessionId: string): Promise<boolean> {
    return (await isRealFolder(this.root)) && isRealFolder(this.pathFor(sessionId, ''))
  }

  async #lease(sessionId: string): Promise<void> {
    await ensureFolder(this.#leasePath(sessionId))
    this.#leased.add(sessionId)
  }

  #leasePath(sessionId: string): string {
    return join(this.root, leaseName(sessionFolderName(sessionId), this.#holder))
  }
}

async function writeNew(path: string, content: SpillContent, signal?: AbortSignal): Promise<string> {
  const file = await open(path, 'wx', 0o600)
  try {
    await writeFile(file, content.pieces(), { signal }).finally(() => file.close())
    return path
  } catch (error) {
    await removeFile(path)
    throw error
  }
}
