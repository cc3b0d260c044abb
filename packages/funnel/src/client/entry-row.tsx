// One result in the tab: its call, what it saved, and once opened, the text that the model got.
import { IconChevronRightOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import { formatCount } from '@dsh-context/shared/text'
import { type ReactNode, useState } from 'react'
import { isShortened, type LedgerEntry, requestsWith, savedBy } from '../savings/ledger.ts'
import type { SessionProps } from './props.ts'
import { ResultText } from './result-text.tsx'
import { SizeBar, TokenChange } from './sizes.tsx'

interface EntryProps extends SessionProps {
  entry: LedgerEntry
  /** How many requests the session has made. */
  requests: number
  /** So many characters would fill the bar. */
  scale: number
}

export function EntryRow({ scale, requests, ...props }: EntryProps): ReactNode {
  const { entry, t } = props
  const [isOpen, setOpen] = useState(false)
  const { sentChars, stockChars = sentChars } = entry
  const shortened = isShortened(entry)
  const count = requestsWith(entry, requests)
  const facts = [entry.tool, t('turn', { turn: entry.turn }), t(count === 1 ? 'requests.one' : 'requests.many', { count: formatCount(count) })]
  return (
    <li data-kind={shortened ? 'shortened' : 'readBack'}>
      <button type="button" className="fnl-row" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <IconChevronRightOutlineRegular size={14} />
        <span className="fnl-call">
          <code className="dcx-clip" title={entry.subject}>{entry.subject || entry.tool}</code>
          <small>{facts.join(' · ')}</small>
        </span>
        <span className="fnl-sizes">
          <SizeBar sent={shortened ? sentChars : 0} cost={shortened ? 0 : sentChars} saved={stockChars - sentChars} scale={scale} />
          <small>{t(shortened ? 'chars.shortened' : 'chars.readBack', { stock: formatCount(stockChars), sent: formatCount(sentChars) })}</small>
        </span>
        <span className="fnl-tokens">
          <TokenChange saved={savedBy(entry, requests)} />
          <small>{t('tokens')}</small>
        </span>
      </button>
      {isOpen && <ResultText {...props} />}
    </li>
  )
}
