import { parseArgs } from 'node:util'
import { pastRetention, removeSpills } from '../spill/retention.ts'
import { configFrom, numberFlags } from './config-flags.ts'
import { describeSpills, findSpills, PLACE_HELP, PLACE_OPTIONS } from './spills.ts'
import type { Subcommand } from './subcommand.ts'

const HELP = `Usage: dsh-funnel clean [OPTIONS] [WORKSPACE]

Removes the spills of WORKSPACE, or of the current folder, that are past
retention, also those that 0.1.0 left in WORKSPACE/.dsh-funnel. The size limit
spares sessions that were used in the last day, and the age limit those that
a running DSH has open.

  --all                 remove all but those of open sessions
  --dry-run             only say what would be removed
${PLACE_HELP}
  --spill-max-days N    its spillMaxDays (30)
  --spill-max-bytes N   its spillMaxBytes (1073741824)`

export const clean: Subcommand = { summary: 'remove the spills that are past retention, or all of them', help: HELP, run }

const RETENTION_KEYS = ['spillMaxDays', 'spillMaxBytes'] as const

async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...PLACE_OPTIONS, ...numberFlags(RETENTION_KEYS), all: { type: 'boolean' }, 'dry-run': { type: 'boolean' } },
  })
  const config = configFrom(values, RETENTION_KEYS)
  const { sessions, lapsedLeases } = await findSpills(values, positionals)
  const dropped = values.all ? sessions.filter(({ isOpen }) => !isOpen) : pastRetention(sessions, config)
  const gone = new Set(dropped)
  const kept = sessions.filter((session) => !gone.has(session))
  if (!values['dry-run']) await removeSpills(dropped, lapsedLeases)
  console.log(`${values['dry-run'] ? 'Would free' : 'Freed'} ${describeSpills(dropped)}.`)
  if (kept.length > 0) console.log(`Kept ${describeSpills(kept)}, ${values.all ? 'which a running DSH has open' : 'within retention'}.`)
}
