#!/usr/bin/env node
import manifest from '../package.json' with { type: 'json' }
import { clean } from './cli/clean.ts'
import { stats } from './cli/stats.ts'
import { type Subcommand, UsageError } from './cli/subcommand.ts'
import { view } from './cli/view.ts'

const SUBCOMMANDS = new Map<string, Subcommand>(Object.entries({ view, stats, clean }))

const HELP = `Usage: dsh-funnel COMMAND [OPTIONS]

${[...SUBCOMMANDS].map(([name, { summary }]) => `  ${name.padEnd(7)}${summary}`).join('\n')}

  -h, --help     print this help, or after a command, its options
  -v, --version  print the version`

async function main([name, ...args]: string[]): Promise<void> {
  const subcommand = SUBCOMMANDS.get(name ?? '')
  const asks = (...flags: string[]): boolean => (subcommand ? args : [name]).some((arg) => flags.includes(arg ?? ''))
  if (asks('--help', '-h') || name === 'help') return console.log(subcommand?.help ?? HELP)
  if (asks('--version', '-v')) return console.log(manifest.version)
  if (!subcommand) throw new UsageError(`${name === undefined ? 'no command given' : `unknown command '${name}'`}; try dsh-funnel --help`)
  await subcommand.run(args)
}

function fail(error: NodeJS.ErrnoException): void {
  // A reader that has seen enough, such as `head`, closes the pipe.
  if (error.code === 'EPIPE') return
  console.error(`dsh-funnel: ${error.message.replace(/\s+/g, ' ')}`)
  process.exitCode = error instanceof UsageError || error.code?.startsWith('ERR_PARSE_ARGS') ? 2 : 1
}

process.stdout.on('error', fail)
await main(process.argv.slice(2)).catch(fail)
