// The text of `/funnel`.
import { formatCount } from '@dsh-context/shared/text'
import { formatBytes, formatTokens, table } from '../figures.ts'
import { counted } from '../text/notes.ts'
import { isShortened, type Ledger, sumsOf, totalsOf } from './ledger.ts'

export function report(ledger: Ledger, spillFolderBytes: number): string {
  const { entries, requests, schemaTokens } = ledger
  const { readBacks, savedTokens, stockTokens, percent } = totalsOf(ledger)
  const shortened = entries.flat().filter(isShortened)
  const tools = [...new Set(shortened.map(({ tool }) => tool))]
    .map((tool) => ({ tool, ...sumsOf(shortened.filter((entry) => entry.tool === tool), requests) }))
    .toSorted((a, b) => b.tokens - a.tokens)
  const rows = [
    ['', 'results', 'stock chars', 'sent chars', 'tokens saved'],
    ...tools.map(({ tool, count, stockChars, sentChars, tokens }) => [tool, ...[count, stockChars, sentChars].map(formatCount), formatTokens(tokens)]),
    ['read-backs', formatCount(readBacks.count), '', formatCount(readBacks.sentChars), formatTokens(readBacks.tokens)],
    ['tool schemas', '', '', '', formatTokens(-schemaTokens)],
  ]
  const [amount, stock] = [formatTokens(Math.abs(savedTokens)), formatTokens(stockTokens)]
  const outcome = savedTokens < 0 ? `${amount} more tokens sent, ${percent}% over` : `${amount} tokens not sent, ${percent}% of`
  return [
    `${counted(shortened.length, 'result')} shortened: about ${outcome} the ${stock} that this conversation would have sent`,
    '',
    ...table(rows),
    '',
    `Tokens are estimated over ${counted(requests, 'request')}. A result counts in each one that carried it.`,
    `Spill folder: ${formatBytes(spillFolderBytes)}`,
  ].join('\n')
}
