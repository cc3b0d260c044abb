import type { ReactNode } from 'react'
import { formatTokens } from '../figures.ts'

/** A bar of what was sent, what the plugins added, and what was saved. `scale` would fill its width. */
export function SizeBar({ scale, ...parts }: Record<'sent' | 'cost' | 'saved' | 'scale', number>): ReactNode {
  return (
    <span className="fnl-bar" aria-hidden>
      {Object.entries(parts).map(([part, size]) => size > 0 && <i key={part} data-part={part} style={{ width: `${(100 * size) / scale}%` }} />)}
    </span>
  )
}

/** The change in what was sent, so a saving has a minus. */
export function TokenChange({ saved }: { saved: number }): ReactNode {
  return <strong className="fnl-change" data-sign={Math.sign(saved)}>{(saved < 0 ? '+' : saved > 0 ? '−' : '') + formatTokens(Math.abs(saved))}</strong>
}
