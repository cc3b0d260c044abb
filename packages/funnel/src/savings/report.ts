// The text of `/funnel`.
import { formatBytes, formatCount, table } from '../figures.ts'
import { counted } from '../text/notes.ts'
import { CHARS_PER_TOKEN, isShortened, type LedgerEntry, tokensIn, totalsOf } from './ledger.ts'

const BAR_CELLS = 16

export function report(entries: readonly LedgerEntry[], spillFolderBytes: number): string {
  const { results, savedChars, readBacks, readBackChars } = totalsOf(entries)
  const amount = `${formatCount(Math.abs(savedChars))} characters (about ${formatCount(tokensIn(Math.abs(savedChars)))} tokens)`
  return [
    `${counted(results, 'result')} shortened, ${amount} ${savedChars < 0 ? 'more than' : 'saved against'} stock DSH`,
    '',
    ...(results > 0 ? [...tableByTool(entries.filter(isShortened)), ''] : []),
    `Read back: ${formatCount(readBackChars)} characters in ${counted(readBacks, 'call')}, subtracted from the total`,
    `Spill folder: ${formatBytes(spillFolderBytes)}`,
    `Each result counts once. Tokens are estimated at ${CHARS_PER_TOKEN} characters.`,
  ].join('\n')
}

function tableByTool(shortened: readonly LedgerEntry[]): string[] {
  const tools = [...new Set(shortened.map(({ tool }) => tool))]
    .map((tool) => ({ tool, ...totalsOf(shortened.filter((entry) => entry.tool === tool)) }))
    .toSorted((a, b) => b.savedChars - a.savedChars)
  const most = Math.max(1, tools[0]!.savedChars)
  const rows = tools.map(({ tool, results, stockChars, sentChars, savedChars }) => [
    tool,
    '█'.repeat(Math.ceil((BAR_CELLS * Math.max(0, savedChars)) / most)),
    ...[results, stockChars, sentChars, savedChars, tokensIn(savedChars)].map(formatCount),
  ])
  return table([['tool', '', 'results', 'stock', 'sent', 'saved', 'tokens'], ...rows], 2)
}
