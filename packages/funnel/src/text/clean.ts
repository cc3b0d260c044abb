import { UNPRINTED } from '@dsh-context/shared'

const CONTROL = /[\0-\x08\x0b-\x1f\x7f\ufeff]/
const ESCAPES = new RegExp(`${UNPRINTED.source}|\ufeff`, 'g')

/** A line as a terminal would show it: no escape codes, no overwritten text, no trailing blanks. */
export function cleanLine(raw: string): string {
  const trimmed = raw.trimEnd()
  if (!CONTROL.test(trimmed)) return trimmed
  // The last stretch between carriage returns that draws anything.
  for (let end = trimmed.length; end > 0; ) {
    const start = trimmed.lastIndexOf('\r', end - 1) + 1
    const text = trimmed.slice(start, end).replace(ESCAPES, '').trimEnd()
    if (text) return text
    end = start - 1
  }
  return ''
}
