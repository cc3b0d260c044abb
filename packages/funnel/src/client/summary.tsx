// The top of the Funnel tab: the tokens that were not sent, and the three figures that they are the sum of.
import { formatCount } from '@dsh-context/shared/text'
import type { ReactNode } from 'react'
import { formatTokens } from '../figures.ts'
import { type Ledger, totalsOf } from '../savings/ledger.ts'
import { SizeBar, TokenChange } from './sizes.tsx'
import type { FunnelTranslate } from './strings.ts'

export function Summary({ ledger, t }: { ledger: Ledger; t: FunnelTranslate }): ReactNode {
  const { requests, sentTokens, schemaTokens } = ledger
  const { shortened, readBacks, savedTokens, stockTokens, percent } = totalsOf(ledger)
  const outcome = savedTokens < 0 ? 'lost' : 'saved'
  const [beforeAmount, afterAmount] = t(outcome).split('{count}')
  const parts = [
    { name: 'shortened', tokens: shortened.tokens, count: shortened.count, unit: 'shortened' },
    { name: 'readBacks', tokens: readBacks.tokens, count: readBacks.count, unit: 'readBacks' },
    { name: 'schemas', tokens: -schemaTokens, count: requests, unit: 'requests' },
  ] as const
  const cost = schemaTokens - readBacks.tokens
  return (
    <section className="fnl-summary" data-outcome={outcome}>
      <header>
        <h2>
          {beforeAmount}
          <strong data-figure="saved">{formatTokens(Math.abs(savedTokens))}</strong>
          {afterAmount}
        </h2>
        <p>
          <b data-figure="share">{t(`${outcome}.share`, { percent })}</b>
          {t('stock', { count: formatTokens(stockTokens) })}
        </p>
      </header>
      <div>
        <SizeBar sent={sentTokens - cost} cost={cost} saved={savedTokens} scale={Math.max(1, stockTokens, sentTokens)} />
        <small className="fnl-legend" aria-hidden>
          {(['sent', 'cost', 'saved'] as const).map((part) => <span key={part} data-part={part}>{t(`legend.${part}`)}</span>)}
        </small>
      </div>
      <dl>
        {parts.map(({ name, tokens, count, unit }) => (
          <div key={name}>
            <dt>{t(name)}</dt>
            <dd data-figure={name}>
              <TokenChange saved={tokens} /> <span>{t(`${unit}.${count === 1 ? 'one' : 'many'}`, { count: formatCount(count) })}</span>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  )
}
