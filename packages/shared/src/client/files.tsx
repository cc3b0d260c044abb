// Links that open a file in the host's own preview.
import { Tag } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useState } from 'react'
import type { ClientContext } from './host.ts'
import type { SharedKey, Translate } from './strings.ts'

/** The files that one session can see. A relative path is in its workspace. */
export interface SessionFiles {
  isGone(path: string): Promise<boolean>
  open(path: string, line: number): void
}

export function sessionFiles(ctx: ClientContext, sessionId: string): SessionFiles {
  return {
    async isGone(path: string): Promise<boolean> {
      const found = await ctx.remote.workspaceFiles.stat(sessionId, path)
      return !found.ok && found.error.code === 'workspace-file/not-found'
    },
    open(path: string, line: number): void {
      const segments = [sessionId, ...path.split(/[\\/]/)].map(encodeURIComponent)
      ctx.sidebarRight.openResource(`dsh-resource://file/session/${segments.join('/')}`, { params: { line } })
    },
  }
}

export interface LinkedFile {
  isGone: boolean
  /** Absent where there is nothing to open. */
  open?(line: number): void
}

/** Looks for the file when it is first shown, and again on each click, since a spill can expire while the page is open. */
export function useLinkedFile(files: SessionFiles, path: string | undefined): LinkedFile {
  const [isGone, setGone] = useState(false)
  useEffect(() => {
    if (path !== undefined) void files.isGone(path).then(setGone)
  }, [files, path])
  if (path === undefined || isGone) return { isGone }
  return { isGone, open: (line) => void files.isGone(path).then((gone) => (gone ? setGone(true) : files.open(path, line))) }
}

interface FileLinkProps {
  file: LinkedFile
  line: number
  title?: string
  className?: string
  children: ReactNode
}

/** Plain text where the file cannot be opened. */
export function FileLink({ file: { open }, line, title, className = '', children }: FileLinkProps): ReactNode {
  if (!open) return <span className={className}>{children}</span>
  return (
    <button type="button" className={`dcx-link ${className}`} title={title} onClick={() => open(line)}>
      {children}
    </button>
  )
}

export function ExpiredTag({ file, t }: { file: LinkedFile; t: Translate<SharedKey> }): ReactNode {
  if (!file.isGone) return null
  return (
    <span className="dcx-expired" role="status" title={t('expiredWhy')}>
      <Tag tone="neutral">{t('expired')}</Tag>
    </span>
  )
}

export function fileNameOf(path: string): string {
  return path.split(/[\\/]/).at(-1)!
}
