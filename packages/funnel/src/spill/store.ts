import { randomBytes } from 'node:crypto'
import { open, utimes, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ensureFolder, isReachable, isRealFolder, prepareFolders, removeFile, removeIfEmpty, type SpillFolders } from './folder.ts'
import { leaseName } from './lease.ts'
import { SpillRoot } from './root.ts'
import type { SpillContent } from './source.ts'

/** One workspace's spills, as one holder uses them. Other holders and processes may share the folder. A session goes by its folder's name. */
export class SpillStore {
  readonly root: SpillRoot
  readonly folders: SpillFolders
  readonly #holder: string = randomBytes(4).toString('hex')
  readonly #leased = new Set<string>()

  constructor(folders: SpillFolders) {
    this.root = SpillRoot.of(folders)
    this.folders = folders
  }

  pathFor(session: string, fileName: string): string {
    return join(this.folders.own, session, fileName)
  }

  /** Writes a new, complete file, or throws and leaves none. A full quota refuses nothing: a later sweep makes room. */
  async save(session: string, fileName: string, content: SpillContent, signal?: AbortSignal): Promise<string> {
    await this.#lease(session)
    await ensureFolder(join(this.folders.own, session))
    const path = await writeNew(this.pathFor(session, fileName), content, signal)
    this.root.countSpill(content.bytes)
    return path
  }

  /** Marks a session as open until it is released, if it has spills here or in 0.1.0's place. */
  async hold(session: string): Promise<void> {
    const { own, old } = this.folders
    if ((await isRealFolder(join(own, session))) || (await isRealFolder(join(old, session)))) await this.#lease(session)
  }

  /** Makes this moment the last use of every session that is held. */
  async markUsed(): Promise<void> {
    const { base, own } = this.folders
    const now = new Date()
    for (const session of this.#leased) if (await isReachable(base, join(own, session))) await utimes(join(own, session), now, now)
  }

  /** Ends this holder's leases. That is no use of their sessions: the web host closes them all at once when it exits. */
  async release(): Promise<void> {
    for (const session of this.#leased) {
      this.#leased.delete(session)
      if (await isReachable(this.folders.base, this.folders.own)) await removeIfEmpty(this.#leasePath(session))
    }
  }

  async #lease(session: string): Promise<void> {
    await prepareFolders(this.folders)
    await ensureFolder(this.#leasePath(session))
    this.#leased.add(session)
  }

  #leasePath(session: string): string {
    return join(this.folders.own, leaseName(session, this.#holder))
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
