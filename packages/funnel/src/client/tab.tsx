// The Funnel tab: what the session saved, and each result that counts towards it.
import { Button, SegmentedControl } from '@deepseek-ai/dsh-client-ui-primitives'
import { formatCount } from '@dsh-context/shared/text'
import { type ReactNode, useMemo, useState } from 'react'
import { isShortened, LEDGER_KEY, type LedgerEntry, savedBy } from '../savings/ledger.ts'
import { EntryRow } from './entry-row.tsx'
import { FunnelIcon } from './icon.tsx'
import type { SessionProps } from './props.ts'
import { Summary } from './summary.tsx'

const ROWS_AT_A_TIME = 50

const LISTS = {
  latest: (entries: LedgerEntry[]): LedgerEntry[] => entries.toReversed(),
  largest: (entries: LedgerEntry[], requests: number): LedgerEntry[] => largestFirst(entries.filter(isShortened), requests),
  readBacks: (entries: LedgerEntry[], requests: number): LedgerEntry[] => largestFirst(entries.filter((entry) => !isShortened(entry)), requests),
}

function largestFirst(entries: LedgerEntry[], requests: number): LedgerEntry[] {
  return entries.toSorted((a, b) => Math.abs(savedBy(b, requests)) - Math.abs(savedBy(a, requests)))
}

type ListName = keyof typeof LISTS

export function FunnelTab(props: SessionProps): ReactNode {
  const { t, useProjection } = props
  const ledger = useProjection(LEDGER_KEY)
  const entries = useMemo(() => ledger?.entries.flat() ?? [], [ledger])
  // The schemas cost tokens even where nothing has been shortened.
  const hasFigures = ledger && (entries.length > 0 || ledger.schemaTokens > 0)
  // The host's attribute makes the tab fill the pane and scroll by itself, from the top, under the message box.
  return (
    <div className="fnl-tab" data-funnel-tab data-conversation-composer-overlay>
      <div className="fnl-page">
        {hasFigures && <Summary ledger={ledger} t={t} />}
        {ledger && entries.length > 0 ? (
          <EntryList {...props} entries={entries} requests={ledger.requests} />
        ) : (
          <div className="fnl-empty">
            <FunnelIcon size={40} />
            <h2>{t(ledger ? 'empty' : 'notLoaded')}</h2>
            <p>{t(ledger ? 'empty.hint' : 'notLoaded.hint')}</p>
          </div>
        )}
        {hasFigures && <p className="fnl-note">{t('method')}</p>}
      </div>
    </div>
  )
}

function EntryList({ entries, requests, ...props }: SessionProps & { entries: LedgerEntry[]; requests: number }): ReactNode {
  const { t } = props
  const [{ list, rows }, setShown] = useState({ list: 'latest' as ListName, rows: ROWS_AT_A_TIME })
  const listed = useMemo(() => LISTS[list](entries, requests), [list, entries, requests])
  const scale = entries.reduce((most, { stockChars = 0, sentChars }) => Math.max(most, stockChars, sentChars), 1)
  const options = (Object.keys(LISTS) as ListName[]).map((value) => ({ value, label: t(`list.${value}`) }))
  return (
    <section>
      <header className="fnl-list-head">
        <h3>{t('results')}</h3>
        <SegmentedControl id="fnl-list" label={t('results')} value={list} options={options} onChange={(value) => setShown({ list: value, rows: ROWS_AT_A_TIME })} />
      </header>
      <ol className="fnl-list" id={`fnl-list-${list}-panel`}>
        {listed.slice(0, rows).map((entry) => (
          <EntryRow key={entry.seq} {...props} entry={entry} requests={requests} scale={scale} />
        ))}
      </ol>
      {listed.length === 0 && <p className="fnl-none">{t(list === 'readBacks' ? 'noReadBacks' : 'empty')}</p>}
      {listed.length > rows && (
        <p className="fnl-none">
          <Button variant="outline" size="sm" onClick={() => setShown({ list, rows: rows * 4 })}>
            {t('moreRows', { count: formatCount(listed.length - rows) })}
          </Button>
        </p>
      )}
    </section>
  )
}
