// The files that a conversation points at, through the host's own file service.
import { useCallback, useEffect, useState } from 'react'
import type { ClientContext, RemoteResult } from './host.ts'
import { TextFile } from './text-file.ts'

/** A file as it is now. */
export interface FoundFile {
  absolutePath: string
  version: string
  text: TextFile
}

/** Looks for a file as one session would, so a relative path is in its workspace. Undefined where the file is gone. */
export type FindFile = (path: string) => Promise<FoundFile | undefined>

/** For a local file, the host's version is `device:inode:size:modified:changed`, with both times in nanoseconds. */
const CHANGED_MS = /^(?:\d+:){4}(\d+)\d{6}$/

export function fileFinder({ remote: { workspaceFiles } }: ClientContext, sessionId: string): FindFile {
  return async (path) => {
    const found = await workspaceFiles.stat(sessionId, path)
    if (!found.ok && found.error.code === 'workspace-file/not-found') return undefined
    const { absolutePath, version, bytes = 0 } = valueOf(found)
    const text = new TextFile(bytes, {
      bytes: async (offset, length) => valueOf(await workspaceFiles.readBytes(sessionId, path, { range: { offset, length } })).data,
      async lines(offset: number, limit: number): Promise<string[] | undefined> {
        const page = await workspaceFiles.read(sessionId, path, { offset, limit })
        return page.ok ? page.value.text.split('\n', page.value.lines) : undefined
      },
    })
    return { absolutePath, version, text }
  }
}

function valueOf<Value>(result: RemoteResult<Value>): Value {
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

export interface LinkedFile {
  path: string
  isGone: boolean
  /** It has been written since the model read it. */
  hasChanged: boolean
  /** Looks again, since a spill can expire and a file be edited while the page is open. Undefined where it is gone. */
  open(): Promise<TextFile | undefined>
}

/** `readAt` is when the model read the file. A spill needs none, since it never changes. */
export function useLinkedFile(findFile: FindFile, path: string | undefined, readAt: number = Infinity): LinkedFile | undefined {
  const [known] = useState<{ file?: FoundFile }>({})
  const [state, setState] = useState({ absolutePath: path, isGone: false, hasChanged: false })
  const open = useCallback(async () => {
    const file = await findFile(path!)
    // While the file is the same, what was learnt of its lines still holds.
    if (file?.version !== known.file?.version) known.file = file
    setState({ absolutePath: file?.absolutePath, isGone: !file, hasChanged: Number(CHANGED_MS.exec(file?.version ?? '')?.[1]) > readAt })
    return known.file?.text
  }, [findFile, path, readAt, known])
  // A failure to look is reported when someone asks for the lines.
  useEffect(() => void (path !== undefined && open().catch(() => {})), [path, open])
  return path === undefined ? undefined : { ...state, path: state.absolutePath ?? path, open }
}
