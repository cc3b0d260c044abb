// What is decided once about a result: its kind, how it is laid out, and how much room it gets.
import { readCommand } from '../command/index.ts'
import { withoutColours } from '../text/clean.ts'
import { UNDERLINE } from './data/entries.ts'
import type { HitHints } from './data/hits.ts'
import { classify, type Classification } from './kind/index.ts'
import { onlyWrapsStderr } from './kind/signs.ts'
import type { Limits, Output } from './types.ts'

export interface Plan extends Classification {
  failed: boolean
  /** Its command prints something else beside a run, and these labels between the parts. */
  hasParts: boolean
  labels: string[]
  /** What its command searches for, and how the hits are printed. */
  pattern?: string
  hits: HitHints
  /** It is a listing in PowerShell's tables, which takes five times the room of the bare names. */
  hasColumns: boolean
  /** The file whose line numbers are the output's: the one that is read, or that a plain `cat` prints. */
  path?: string
}

const THRESHOLDS = { log: 'maxChars', data: 'documentMaxChars', source: 'sourceMaxChars' } as const satisfies Record<Plan['kind'], keyof Limits>

export function planOf(output: Output): Plan {
  const command = readCommand(output.command ?? '', output.dialect)
  const { parts, labels, pattern, files, wholeFile } = command
  const failed = output.failed && !onlyWrapsStderr(output)
  const hits: HitHints = {
    hasContext: parts.some(({ search }) => search?.hasContext),
    hidesNames: parts.some(({ search }) => search?.hidesNames),
    wraps: parts.some(({ program }) => program === 'select-string') || (output.dialect === 'pwsh' && command.searches),
    onlyFile: files.length === 1 ? /^(?:[^*?$]*[/\\])?([^*?$/\\]+\.\w+)$/.exec(files[0]!)?.[1] : undefined,
  }
  const hasParts = parts.length > 1 && parts.some(({ purpose }) => purpose !== 'run')
  const found = classify({ ...output, failed }, command, hits)
  const hasColumns = found.layout === 'listing' && !output.gutter && UNDERLINE.test(withoutColours(output.text.head))
  return { ...found, hasColumns, failed: failed === true, hasParts, labels, pattern, hits, path: output.path ?? wholeFile }
}

/** In a table, or in lines that the model picked, the first or the last come before those that rank high. */
export const goesByPosition = ({ kind, mayBeLog }: Plan): boolean => kind !== 'log' && !mayBeLog

/** How long a result may be and still pass whole, and how long its view may be. JSON that wraps other text is sized as that `kind`. */
export function sizesOf(plan: Plan, limits: Limits, kind: Plan['kind'] = plan.kind): { thresholdChars: number; capChars: number } {
  const thresholdChars = limits[THRESHOLDS[kind]]
  // What a run that passed printed beside its routine is what it was run for.
  if (kind === 'log') return { thresholdChars, capChars: (plan.failed && !plan.asksForReport && !plan.hasParts ? 1 : 2) * limits.maxChars }
  if (plan.hasColumns) return { thresholdChars, capChars: thresholdChars }
  return { thresholdChars, capChars: Math.max(limits.maxChars, Math.floor(Math.min(thresholdChars, plan.isUniform || plan.isPrinted ? limits.documentMaxChars : Infinity) / 2)) }
}
