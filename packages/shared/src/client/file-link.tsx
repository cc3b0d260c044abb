// A link that opens a file in the viewer, and the tag that takes over once the file is gone.
import { Tag } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { LinkedFile } from './files.ts'
import type { SharedTranslate } from './strings.ts'
import { Viewer } from './viewer.tsx'

interface FileLinkProps {
  file?: LinkedFile
  line?: number
  /** The viewer's title. */
  subject?: string
  className?: string
  children: ReactNode
  t: SharedTranslate
}

/** Plain text where there is no file to open. */
export function FileLink({ file, line, subject, className = '', children, t }: FileLinkProps): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      {!file || file.isGone ? (
        <span className={className}>{children}</span>
      ) : (
        <button type="button" className={`dcx-link ${className}`} aria-haspopup="dialog" title={line ? t('openAtLine', { line }) : file.path} onClick={() => setOpen(true)}>
          {children}
        </button>
      )}
      {file && isOpen && <Viewer file={file} line={line} title={subject} onClose={() => setOpen(false)} t={t} />}
    </>
  )
}

export function ExpiredTag({ file, t }: Pick<FileLinkProps, 'file' | 't'>): ReactNode {
  return (
    file?.isGone && (
      <span className="dcx-expired" role="status" title={t('expiredWhy')}>
        <Tag tone="neutral">{t('expired')}</Tag>
      </span>
    )
  )
}
