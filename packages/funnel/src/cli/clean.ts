import { parseArgs } from 'node:util'
import { type Retention, sweep } from '../spill/retention.ts'
import { configFrom, numberFlags } from './config-flags.ts'
import type { Subcommand } from './subcommand.ts'
import { describeSpills, spillRootOf } from './workspace.ts'

const HELP = `Usage: dsh-funnel clean [OPTIONS] [WORKSPACE]

Removes the spills of WORKSPACE, or of the current folder, that are past
retention. Those of a session that a running DSH has open always stay.

  --all                 remove them however new they are
  --dry-run             only say what would be removed
  --spill-max-days N    the plugin's spillMaxDays, if you changed it (30)
  --spill-max-bytes N   its spillMaxBytes (1073741824)`

export const clean: Subcommand = { summary: 'remove the spills that are past retention, or all of them', help: HELP, run }

const RETENTION_KEYS = ['spillMaxDays', 'spillMaxBytes'] as const
const KEEP_NOTHING: Retention = { spillMaxBytes: 0, spillMaxDays: -Infinity }

async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...numberFlags(RETENTION_KEYS), all: { type: 'boolean' }, 'dry-run': { type: 'boolean' } },
  })
  const config = configFrom(values, RETENTION_KEYS)
  const { dropped, kept } = await sweep(spillRootOf(positionals), values.all ? KEEP_NOTHING : config, values['dry-run'])
  console.log(`${values['dry-run'] ? 'Would free' : 'Freed'} ${describeSpills(dropped)}.`)
  if (kept.length > 0) console.log(`Kept ${describeSpills(kept)}, ${values.all ? 'which a running DSH has open' : 'within retention or in use'}.`)
}
