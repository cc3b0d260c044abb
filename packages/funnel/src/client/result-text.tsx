// A result as the model got it. The gaps of a view unfold in place.
import { IconRightUpOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import { ExpiredTag, FileLink } from '@dsh-context/shared/client/file-link.tsx'
import { type LinkedFile, useLinkedFile } from '@dsh-context/shared/client/files.ts'
import { Fold } from '@dsh-context/shared/client/lines.tsx'
import { FileWarning } from '@dsh-context/shared/client/viewer.tsx'
import { parseNotice } from '@dsh-context/shared/notice'
import { fileNameOf } from '@dsh-context/shared/text'
import { OWN_ROW_MARK } from '@dsh-context/shared/view'
import { type ReactNode, useEffect, useState } from 'react'
import type { LedgerEntry } from '../savings/ledger.ts'
import { checkedGaps, likelyGaps, type ViewGap } from './gaps.ts'
import type { SessionProps } from './props.ts'

const STRETCH_LINES = 20
/** Checking the gaps of a very large output takes a moment. After this long the view is shown, and they are corrected later. */
const CHECK_MS = 150

interface Shown {
  /** Absent where the result could not be loaded. */
  rows?: string[]
  gaps: ViewGap[]
}

export function ResultText({ entry, findFile, resultText, t }: SessionProps & { entry: LedgerEntry }): ReactNode {
  const { seq, path, readAt, subject, isPartial } = entry
  const file = useLinkedFile(findFile, path, readAt)
  const shown = useShown(resultText, seq, file?.open)

  function rowAt(row: string, index: number): ReactNode {
    const gap = shown!.gaps.find((each) => each.row === index)
    if (gap && file) return <Fold key={index} file={file} first={gap.first} last={gap.last} label={row} stretch={STRETCH_LINES} t={t} />
    // The heading links to the file, so its folder is only in the way here.
    if (path && row.includes(path) && parseNotice(row)) return <div key={index} className="fnl-own-row" title={path}>{row.replace(path, () => `…/${fileNameOf(path)}`)}</div>
    return <div key={index} className={row.startsWith(OWN_ROW_MARK) ? 'fnl-own-row' : undefined}>{row || '\n'}</div>
  }

  return (
    <div className="dcx-block">
      <div className="dcx-heading">
        <span>{t(shown?.gaps.length && !file?.isGone ? 'view.withGaps' : 'view')}</span>
        <ExpiredTag file={file} t={t} />
        {file && (
          <FileLink file={file} subject={subject} className="fnl-open" t={t}>
            {!file.isGone && t(isPartial ? 'savedOutput' : 'fullOutput')}
            {!file.isGone && <IconRightUpOutlineRegular size={10} />}
          </FileLink>
        )}
      </div>
      {file && <FileWarning file={file} t={t} />}
      <div className="dcx-text" tabIndex={0}>
        {shown?.rows?.map(rowAt) ?? t(shown ? 'view.failed' : 'loading')}
      </div>
    </div>
  )
}

/** Without a file to open, there is nothing that a gap could unfold. */
function useShown(resultText: SessionProps['resultText'], seq: number, open: LinkedFile['open'] | undefined): Shown | undefined {
  const [shown, setShown] = useState<Shown>()
  useEffect(() => {
    async function load(): Promise<void> {
      const rows = (await resultText(seq).catch(() => undefined))?.split('\n')
      if (!rows || !open) return setShown({ rows, gaps: [] })
      const likely = likelyGaps(rows)
      const impatience = setTimeout(() => setShown({ rows, gaps: likely }), CHECK_MS)
      const gaps = await open().then((text) => text && checkedGaps(rows, text)).catch(() => undefined)
      clearTimeout(impatience)
      setShown({ rows, gaps: gaps ?? likely })
      // In a large file that is not UTF-8, finding a line means fetching all before it. That starts now, while the view is being read.
      const farthest = gaps?.at(-1)?.first
      if (farthest) await open().then((text) => text?.lines(farthest, farthest)).catch(() => {})
    }
    void load()
  }, [resultText, seq, open])
  return shown
}
