import type { ReactNode } from 'react'

export function FunnelIcon({ size }: { size: number }): ReactNode {
  return (
    <svg width={size} height={size} viewBox="0 0 16 16" fill="none" stroke="currentColor" strokeLinejoin="round" aria-hidden>
      <path d="M2 2.5h12L9.5 8.25v4l-3 1.75V8.25z" vectorEffect="non-scaling-stroke" strokeWidth={1 + size / 64} />
    </svg>
  )
}
