// Reads a view as a model would.
import { openingNotice, parseGap } from '@dsh-context/shared'

export function spillPathIn(view: string): string | undefined {
  return openingNotice(view)?.spillPath
}

export function pointerIn(view: string): string {
  const path = spillPathIn(view)
  if (!path) throw new Error(`No pointer in: ${JSON.stringify(view.slice(0, 300))}`)
  return path
}

/** The lines that the first gap in `text` stands for, out of the spill's lines. */
export function linesInGap(text: string, spillLines: string[]): string[] | undefined {
  const gap = text.split('\n').map(parseGap).find(Boolean)
  return gap && spillLines.slice(gap.first - 1, gap.last)
}
