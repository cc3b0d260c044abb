// One result in the tab: its call and sizes, and once opened, the text that the model got.
import { IconChevronRightOutlineRegular, IconRightUpOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import { ExpiredTag, FileLink, fileNameOf, type LinkedFile, useLinkedFile } from '@dsh-context/shared/client/files.tsx'
import { parseNotice } from '@dsh-context/shared/notice'
import { OWN_ROW_MARK, parseGap } from '@dsh-context/shared/view'
import { type ReactNode, useEffect, useState } from 'react'
import { formatCount } from '../figures.ts'
import { isShortened, type LedgerEntry, savedBy } from '../savings/ledger.ts'
import type { SessionProps } from './props.ts'
import type { FunnelTranslate } from './strings.ts'

type EntryProps = SessionProps & { entry: LedgerEntry }

/** A bar of which `scale` characters would fill the width. */
export function SizeBar({ scale, ...parts }: Record<'sent' | 'readBack' | 'saved' | 'scale', number>): ReactNode {
  return (
    <span className="fnl-bar" aria-hidden>
      {Object.entries(parts).map(([part, chars]) => chars > 0 && <i key={part} data-part={part} style={{ width: `${(100 * chars) / scale}%` }} />)}
    </span>
  )
}

export function EntryRow({ scale, ...props }: EntryProps & { scale: number }): ReactNode {
  const { entry, t } = props
  const [isOpen, setOpen] = useState(false)
  const shortened = isShortened(entry)
  const saved = savedBy(entry)
  return (
    <li data-kind={shortened ? 'shortened' : 'readBack'}>
      <button type="button" className="fnl-row" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <IconChevronRightOutlineRegular size={14} />
        <span className="fnl-call">
          <code className="dcx-clip" title={entry.subject}>{entry.subject || entry.tool}</code>
          <small className="dcx-clip">{`${entry.tool} · ${t('turn', { turn: entry.turn })}`}</small>
        </span>
        <SizeBar sent={shortened ? entry.sentChars : 0} readBack={shortened ? 0 : entry.sentChars} saved={saved} scale={scale} />
        <span className="fnl-sizes">
          <strong data-loss={saved < 0 || undefined}>{`${saved < 0 ? '+' : '−'}${formatCount(Math.abs(saved))}`}</strong>
          <small>{shortened ? `${formatCount(entry.stockChars)} → ${formatCount(entry.sentChars)}` : t('readBack')}</small>
        </span>
      </button>
      {isOpen && <EntryText {...props} />}
    </li>
  )
}

function EntryText({ entry, files, resultText, t }: EntryProps): ReactNode {
  const { seq, path } = entry
  const file = useLinkedFile(files, path)
  const [loaded, setLoaded] = useState<{ text?: string }>()
  useEffect(() => void resultText(seq).then((text) => setLoaded({ text })), [resultText, seq])
  const text = loaded?.text
  return (
    <div className="dcx-block">
      <div className="dcx-heading">
        <span className="dcx-clip">{t(file.isGone ? 'expiredWhy' : file.open ? 'view.withGaps' : 'view')}</span>
        <ExpiredTag file={file} t={t} />
        {file.open && (
          <FileLink file={file} line={1} title={path} className="fnl-open">
            {t(entry.isPartial ? 'savedOutput' : 'fullOutput')}
            <IconRightUpOutlineRegular size={10} />
          </FileLink>
        )}
      </div>
      <div className="dcx-text" tabIndex={0}>
        {text === undefined && t(loaded ? 'view.failed' : 'view.loading')}
        {text !== undefined && (isShortened(entry) ? text.split('\n').map((row, index) => <ViewRow key={index} row={row} path={path} file={file} t={t} />) : text)}
      </div>
    </div>
  )
}

function ViewRow({ row, path, file, t }: { row: string; path?: string; file: LinkedFile; t: FunnelTranslate }): ReactNode {
  const gap = parseGap(row)
  if (gap) {
    return (
      <FileLink file={file} line={gap.first} title={t('openAtLine', { line: gap.first })} className="fnl-gap">
        {row}
      </FileLink>
    )
  }
  // The heading links to the file, so its folder is only in the way here.
  if (path && parseNotice(row)) return <div className="fnl-own-row" title={path}>{row.replace(path, () => `…/${fileNameOf(path)}`)}</div>
  return <div className={row.startsWith(OWN_ROW_MARK) ? 'fnl-own-row' : undefined}>{row || '\n'}</div>
}
