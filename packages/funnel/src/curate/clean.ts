const CONTROL = /[\0-\x08\x0b-\x1f\x7f\ufeff]/
// Bodies stop at the next escape, so that an unclosed sequence is scanned only once.
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])|[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff]/g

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
