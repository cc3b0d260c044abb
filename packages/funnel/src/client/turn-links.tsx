// Under a turn, a link to the full output of each result that funnel shortened in it.
import { ExpiredTag, FileLink } from '@dsh-context/shared/client/file-link.tsx'
import { useLinkedFile } from '@dsh-context/shared/client/files.ts'
import { type ReactNode, useMemo, useState } from 'react'
import { LEDGER_KEY, type LedgerEntry } from '../savings/ledger.ts'
import { FunnelIcon } from './icon.tsx'
import type { SessionProps } from './props.ts'

const FIRST_LINKS = 3

export function TurnLinks({ turn: { turn }, useProjection, findFile, t }: SessionProps & { turn: { turn: number } }): ReactNode {
  const ledger = useProjection(LEDGER_KEY)
  const entries = useMemo(() => (ledger?.entries ?? []).flat().filter((entry) => entry.turn === turn && entry.path), [ledger, turn])
  const [showsAll, setShowsAll] = useState(false)
  if (entries.length === 0) return null
  // "1 more" would take the room of the link that it hides.
  const shown = showsAll || entries.length === FIRST_LINKS + 1 ? entries : entries.slice(0, FIRST_LINKS)
  return (
    <div className="fnl-links" data-funnel-links>
      {shown.map((entry) => (
        <TurnLink key={entry.seq} entry={entry} findFile={findFile} t={t} />
      ))}
      {shown.length < entries.length && (
        <button type="button" className="dcx-link" onClick={() => setShowsAll(true)}>
          {t('moreLinks', { count: entries.length - shown.length })}
        </button>
      )}
    </div>
  )
}

function TurnLink({ entry, findFile, t }: Pick<SessionProps, 'findFile' | 't'> & { entry: LedgerEntry }): ReactNode {
  const file = useLinkedFile(findFile, entry.path, entry.readAt)
  return (
    <FileLink file={file} subject={entry.subject} className="fnl-chip" t={t}>
      <FunnelIcon size={14} />
      <span>{t(entry.isPartial ? 'savedOutput' : 'fullOutput')}</span>
      <code className="dcx-clip">{entry.subject || entry.tool}</code>
      <ExpiredTag file={file} t={t} />
    </FileLink>
  )
}
