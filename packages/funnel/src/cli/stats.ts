import { parseArgs } from 'node:util'
import { parseSpillFileName } from '@dsh-context/shared'
import { formatCount } from '@dsh-context/shared/text'
import { formatBytes, table } from '../figures.ts'
import { type SpillFile, totalBytes } from '../spill/survey.ts'
import { describeSpills, findSpills, PLACE_HELP, PLACE_OPTIONS } from './spills.ts'
import type { Subcommand } from './subcommand.ts'

const HELP = `Usage: dsh-funnel stats [OPTIONS] [WORKSPACE]

Reports on the spills of WORKSPACE, or of the current folder, by tool and by
session, also on those that 0.1.0 left in WORKSPACE/.dsh-funnel.

  --json                print one JSON object
${PLACE_HELP}`

export const stats: Subcommand = { summary: "report on a workspace's spills", help: HELP, run }

interface Usage {
  files: number
  bytes: number
}

async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { ...PLACE_OPTIONS, json: { type: 'boolean' } } })
  const { folder, oldFolder, sessions: oldestFirst } = await findSpills(values, positionals)
  const found = oldestFirst.toReversed()
  const files = found.flatMap((session) => session.files)
  const tools = byTool(files)
  const sessions = found.map(({ name, lastUsedMs, isOpen, ...session }) => ({
    session: name,
    ...usageOf(session.files),
    lastUsed: new Date(lastUsedMs).toISOString(),
    inUse: isOpen,
  }))
  if (values.json) return console.log(JSON.stringify({ folder, oldFolder, ...usageOf(files), tools, sessions }, undefined, 2))

  console.log(`${folder}${oldFolder ? ` and ${oldFolder}` : ''}: ${describeSpills(found)}`)
  if (files.length === 0) return
  const toolRows = tools.map((each) => [each.tool, ...cellsOf(each)])
  const sessionRows = sessions.map((each) => [each.session, each.inUse ? 'in use' : each.lastUsed.slice(0, 10), ...cellsOf(each)])
  console.log(['', ...table([['tool', 'spills', 'size'], ...toolRows])].join('\n'))
  console.log(['', ...table([['session', 'last used', 'spills', 'size'], ...sessionRows], 2)].join('\n'))
}

function byTool(files: SpillFile[]): ({ tool: string } & Usage)[] {
  const tools = new Map<string, Usage>()
  for (const { name, bytes } of files) {
    const tool = parseSpillFileName(name)?.tool ?? 'unknown'
    const usage = tools.get(tool) ?? { files: 0, bytes: 0 }
    tools.set(tool, { files: usage.files + 1, bytes: usage.bytes + bytes })
  }
  return [...tools].map(([tool, usage]) => ({ tool, ...usage })).toSorted((a, b) => b.bytes - a.bytes)
}

function usageOf(files: SpillFile[]): Usage {
  return { files: files.length, bytes: totalBytes(files) }
}

function cellsOf({ files, bytes }: Usage): string[] {
  return [formatCount(files), formatBytes(bytes)]
}
