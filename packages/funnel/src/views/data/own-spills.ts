import { SPILL_FOLDER } from '@dsh-context/shared'
import { cleanLine } from '../../text/clean.ts'
import { LINE_END_CHARS, readLines } from '../../text/lines.ts'
import { counted } from '../../text/notes.ts'
import { MAX_WHOLE_CHARS, textOf } from '../../text/text.ts'
import type { Output } from '../types.ts'
import { OUTLINE_LINE_CHARS } from '../file/outline.ts'
import { isFromSpills, placerFor } from './paths.ts'

export interface Sifted {
  output: Output
  /** The line that counts what was left out. */
  remark: string
  /** The text that remains, ending in the remark. Undefined where the output must be spilled as it is. */
  rewritten?: string
}

/** A search or listing without its lines from funnel's own spills, which would otherwise be spilled again and again. */
export async function withoutOwnSpills(output: Output, layout: 'search' | 'listing'): Promise<Sifted | undefined> {
  if (!mayStray(output) || !(await mentionsSpillFolder(output))) return undefined
  const { lastQuotableLine = Infinity } = output
  const place = placerFor(layout)
  const kept: string[] = []
  let keptChars = 0
  let dropped = 0
  let firstDropped = Infinity
  let quotable = 0
  let wasDropped = false
  for await (const { first, lines } of readLines({ text: output.text })) {
    const others = lines.filter((line, at) => {
      const opening = cleanLine(line.slice(0, OUTLINE_LINE_CHARS))
      if (opening === '--' && wasDropped) return false
      wasDropped = isFromSpills(opening, place(opening))
      if (wasDropped) dropped++
      if (wasDropped) firstDropped = Math.min(firstDropped, first + at)
      else if (first + at <= lastQuotableLine) quotable++
      return !wasDropped
    })
    // The reader has cut the middle out of such a line, so it cannot be written back.
    keptChars += others.reduce((sum, { length }) => sum + (length > 2 * LINE_END_CHARS ? Infinity : length + 1), 0)
    if (keptChars <= MAX_WHOLE_CHARS && others.length > 0) kept.push(`${others.join('\n')}\n`)
  }
  if (dropped === 0) return undefined
  const lines = counted(dropped, 'line')
  if (keptChars > MAX_WHOLE_CHARS) {
    const remark = `[${lines} from ${SPILL_FOLDER}/, which holds earlier output, not shown]`
    return { output: { ...output, lastQuotableLine: Math.min(lastQuotableLine, firstDropped - 1) }, remark }
  }
  const remark = `[${lines} from ${SPILL_FOLDER}/, which holds earlier output, neither shown nor saved again]`
  const text = kept.join('')
  const guarded = lastQuotableLine === Infinity ? undefined : quotable
  return { output: { ...output, text: textOf(text), lastQuotableLine: guarded }, remark, rewritten: `${text}${remark}\n` }
}

/** Lines that were asked for are no strays: those of a file, or of a command that names the folder. The host's grep enters it only when told to. */
function mayStray({ form, path, command }: Output): boolean {
  return (form === undefined || form === 'listing') && path === undefined && !command?.includes(SPILL_FOLDER)
}

async function mentionsSpillFolder({ text }: Output): Promise<boolean> {
  let seam = ''
  for await (const chunk of text.chunks()) {
    if ((seam + chunk).includes(SPILL_FOLDER)) return true
    seam = chunk.slice(-SPILL_FOLDER.length)
  }
  return false
}
