import { CLIP_MARK, splitsPair } from '@dsh-context/shared'

/** `text.slice(from, to)`, narrowed so that no surrogate pair is split. */
export function cut(text: string, from: number, to: number): string {
  const start = splitsPair(text, from) ? from + 1 : Math.max(0, from)
  return text.slice(start, Math.max(start, splitsPair(text, to) ? to - 1 : to))
}

/** At most `maxChars` of a line, with `CLIP_MARK` at each cut: its beginning, and the text around `focus` if that lies beyond. */
export function clip(line: string, maxChars: number, focus = 0): string {
  if (line.length <= maxChars) return line
  const room = maxChars - CLIP_MARK.length
  if (room <= 0) return '…'.slice(0, maxChars)
  const lead = Math.floor(room / 5)
  if (focus < room * 0.7 || lead < CLIP_MARK.length) return cut(line, 0, room) + CLIP_MARK
  const opening = cut(line, 0, lead) + CLIP_MARK
  const width = room - lead
  const from = focus - lead
  if (from + width >= line.length) return opening + cut(line, line.length - width, line.length)
  return opening + cut(line, from, from + width - CLIP_MARK.length) + CLIP_MARK
}
