import { counted } from '../text/notes.ts'
import { formatBytes, formatCount, table } from '../figures.ts'
import { sum, type Tally, type ToolTally } from './tally.ts'

const CHARS_PER_TOKEN = 4
const BAR_CELLS = 16

export function report({ byTool, readBack }: Tally, spillFolderBytes: number): string {
  const all = sum([...byTool.values()])
  const net = saved(all) - readBack.chars
  const tools = [...byTool].toSorted(([, a], [, b]) => saved(b) - saved(a))
  const most = Math.max(1, ...tools.map(([, each]) => saved(each)))
  const rows = tools.map(([tool, each]) => [
    tool,
    '█'.repeat(Math.ceil((BAR_CELLS * Math.max(0, saved(each))) / most)),
    ...[each.results, each.stockChars, each.sentChars, saved(each), tokens(saved(each))].map(formatCount),
  ])
  const amount = `${formatCount(Math.abs(net))} characters (about ${formatCount(tokens(Math.abs(net)))} tokens)`
  return [
    `${counted(all.results, 'result')} curated, ${amount} ${net < 0 ? 'more than' : 'saved against'} stock DSH`,
    '',
    ...(rows.length > 0 ? [...table([['tool', '', 'results', 'stock', 'sent', 'saved', 'tokens'], ...rows], 2), ''] : []),
    `Read back: ${formatCount(readBack.chars)} characters in ${counted(readBack.results, 'call')}, subtracted from the total`,
    `Spill folder: ${formatBytes(spillFolderBytes)}`,
    `Each result counts once. Tokens are estimated at ${CHARS_PER_TOKEN} characters.`,
  ].join('\n')
}

function saved({ stockChars, sentChars }: ToolTally): number {
  return stockChars - sentChars
}

function tokens(chars: number): number {
  return Math.round(chars / CHARS_PER_TOKEN)
}
