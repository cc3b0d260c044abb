// Reads a bash or PowerShell command without running it: syntax/ parses it, and walk.ts follows what each pipeline prints.
import { dialectOf } from './dialect.ts'
import type { Findings } from './findings.ts'
import { isPart, newPart, type Phrase, type Printed } from './printed.ts'
import { TooComplex } from './syntax/parser.ts'
import type { Command, Dialect } from './types.ts'
import { Walk } from './walk.ts'

export type { Command, Dialect, Part, Purpose, Search } from './types.ts'

const MAX_COMMAND_CHARS = 2 ** 20

/** Never throws. A command that is too long or too tangled to follow counts as one unknown program. */
export function readCommand(text: string, dialect: Dialect = dialectOf(text)): Command {
  const walk = new Walk()
  try {
    if (text.length <= MAX_COMMAND_CHARS) return summed(walk.runText(text, dialect), walk.findings)
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error
  }
  return { ...summed([newPart('', 'other')], walk.findings), changesFolder: true, mayStopEarly: true }
}

function summed(printed: Printed, findings: Findings): Command {
  const { opened, isElsewhere, setsStatus, changesFolder, setsFolder, mayStopEarly } = findings
  const parts = printed.filter(isPart)
  const phrases = printed.filter((item): item is Phrase => !isPart(item))
  const files = parts.flatMap((part) => part.files)
  const printsOneFile = printed.length === 1 && parts[0]?.isWhole && files.length === 1 && !/[*?$]|^_$/.test(files[0]!)
  const printsOnlyFiles = opened?.length && parts.every(({ origin }) => origin === 'read' || origin === 'search') && !phrases.some(({ mayBeLong }) => mayBeLong)
  return {
    parts,
    purposes: parts.map(({ purpose }) => purpose),
    files,
    labels: [...new Set(phrases.flatMap(({ text, isExact }) => (isExact ? text.split('\n') : [])))].filter((line) => line.trim() !== ''),
    searches: parts.some(({ search }) => search),
    pattern: [...new Set(parts.flatMap(({ search }) => search?.pattern ?? []))].join('|') || undefined,
    wantsEnd: parts.at(-1)?.wantsEnd ?? false,
    wholeFile: printsOneFile && !isElsewhere ? files[0] : undefined,
    onlyReads: printsOnlyFiles && !isElsewhere ? opened : undefined,
    invocations: [...findings.invocations],
    setsStatus,
    changesFolder,
    setsFolder,
    mayStopEarly,
  }
}
