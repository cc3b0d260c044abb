// One source on a card: its citation, where it came from, and the lines that were quoted from it.
import { ExpiredTag, FileLink } from '@dsh-context/shared/client/file-link.tsx'
import { type FindFile, useLinkedFile } from '@dsh-context/shared/client/files.ts'
import { fileNameOf, formatCount } from '@dsh-context/shared/text'
import { Fragment, type ReactNode } from 'react'
import type { CardSource } from './card-page.ts'
import type { ProxyTranslate } from './strings.ts'

export function Source({ source: { citation, path, first, origin, kind, more, lines }, findFile, t }: { source: CardSource; findFile: FindFile; t: ProxyTranslate }): ReactNode {
  const file = useLinkedFile(findFile, path)
  // As in grep, a divider parts the groups only where matches come with lines around them.
  const hasContext = lines.some(({ isMatch }) => !isMatch)
  return (
    <section className="cpx-source">
      <div className="dcx-heading">
        <FileLink file={file} line={first} subject={origin} className="cpx-citation" t={t}>
          {fileNameOf(citation)}
        </FileLink>
        <ExpiredTag file={file} t={t} />
        <span className="cpx-origin">{[kind && t(`kind.${kind}`), origin, more && t('moreMatches', { count: formatCount(more) })].filter(Boolean).join(' · ')}</span>
      </div>
      {lines.length > 0 && (
        <div className="dcx-text cpx-lines">
          {lines.map(({ line, isMatch, text }, index) => (
            <Fragment key={index}>
              {hasContext && line !== undefined && line - (lines[index - 1]?.line ?? line) > 1 && <hr />}
              {line !== undefined && (
                <FileLink file={file} line={line} subject={origin} className="cpx-number" t={t}>
                  {line}
                </FileLink>
              )}
              <span className={isMatch ? 'cpx-line' : 'cpx-line cpx-context'}>{text || '\n'}</span>
            </Fragment>
          ))}
        </div>
      )}
    </section>
  )
}
