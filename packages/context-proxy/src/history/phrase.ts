export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/**
 * Matches `text` literally, with any whitespace for its whitespace, as `sessionQuery` does. Nothing in it can
 * backtrack far: the only repeat is of whitespace, between two words.
 */
export function phrase(text: string, caseSensitive: boolean = false): RegExp {
  const words = text.trim().split(/\s+/).map(escapeRegex).join('\\s+')
  const [lead, trail] = [text.at(0), text.at(-1)].map((edge) => (edge?.trim() === '' ? '[^\\S\\r\\n]' : ''))
  return new RegExp(words ? lead + words + trail : lead!, caseSensitive ? 'gu' : 'giu')
}
