// A spill may hold text that no other plugin's guard has seen, and JSON's escapes would hide it from a guard's patterns.
// So guards get each passage after the JSON, as plain text with the lines around it. Only what they let through goes into the JSON.
import type { Draft } from '../paging/draft.ts'
import { ELLIPSIS } from '../text.ts'

const SECTION = /\n\[passage (\d+)\]\n?([^]*?)\n\[end of passage\]/g
const PLACEHOLDER = /"text":"\[passage (\d+)\]"/g

/** `passages` has the lines of each match that is in a spill. */
export function draftForGuards(page: { matches: object[] }, passages: (Draft | undefined)[]): Draft {
  const matches = page.matches.map((match, index) => (passages[index] ? { ...match, text: `[passage ${index}]` } : match))
  const sections = matches.flatMap((_, index) => (passages[index] ? [{ text: `[passage ${index}]` }, ...passages[index], { text: '[end of passage]' }] : []))
  return [{ text: JSON.stringify({ ...page, matches }) }, ...sections]
}

/** Whatever else a guard wrote stays. */
export function withPassagesInJson(guarded: string): string {
  const passages = new Map([...guarded.matchAll(SECTION)].map(([, index, text]) => [index, text]))
  return guarded.replace(SECTION, '').replace(PLACEHOLDER, (_, index: string) => `"text":${JSON.stringify(passages.get(index) || ELLIPSIS)}`)
}
