// The Funnel tab: what the session saved, and each result that counts towards it.
import { Button, SegmentedControl } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useMemo, useState } from 'react'
import { formatCount } from '../figures.ts'
import { CHARS_PER_TOKEN, isShortened, LEDGER_KEY, type LedgerEntry, savedBy, type SavingsTotals, tokensIn, totalsOf } from '../savings/ledger.ts'
import { EntryRow, SizeBar } from './entry-row.tsx'
import { FunnelIcon } from './icon.tsx'
import type { SessionProps } from './props.ts'
import type { FunnelTranslate } from './strings.ts'

const ROWS_AT_A_TIME = 50

const LISTS = {
  latest: (entries: LedgerEntry[]): LedgerEntry[] => entries.toReversed(),
  largest: (entries: LedgerEntry[]): LedgerEntry[] => entries.filter(isShortened).toSorted((a, b) => savedBy(b) - savedBy(a)),
  readBacks: (entries: LedgerEntry[]): LedgerEntry[] => entries.filter((entry) => !isShortened(entry)).toSorted((a, b) => savedBy(a) - savedBy(b)),
}

type ListName = keyof typeof LISTS

export function FunnelTab(props: SessionProps): ReactNode {
  const { t, useProjection } = props
  const ledger = useProjection(LEDGER_KEY)
  const entries = useMemo(() => (ledger ?? []).flat(), [ledger])
  // The host's attribute makes the tab fill the pane and scroll by itself, from the top, under the message box.
  return (
    <div className="fnl-tab" data-funnel-tab data-conversation-composer-overlay>
      {entries.length === 0 ? (
        <div className="fnl-empty">
          <FunnelIcon size={40} />
          <h2>{t(ledger ? 'empty' : 'notLoaded')}</h2>
          <p>{t(ledger ? 'empty.hint' : 'notLoaded.hint')}</p>
        </div>
      ) : (
        <div className="fnl-page">
          <Summary totals={totalsOf(entries)} t={t} />
          <EntryList {...props} entries={entries} />
          <p className="fnl-note">{t('method', { chars: CHARS_PER_TOKEN })}</p>
        </div>
      )}
    </div>
  )
}

function Summary({ totals, t }: { totals: SavingsTotals; t: FunnelTranslate }): ReactNode {
  const { results, stockChars, sentChars, readBacks, readBackChars, savedChars } = totals
  const amount = Math.abs(savedChars)
  const [beforeAmount, afterAmount] = t(savedChars < 0 ? 'lost' : 'saved').split('{count}')
  const figures = [
    { name: 'stock', chars: stockChars, note: t('stock.note') },
    { name: 'sent', chars: sentChars, note: t(results === 1 ? 'sent.one' : 'sent.many', { count: formatCount(results) }) },
    { name: 'readBack', chars: readBackChars, note: t(readBacks === 1 ? 'readBack.one' : 'readBack.many', { count: formatCount(readBacks) }) },
  ] as const
  return (
    <section className="fnl-summary" data-loss={savedChars < 0 || undefined}>
      <header>
        <h2>
          {beforeAmount}
          <strong data-figure="saved">{formatCount(amount)}</strong>
          {afterAmount}
        </h2>
        <p>
          {t('tokens', { count: formatCount(tokensIn(amount)) })}
          {savedChars > 0 && <b>{t('share', { percent: Math.floor((100 * savedChars) / stockChars) })}</b>}
        </p>
      </header>
      <SizeBar sent={sentChars} readBack={readBackChars} saved={savedChars} scale={Math.max(stockChars, sentChars + readBackChars)} />
      <dl>
        {figures.map(({ name, chars, note }) => (
          <div key={name} data-part={name}>
            <dt>{t(name)}</dt>
            <dd>
              <strong data-figure={name}>{formatCount(chars)}</strong> <span>{note}</span>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  )
}

function EntryList({ entries, ...props }: SessionProps & { entries: LedgerEntry[] }): ReactNode {
  const { t } = props
  const [{ list, rows }, setShown] = useState({ list: 'latest' as ListName, rows: ROWS_AT_A_TIME })
  const listed = useMemo(() => LISTS[list](entries), [list, entries])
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
          <EntryRow key={entry.seq} {...props} entry={entry} scale={scale} />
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
