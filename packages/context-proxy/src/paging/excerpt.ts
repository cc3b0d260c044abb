import { splitsPair } from '@dsh-context/shared'

const ELLIPSIS = '…'

/** `at`, or the place before it if that would split a surrogate pair. */
export function charBoundary(text: string, at: number): number {
  return splitsPair(text, at) ? at - 1 : at
}

/** About `maxChars` of a text around `at`, with an ellipsis at each cut. */
export function excerpt(text: string, at: number, maxChars: number): string {
  if (text.length <= maxChars) return text
  const from = Math.max(0, Math.min(at - Math.floor(maxChars / 3), text.length - maxChars))
  const to = from + maxChars
  const kept = text.slice(charBoundary(text, from), charBoundary(text, to))
  return (from > 0 ? ELLIPSIS : '') + kept + (to < text.length ? ELLIPSIS : '')
}
