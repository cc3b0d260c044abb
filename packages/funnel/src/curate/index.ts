import type { Frame, Limits, Output, Row, View } from './types.ts'

/** The view of an output, or undefined where it should pass whole. */
export async function curate(output: Output, limits: Limits, frame: Frame): Promise<View | undefined> {
  if (frame.resultChars <= (output.failed ? limits.maxChars : limits.documentMaxChars)) return undefined
  let room = limits.maxChars - frame.reservedChars - 40
  let totalLines = output.text.tail.endsWith('\n') ? 0 : 1
  for await (const chunk of output.text.chunks()) totalLines += chunk.split('\n').length - 1
  const rows: Row[] = []
  for (const text of output.text.head.split('\n').slice(0, totalLines)) {
    room -= text.length + 1 + (output.gutter?.(rows.length + 1).length ?? 0)
    if (room < 0) break
    rows.push({ type: 'line', number: rows.length + 1, text, why: 'beginning' })
  }
  if (rows.length < totalLines) rows.push({ type: 'gap', first: rows.length + 1, last: totalLines })
  return { kind: 'document', why: 'no sign of a log', rows, totalLines }
}
