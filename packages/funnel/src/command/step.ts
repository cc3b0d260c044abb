// What one program makes of the text that it is given.
import type { Call } from './call.ts'
import { bounded, extracted, isPart, newPart, type Printed, reshaped, searched, UNKNOWN } from './printed.ts'
import { asksForHelp, HARMLESS, MOVES, purposeOf, QUIET, SETS_STATUS } from './programs.ts'
import { ownBoundsOf, type Reader, readerOf } from './readers.ts'
import { type SearchCall, searchOf } from './search.ts'

export interface Step {
  printed: Printed
  /** The files that it opens. Absent where it may print or do more than pass text on. */
  opens?: string[]
}

/** `input` is what a pipe gives it, if there is one. */
export function stepOf(call: Call, input: Printed | undefined): Step {
  const { program, args, line } = call
  if (!asksForHelp(call)) {
    const search = searchOf(call)
    if (search) return searchStep(program, search, input)
    const reader = readerOf(call)
    if (reader) return readerStep(program, reader, input)
  }
  if (MOVES.test(line) || SETS_STATUS.test(line)) return { printed: [], opens: [] }
  if (HARMLESS.test(line)) return { printed: [UNKNOWN], opens: [] }
  // A `sed` that is no reader edits its files in place.
  if (QUIET.test(line) || program === 'sed') return { printed: [] }
  const purpose = purposeOf(call)
  const name = program === 'git' ? line.split(' ', 2).join(' ') : program
  const part = newPart(name, purpose, purpose === 'read' ? args.slice(program === 'git' ? 1 : 0).filter((arg) => !arg.startsWith('-')) : [])
  const bounds = ownBoundsOf(call)
  return { printed: [bounds ? bounded([part], bounds) : part] }
}

function searchStep(program: string, { search, files, isQuiet }: SearchCall, input: Printed | undefined): Step {
  const opens = files.length > 0 || input ? files : undefined
  if (isQuiet) return { printed: [], opens }
  const isPiped = files.length === 0 && input !== undefined && !opensItsInput(program, input)
  // `grep -v` drops some lines of what comes in, which stays what it was.
  if (isPiped && search.pattern === undefined && search.prints === 'lines') return { printed: reshaped(input), opens }
  return { printed: [searched(isPiped ? input : [newPart(program, 'search')], search, program)], opens }
}

/** Given a listing through a pipe, `Get-Content` and `Select-String` open its files. Other programs take it as text. */
function opensItsInput(program: string, input: Printed): boolean {
  return (program === 'get-content' || program === 'select-string') && input.some((item) => isPart(item) && item.origin === 'listing')
}

function readerStep(program: string, { files, does }: Reader, input: Printed | undefined): Step {
  const opens = files.length > 0 || input ? files : undefined
  const isPiped = files.every((file) => file === '-') && input !== undefined && !opensItsInput(program, input)
  const text = isPiped ? input : [{ ...newPart(program, 'read', files), isWhole: true }]
  if (does === 'counts') return { printed: [UNKNOWN], opens }
  if (does === 'follows') return { printed: [newPart(program, 'run')] }
  if (does === 'copies') return { printed: text, opens }
  if (does === 'reshapes') return { printed: reshaped(text), opens }
  return { printed: [does === 'extracts' ? extracted(text, program) : bounded(text, does, program)], opens }
}
