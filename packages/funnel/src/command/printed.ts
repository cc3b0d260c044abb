// What flows through a pipe or into a variable, while a command is followed.
import type { Bounds } from './readers.ts'
import type { Part, Purpose, Search } from './types.ts'

/** A short text that stands in the command itself: a label to print, or a file's name. */
export interface Phrase {
  text: string
  /** False where only running the command would tell the text, as with `"$HOME/a"`. */
  isExact: boolean
  /** It may hold any amount of text, as a variable that an earlier command set does. */
  mayBeLong?: boolean
}

export interface FlowingPart extends Part {
  /** It comes out of a variable, and not straight from its program. */
  isHeld?: boolean
}

export type Printed = (FlowingPart | Phrase)[]

const ITEM_CHARS = 20

export const UNKNOWN: Phrase = { text: '_', isExact: false }
export const FOREIGN: Phrase = { ...UNKNOWN, mayBeLong: true }

export function isPart(item: Part | Phrase): item is FlowingPart {
  return 'purpose' in item
}

export function textsOf(printed: Printed): string[] {
  return printed.map((item) => (isPart(item) ? UNKNOWN : item).text)
}

/** About how many characters it takes to handle. */
export function sizeOf(printed: Printed): number {
  return printed.reduce((sum, item) => sum + ITEM_CHARS + (isPart(item) ? ITEM_CHARS * item.files.length : item.text.length), 0)
}

export function newPart(program: string, purpose: Purpose, files: string[] = []): Part {
  return { program, origin: purpose, purpose, files }
}

/** All that comes through a pipe, as one part. `program` stands for a source that is not known. */
function merged(printed: Printed, program: string): Part {
  const parts = printed.filter(isPart)
  return { ...(parts[0] ?? newPart(program, 'other')), files: [...new Set(parts.flatMap(({ files }) => files))], isWhole: false }
}

/** What stands for phrases that are put together in some way that is not followed. */
export function blurred(printed: Printed): Phrase {
  return printed.some((item) => !isPart(item) && item.mayBeLong) ? FOREIGN : UNKNOWN
}

export function held(printed: Printed): Printed {
  return printed.map((item) => (isPart(item) ? { ...item, isHeld: true } : item))
}

export function reshaped(printed: Printed): Printed {
  return printed.map((item) => (isPart(item) ? { ...item, isWhole: false } : { ...item, ...UNKNOWN }))
}

export function bounded(printed: Printed, { wantsEnd }: Bounds, program: string = ''): Part {
  return { ...merged(printed, program), purpose: 'bounded', wantsEnd }
}

/** Hits are no longer their file's text, so the part names no file. */
export function searched(printed: Printed, search: Search, program: string = ''): Part {
  return { ...merged(printed, program), purpose: 'search', files: [], search, wantsEnd: false }
}

export function extracted(printed: Printed, program: string): Part {
  const { origin, files } = merged(printed, program)
  return { program, origin, purpose: 'read', files }
}
