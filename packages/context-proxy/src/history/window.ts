import { citeEvent } from '@dsh-context/shared'
import { charBoundary } from '../paging/excerpt.ts'
import { type Item, ItemPage, type Items, type Window } from '../paging/items.ts'
import { type Entry, type Surface, surfaceAt } from './entry.ts'
import type { History } from './history.ts'

export function describeEntry(entry: Entry, asOf: number): { citation: string; seq: number; type: string; surface: Surface } {
  return { citation: citeEvent(entry.shortId, entry.seq), seq: entry.seq, type: entry.type, surface: surfaceAt(entry, asOf) }
}

/** A position is an entry's index, an offset in its text, and the window's end, which stays put while the session grows. */
export function sliceEvents(history: History, seq: number, window: Window): Items {
  const [first = 0, firstOffset = 0, end = 0] = window.cursor.position ?? windowAround(history, seq, window)
  const page = new ItemPage(window.maxResultChars, window.cursor, [end, 2 ** 30, end])
  for (const [step, entry] of history.entries.slice(first, end).entries()) {
    const offset = step === 0 ? firstOffset : 0
    const stop = (size: number): number => charBoundary(entry.text, offset + size)
    const beginning = (size: number): Item => ({ ...describeEntry(entry, Infinity), text: entry.text.slice(offset, stop(size)) })
    // No more than a page of the text is measured, however long it is.
    const whole = beginning(page.budget.maxChars)
    if (page.budget.fits(whole)) page.add(whole)
    else {
      const taken = page.budget.fitsAlone(whole) ? 0 : page.addBeginning(whole.text.length, beginning)
      return page.finish([first + step, stop(taken), end])
    }
  }
  return page.finish()
}

function windowAround(history: History, seq: number, { before, after }: Window): number[] {
  const { entries, nextSeq } = history
  if (seq >= nextSeq) throw new Error(`There is no event ${seq}: the session ends at ${nextSeq - 1}. Find a citation with context_query.`)
  const index = history.indexOf(seq)
  const cited = entries[index]?.seq === seq ? 1 : 0
  const [first, end] = [Math.max(0, index - before), Math.min(entries.length, index + cited + after)]
  if (first < end) return [first, 0, end]
  const nearest = entries.slice(Math.max(0, index - 1), index + 1).map((entry) => entry.seq)
  throw new Error(`Event ${seq} has no text. Try ${nearest.length > 0 ? `seq ${nearest.join(' or ')}` : 'context_query'}.`)
}
