// Reads a view as a model would.
import { parseNotice } from '@dsh-context/shared'

export function spillPathIn(view: string): string | undefined {
  return parseNotice(view.split('\n', 1)[0] ?? '')?.spillPath
}

export function pointerIn(view: string): string {
  const path = spillPathIn(view)
  if (!path) throw new Error(`No pointer in: ${JSON.stringify(view.slice(0, 300))}`)
  return path
}

/** The lines that the first gap in `text` stands for, out of the spill's lines. */
export function linesInGap(text: string, spillLines: string[]): string[] | undefined {
  const [, first, last = first] = /^\[… lines? (\d+)(?:-(\d+))?/m.exec(text) ?? []
  return first ? spillLines.slice(Number(first) - 1, Number(last)) : undefined
}
