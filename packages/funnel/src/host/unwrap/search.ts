// The host shows a capped part of a search. The value has every entry, and all of them go into the spill,
// but the view quotes only what the content held, because that is what other plugins have vetted.
import { groupBy, SEARCH_CUT } from '@dsh-context/shared'
import { counted } from '../../text/notes.ts'
import { textOf } from '../../text/text.ts'
import type { Output } from '../../views/types.ts'
import type { Source } from '../../spill/source.ts'
import { fieldsOf } from '../call.ts'
import { unwrapPlain } from './plain.ts'
import type { UnwrappedResult, Received } from './types.ts'

interface Match {
  path: string
  lineNumber: number
  line: string
}

const MAX_FOOTER_CHARS = 1000
const HIT_NUMBER = /(?<=\n)Line (\d+): /g

export function unwrapGrep(received: Received): UnwrappedResult {
  const { matches } = fieldsOf(received.value) as { matches?: Match[] }
  const { pattern } = received.args as { pattern?: string }
  if (received.replaced || !Array.isArray(matches)) return shownOnly(received, 'search', pattern)
  const shown = [...received.text.matchAll(/^Line (\d+): ([^\n]*)/gm)]
  // The host shows its first hits file by file.
  const grouped = [...groupBy(matches.slice(0, shown.length), ({ path }) => path).values()].flat()
  const ordered = [...grouped, ...matches.slice(shown.length)]
  const quotable = leadingCount(ordered, ({ lineNumber }, index) => Number(shown[index]?.[1]) === lineNumber)
  if (quotable === 0) return shownOnly(received, 'page')
  const row = ({ path, lineNumber }: Match, line: string | undefined): string => `${path}:${lineNumber}: ${line}\n`
  const complete = ordered.map((match) => row(match, match.line)).join('')
  const vetted = ordered.map((match, index) => row(match, index < quotable ? shown[index]![2] : '')).join('')
  const text: Source = { ...textOf(vetted), original: textOf(complete).chunks, originalBytes: Buffer.byteLength(complete) }
  return {
    output: { text, form: 'search', pattern, lastQuotableLine: quotable },
    resultChars: received.text.length,
    // The host saves a search that it has capped only if the text stays its own.
    respelt: quotable === matches.length ? received.text.replace(HIT_NUMBER, '$1:') : undefined,
    heading: `Found ${counted(matches.length, 'match', 'matches')}\n`,
  }
}

export function unwrapGlob(received: Received): UnwrappedResult {
  const { paths } = fieldsOf(received.value) as { paths?: string[] }
  if (received.replaced || !Array.isArray(paths)) return shownOnly(received, 'listing')
  const shown = new Set(received.text.split('\n'))
  const ordered = [...paths.filter((path) => shown.has(path)), ...paths.filter((path) => !shown.has(path))]
  const lastQuotableLine = leadingCount(ordered, (path) => shown.has(path))
  return { output: { text: textOf(`${ordered.join('\n')}\n`), form: 'listing', lastQuotableLine }, resultChars: received.text.length }
}

function shownOnly({ text }: Received, form: Output['form'], pattern?: string): UnwrappedResult {
  const closing = SEARCH_CUT.exec(text.slice(-MAX_FOOTER_CHARS))?.[0] ?? ''
  const plain = unwrapPlain({ text }, form, closing)
  return { ...plain, output: { ...plain.output, pattern }, loss: closing ? 'end' : undefined }
}

function leadingCount<Item>(items: Item[], test: (item: Item, index: number) => boolean): number {
  const first = items.findIndex((item, index) => !test(item, index))
  return first < 0 ? items.length : first
}
