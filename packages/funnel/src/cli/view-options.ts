import { parseArgs } from 'node:util'
import { type Dialect, DIALECTS } from '@dsh-context/shared/dsh/shells'
import { dialectOf } from '../command/dialect.ts'
import type { Config } from '../config.ts'
import { configFrom, numberFlags, wholeNumber } from './config-flags.ts'
import { UsageError } from './subcommand.ts'

export interface ViewOptions {
  config: Config
  file?: string
  command?: string
  dialect: Dialect
  failed?: boolean
  explain: boolean
}

export const VIEW_HELP = `Usage: dsh-funnel view [OPTIONS] [FILE]

Prints what a model would see of FILE, or of standard input. Text within its
threshold comes out unchanged. Longer text is saved under .dsh-funnel/ in
the DSH home.

What the host would know:
  --exit-code N            the exit status of the command that printed the text
  --command TEXT           that command
  --dialect bash|pwsh      its shell, and the one that the notice advises; by default
                           pwsh on Windows, or where the command is written for it

The plugin's config keys:
  --max-chars N            the threshold and the cap for a log (4000)
  --document-max-chars N   the threshold for documents and JSON (4 x max-chars)
  --source-max-chars N     the threshold for source and diffs (8 x max-chars)
  --keep-head N            lines kept from a log's beginning (15)
  --keep-tail N            lines kept from its end (25)
  --keep-patterns REGEX    lines to keep; repeat the option for more patterns
  --max-line-chars N       a log's longer lines are clipped (1000)
  --spill-dir PATH         where to save the text instead
  --no-spill               save nothing

  --explain                say which kind was chosen, and why each line was kept

Example: npm test 2>&1 | dsh-funnel view --exit-code 1
In PowerShell: npm test 2>&1 | dsh-funnel view --exit-code 1 --dialect pwsh`

const NUMBER_KEYS = ['maxChars', 'documentMaxChars', 'sourceMaxChars', 'keepHead', 'keepTail', 'maxLineChars'] as const

export function parseViewOptions(args: string[]): ViewOptions {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...numberFlags(NUMBER_KEYS),
      'keep-patterns': { type: 'string', multiple: true },
      'spill-dir': { type: 'string' },
      'no-spill': { type: 'boolean' },
      'exit-code': { type: 'string' },
      command: { type: 'string' },
      dialect: { type: 'string' },
      explain: { type: 'boolean' },
    },
  })
  if (positionals.length > 1) throw new UsageError(`view takes one file, but got ${positionals.length}`)
  const exitCode = wholeNumber(values, 'exit-code')
  return {
    config: configFrom(values, NUMBER_KEYS, { keepPatterns: values['keep-patterns'], spillDir: values['spill-dir'], spill: !values['no-spill'] }),
    file: positionals[0] === '-' ? undefined : positionals[0],
    command: values.command,
    dialect: dialectFrom(values),
    failed: exitCode === undefined ? undefined : exitCode !== 0,
    explain: values.explain ?? false,
  }
}

function dialectFrom({ dialect, command = '' }: { dialect?: string; command?: string }): Dialect {
  if (dialect === undefined) return process.platform === 'win32' ? 'pwsh' : dialectOf(command)
  const known = DIALECTS.find((each) => each === dialect.toLowerCase().replace('powershell', 'pwsh'))
  if (!known) throw new UsageError(`--dialect takes ${DIALECTS.join(' or ')}, not '${dialect}'`)
  return known
}
